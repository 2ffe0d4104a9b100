//go:build demo

package redis_test

import (
	"testing"

	"github.com/gombat/gombat/benchmarks/campaign/redis"
	"github.com/gombat/gombat/mbt"
)

// TestRedis ends its process, because miniredis v2.39.0 has a bug. In the benchmarks module:
//
//	mbtrun run --tags demo --tests 20 ./campaign/redis
func TestRedis(t *testing.T) { mbt.Run(t, redis.Model()) }
