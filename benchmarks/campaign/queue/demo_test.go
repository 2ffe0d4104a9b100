//go:build demo

package queue_test

import (
	"testing"

	"github.com/gombat/gombat/benchmarks/campaign/queue"
	"github.com/gombat/gombat/mbt"
)

func TestPassing(t *testing.T) { mbt.Run(t, queue.Passing()) }

func TestFailing(t *testing.T) { mbt.Run(t, queue.Failing()) }
