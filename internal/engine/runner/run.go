package runner

import (
	"cmp"
	"context"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/internal/engine/search"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// A Run is the sum of a plan's tests so far.
type Run struct {
	*Plan
	Sum    Tally
	Counts *tally.Counts
	// TimedOut says that the search ended because its time was up.
	TimedOut bool
	// Progress is how far an exhaustive search has come.
	Progress *search.Exhaustive
}

// Start begins a run.
func (p *Plan) Start() *Run { return &Run{Plan: p, Counts: p.ZeroCounts()} }

// Report returns the run's coverage.
func (r *Run) Report() *coverage.Report { return (*coverage.Report)(r.Counts) }

// Over reports whether the run has found all that it was asked to.
func (r *Run) Over() bool { return r.Sum.over(r.Plan) }

// Exhausted reports whether an exhaustive search has tried every test.
func (r *Run) Exhausted() bool {
	return r.Progress != nil && r.Progress.Finished && r.Progress.Sampled == ""
}

// Unmet describes the gates of its settings that the run has not passed, and a property's
// limit on discarded tests.
func (r *Run) Unmet() []string {
	return r.AllGates().Unmet(&r.Sum, r.Report(), r.Replay == nil && r.Counts.OfProperty())
}

// ReplayStatus says how far a trace that did not fail has come. The zero value means to its end.
type ReplayStatus struct {
	// Disabled names the disabled transition at which it ended.
	Disabled string
	// Skip is the call of Skip in its Setup.
	Skip *tb.Failure
	// Stopped says that the context ended first.
	Stopped bool
	// Defaulted is that of walk.Script.
	Defaulted []string
	// Schedule is a sentence on a schedule that could not be followed, or "". A trace that failed may have one too.
	Schedule string
}

// ReplayTrace runs a trace as a test of the run. The trace must fit the model.
func (r *Run) ReplayTrace(ctx context.Context, t *trace.Trace) ReplayStatus {
	replay := r.RunTrace(ctx, walk.Script{Trace: t, Strict: true, Detail: walk.Explaining}, false, nil)
	one, script := replay.Sum, replay.Script
	r.Counts.Add(replay.Counts...)
	for _, f := range one.Findings {
		f.File = t.File
	}
	r.Sum.Add(one)
	switch {
	case len(one.Findings) > 0 || one.Err != nil:
		return ReplayStatus{Schedule: r.ScheduleNote(t, replay.Actual)}
	case one.Skip != nil:
		return ReplayStatus{Skip: one.Skip}
	case one.HungOrCrashed > 0 || !script.Finished: // a hung test may still be using its script
		return ReplayStatus{Stopped: true}
	}
	return ReplayStatus{Disabled: script.Disabled, Defaulted: script.Defaulted, Schedule: r.ScheduleNote(t, replay.Actual)}
}

// Try runs one test and adds its coverage to the run. The caller may add the tally that it returns.
func (r *Run) Try(ctx context.Context, driver walk.Driver) *Tally {
	one, counts, _ := r.RunOne(ctx, driver, false)
	r.Counts.Add(counts...)
	return one
}

// RunOne runs one test. It also returns the test's trace, if the test failed or wantTrace is set.
func (p *Plan) RunOne(ctx context.Context, driver walk.Driver, wantTrace bool) (one *Tally, counts []*tally.Model, actual *trace.Trace) {
	s := walk.NewSupervisor(&p.Walk)
	s.Run(ctx, nil, &series{
		next: func() walk.Driver {
			if one != nil {
				return nil
			}
			return driver
		},
		done: func(e *walk.TestResult) { one, actual = sumOf(e, wantTrace) },
	})
	return cmp.Or(one, &Tally{}), s.Counts(), actual
}

// sumOf returns the tally of one test that was not generated, and its trace if it failed or that is wanted.
func sumOf(e *walk.TestResult, wantTrace bool) (one *Tally, actual *trace.Trace) {
	one = &Tally{}
	one.Count(e, -1)
	if len(one.Findings) > 0 {
		return one, one.Findings[0].Trace
	} else if wantTrace {
		return one, e.Tape.Trace()
	}
	return one, nil
}

// series makes a walk.Series of two functions.
type series struct {
	next func() walk.Driver
	done func(*walk.TestResult)
}

func (s *series) Next() walk.Driver       { return s.next() }
func (s *series) Done(e *walk.TestResult) { s.done(e) }
