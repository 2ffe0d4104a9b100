package campaign

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/host/wire"
	"github.com/gombat/gombat/internal/tool/remote"
)

// Calls of one Go test with one model name are known only by their order. If they come in a map's
// order, every worker may get the same one, and another is never run. So before such calls pass,
// one process runs them all, with at most the default budget of go test.

// maxDirectTime bounds the search of each call in a direct run.
const maxDirectTime = 10 * time.Second

// directTask returns a direct run that is due, or nil. It waits for all other work, since it is
// needed only for calls that have not failed.
func (c *coordinator) directTask() *task {
	if c.busy > 0 || c.state.Shard.Index != 0 {
		return nil
	}
	for _, r := range c.state.Runs {
		failed := func(o *Run) bool { return r.SameCall(o) && len(o.Total().Findings) > 0 }
		if r.Nth == 1 && !r.RanDirect && !slices.ContainsFunc(c.state.Runs, failed) {
			return &task{r, func(ctx context.Context, w *remote.Worker) error { return c.runDirect(ctx, w, r) }}
		}
	}
	return nil
}

func (c *coordinator) runDirect(ctx context.Context, w *remote.Worker, r *Run) error {
	w.Close(ctx) // it may hold something that the Go test needs, such as a port
	budget := runner.Overrides{Tests: runner.DefaultTests, Duration: maxDirectTime}
	for _, limit := range []time.Duration{r.Settings.Duration, c.state.Duration / 4} {
		budget.Duration = min(budget.Duration, cmp.Or(limit, maxDirectTime))
	}
	budget.Tests = min(budget.Tests, cmp.Or(r.Settings.Tests, budget.Tests))
	output, err := r.target.RunDirect(ctx, wire.Direct{}, budget)
	if err != nil {
		return err
	}
	c.locked(func() {
		r.RanDirect = true
		if output != "" {
			r.failGoTest(remote.FailedDirectly, output)
		}
	})
	return nil
}
