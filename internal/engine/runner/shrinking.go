package runner

import (
	"context"
	"time"

	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// A Shrinking is what the caller of Minimize may set. The zero value shrinks for the plan's
// ShrinkTime, or else until the budget of replays is spent.
type Shrinking struct {
	// Deadline, if not zero, ends the shrinking sooner.
	Deadline time.Time
	// Progress, if not nil, is called after each replay with the shortest failing trace so far.
	Progress func(shortest *trace.Trace, replays int)
	// Rejected has the fingerprints of candidates that are known to be no better than the finding's
	// trace. Minimize replaces them by those for its result, so that a later call can go on from there.
	Rejected []uint64
}

// Minimize shrinks a finding, and gives its trace results, variables and logs. It stops at once
// when ctx ends.
func (r *Run) Minimize(ctx context.Context, f *Finding, how *Shrinking) {
	replay := func(t *trace.Trace, detail walk.Detail, shortTimeout bool) (*tb.Failure, *trace.Trace) {
		one, _, actual := r.RunOne(ctx, &walk.Script{Trace: t, Detail: detail}, shortTimeout, true)
		if len(one.Findings) == 0 || ctx.Err() != nil { // the context's end may have caused a failure
			return nil, actual
		}
		return &one.Findings[0].Failure, actual
	}
	found, began := *f, time.Now()
	late := func() bool {
		return ctx.Err() != nil || !how.Deadline.IsZero() && time.Now().After(how.Deadline) || r.ShrinkTime > 0 && time.Since(began) > r.ShrinkTime
	}
	m := &minimizer{Finding: f, Shrinking: how, replay: replay, outOfTime: late, anyLastStep: r.MaxFailures == 1}
	m.minimize(Graphs(r.Counts))
	if f.Flaky == "" && !f.Stuck && !f.Unfinished {
		r.checkLeakedState(ctx, f, &found, late)
	}
}
