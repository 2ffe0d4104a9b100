package runner

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gombat/gombat/internal/engine/shrink"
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
	found := *f
	m, done := r.newMinimizer(ctx, f, how, time.Now())
	m.minimize(Graphs(r.Counts))
	done()
	if f.Flaky == "" && !f.isSlow() && !found.Trace.DependsOnScheduling() {
		r.checkLeakedState(ctx, f, &found, m.outOfTime)
	}
}

// GroupFindings shrinks the samples of the findings, which have been shrunk, and leaves one finding
// for each bug. All samples together get one ShrinkTime.
func (r *Run) GroupFindings(ctx context.Context, deadline time.Time) {
	if r.MaxFailures == 1 || r.Replay != nil {
		return
	}
	began, models := time.Now(), Graphs(r.Counts)
	examine := func(f *Finding) {
		m, done := r.newMinimizer(ctx, f, &Shrinking{Deadline: deadline}, began)
		defer done()
		if f.IsSample {
			m.minimize(models)
		}
		if f.Repeats() {
			m.findCause(models)
		}
	}
	var samples []*Finding
	for _, f := range r.Sum.Findings {
		examine(f)
		if f.Repeats() {
			samples = append(samples, f.SampleFindings()...)
		}
	}
	for _, s := range samples {
		examine(s)
	}
	bugs := Group(r.Sum.Findings, samples)
	r.Sum.Findings = bugs[:min(len(bugs), r.MaxFailures)]
}

// A replayed is the result of a replay.
type replayed struct {
	failure *tb.Failure
	actual  *trace.Trace
}

// newMinimizer returns a minimizer whose ShrinkTime counts from began. done stops the replays that
// idle workers have begun for it.
func (r *Run) newMinimizer(ctx context.Context, f *Finding, how *Shrinking, began time.Time) (m *minimizer, done func()) {
	run := func(ctx context.Context, t *trace.Trace, detail walk.Detail, shortTimeout bool) replayed {
		replay := r.RunTrace(ctx, walk.Script{Trace: t, Detail: detail}, shortTimeout, nil)
		if ctx.Err() != nil { // the context's end may have caused a failure
			return replayed{nil, replay.Actual}
		}
		return replayed{replay.Failure(), replay.Actual}
	}
	var helpers sync.WaitGroup
	var busy atomic.Int64
	wanted, cancel := context.WithCancel(ctx)
	ahead := &shrink.Lookahead[replayed]{
		Idle: func() bool { return busy.Load() < int64(r.Workers-1) },
		Start: func(t *trace.Trace, result chan<- replayed) {
			busy.Add(1)
			helpers.Go(func() {
				done := run(wanted, t, walk.Shrinking, false)
				busy.Add(-1)
				result <- done
			})
		},
	}
	m = &minimizer{Finding: f, Shrinking: how, anyLastStep: r.MaxFailures == 1}
	if r.Workers > 1 {
		m.prefetch = ahead.Prefetch
	}
	m.replay = func(t *trace.Trace, detail walk.Detail, shortTimeout bool) (*tb.Failure, *trace.Trace) {
		if result := ahead.Take(t); result != nil && detail == walk.Shrinking {
			done := <-result
			return done.failure, done.actual
		}
		done := run(ctx, t, detail, shortTimeout)
		return done.failure, done.actual
	}
	m.outOfTime = func() bool {
		return ctx.Err() != nil || !how.Deadline.IsZero() && time.Now().After(how.Deadline) || r.ShrinkTime > 0 && time.Since(began) > r.ShrinkTime
	}
	return m, func() {
		cancel()
		helpers.Wait()
	}
}
