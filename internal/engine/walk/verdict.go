package walk

import (
	"fmt"
	"strings"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tb"
)

// hasVerdict reports, after user code has returned, whether the test has a verdict.
func (w *Walker) hasVerdict() bool {
	return w.test.Flags.Load()&(tb.HasVerdict|tb.Ended) != 0 && w.acknowledge()
}

func (w *Walker) acknowledge() bool {
	w.test.exitIfEnded()
	w.locateFailure(false)
	return true
}

// locateFailure notes what was running when the test failed, in the failure.
func (w *Walker) locateFailure(unwound bool) {
	w.test.skipAllowed = w.test.skipAllowed || (w.phase == settingUp || w.cfg.Model.Property) && w.test.Skipped()
	w.test.Locate(func(f *tb.Failure) { w.locate(f, unwound) })
}

// locate completes a failure from the walker's phase. own says that the failure
// arose on the walk's goroutine.
func (w *Walker) locate(f *tb.Failure, own bool) {
	pos := w.cfg.Model.Pos
	last := w.Tape.Last().Edge
	if last != nil {
		pos = last.Transition.ActionPos
	}
	switch w.phase {
	case choosing:
		if own {
			f.During = tb.InGuard
		}
	case settingUp:
		f.During = tb.InSetup
	case monitoring:
		f.During = tb.Activity("monitor " + w.current.ref.String())
	case checking:
		f.During, pos = tb.Activity(fmt.Sprintf("invariant %q", w.invariant.Name)), w.invariant.Pos
		if w.current.ref.Number > 0 {
			f.During += tb.Activity(" of " + w.current.ref.String())
		}
		if last != nil && f.Transition == "" {
			f.Transition = last.Transition.Name
		}
	case cleaningUp:
		f.During = tb.InCleanup
	}
	if f.Pos == "" {
		f.Pos = pos
	}
}

// checkRaces fails the test if the race detector has made a report since the last check. The
// detector reports a race only once in a process, so no replay can show it again.
func (w *Walker) checkRaces(t *Test) {
	if n := raceReports(); w.cfg.FailOnRace && n > w.races {
		w.races = n
		t.Report(tb.Failure{Identity: tb.Identity{Kind: tb.Race}, Message: "data race; the race detector's report is above"})
		w.locateFailure(false)
	}
}

// reportUnwinding latches a panic with value r or, for a nil r, a Goexit that
// the T did not make itself. It must be called from the deferred function.
func (t *Test) reportUnwinding(r any) {
	if r == nil && t.Flags.Load()&tb.HasVerdict != 0 {
		return
	}
	stack := source.Here()
	message := fmt.Sprintf("panic: %v", r)
	if r == nil {
		message = "runtime.Goexit was called; if that was Fatal or FailNow of a *testing.T, use the *mbt.T instead, and for Skip, a guard\n" +
			"An *mbt.T that was kept from an earlier test calls it too."
	}
	t.Report(tb.Failure{Identity: tb.Identity{Kind: tb.Panic, Pos: stack.Innermost()}, Message: message, Stack: stack.String(), Goexit: r == nil})
}

// failStep fails the test for something that the engine found wrong with a step.
func (w *Walker) failStep(kind tb.Kind, t *graph.Transition, pos source.Pos, format string, args ...any) {
	w.test.Report(tb.Failure{Identity: tb.Identity{Kind: kind, Pos: pos, Transition: t.Name}, Message: fmt.Sprintf(format, args...)})
}

// end makes the test inert, and returns its verdict.
func (t *Test) end(tape *Tape, steps int) TestResult {
	failure, skip := t.End()
	e := TestResult{Tape: tape, Steps: steps, Failure: failure}
	switch {
	case failure != nil:
		tape.annotate(annotation{notes: logNotes(t), results: t.takeResults()})
	case skip != nil && t.skipAllowed:
		e.Skip = skip
	case skip != nil:
		const advice = "Skip is allowed only in Setup, where it skips the test; to pass over a step, give its transition a guard (When) or call Require"
		skip.Message = strings.TrimSpace(advice + "\n" + skip.Message)
		e.Failure = skip
	}
	return e
}
