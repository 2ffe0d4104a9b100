//go:build !race

package mbt_test

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gombat/gombat/mbt"
)

// This file's test has a data race on purpose, which the race detector would report.

// Two draws that happen to take turns are harmless. Those that overlap must be reported as such.
func TestRacingDrawsNeverBreakAValue(t *testing.T) {
	t.Parallel()
	var tests atomic.Int32
	res := explore(t, mbt.Property("p", func(t *mbt.T) {
		if tests.Add(1) > 200 { // shrinking then has nothing to do
			return
		}
		var wg sync.WaitGroup
		defer wg.Wait()
		wg.Go(func() { drawOneOfEach(t) })
		drawOneOfEach(t)
	}), mbt.Tests(200), mbt.MaxFailures(100))
	for _, f := range res.Failures {
		mustMention(t, f.Message, "two goroutines draw at the same time")
	}
}
