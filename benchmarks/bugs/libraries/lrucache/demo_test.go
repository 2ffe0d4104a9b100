//go:build demo

package lrucache_test

import (
	"testing"

	"github.com/gombat/gombat/benchmarks/bugs/libraries/lrucache"
	"github.com/gombat/gombat/mbt"
)

// TestCache fails, because golang-lru v2.0.5 has a bug. In the benchmarks module:
//
//	go test -tags demo ./bugs/libraries/lrucache
func TestCache(t *testing.T) { mbt.Run(t, lrucache.Model()) }
