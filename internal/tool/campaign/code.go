package campaign

import (
	"context"

	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/tool/codecov"
	"github.com/gombat/gombat/internal/tool/remote"
)

// renewIfAhead ends a worker's process if it could hide a block from the tests of a bucket.
//
// A process reports a block only once, and some code runs only once in it, as under a sync.Once. Both are harmless
// while its tests come in order, since the first test to reach a block is then also the first of its process. But it
// may have met the block in a later test, or in a replay that does not count. Then only a new process can tell
// whether these tests reach it.
func (c *coordinator) renewIfAhead(ctx context.Context, w *remote.Worker, bucket tally.Bucket) {
	var known bool
	c.locked(func() { known = c.state.CodeCoverage.Has(w.Reached(), bucket) })
	if !known {
		w.Close(ctx)
	}
}

// codeSummary returns nil for an ordinary build.
func (s *State) codeSummary() *codecov.Summary {
	var tests tally.Histogram
	for _, r := range s.Runs {
		tests = tests.Plus(r.Total().Histogram)
	}
	return s.CodeCoverage.Summary(tests)
}
