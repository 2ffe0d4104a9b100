package walk

import (
	"fmt"
	"strings"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tb"
)

// hasVerdict reports whether the test has failed or called Skip. It is called after user code has
// returned, and exits the goroutine if the watchdog has ended the test in the meantime.
func (w *Walker) hasVerdict() bool {
	return w.test.Flags.Load()&(tb.HasVerdict|tb.Ended) != 0 && w.handleVerdict()
}

// handleVerdict is the slow path of hasVerdict, kept apart so that hasVerdict can be inlined.
func (w *Walker) handleVerdict() bool {
	w.test.exitIfEnded()
	w.locateFailure(false)
	return true
}

// locateFailure records in the test's failure, if it has one, what was running.
func (w *Walker) locateFailure(ownGoroutine bool) {
	w.test.skipAllowed = w.test.skipAllowed || (w.phase == settingUp || w.cfg.Model.Property) && w.test.Skipped()
	w.test.Locate(func(f *tb.Failure) { w.locate(f, ownGoroutine) })
}

// locate fills in a failure's activity and default position from the walker's phase.
// ownGoroutine says that the failure is known to have happened on the test's own goroutine.
func (w *Walker) locate(f *tb.Failure, ownGoroutine bool) {
	pos := w.cfg.Model.Pos
	step := w.Tape.running()
	if w.test != nil && w.test.failedCall.Load() != nil {
		step, ownGoroutine = w.test.failedCall.Load().step, false
	}
	defer func() { w.markFailedStep(f, step) }()
	last := w.Tape.Steps[step].Edge
	if last != nil {
		pos = last.Transition.ActionPos
	}
	switch w.phase {
	case choosing:
		if ownGoroutine {
			f.During = tb.InGuard
		}
	case settingUp:
		f.During = tb.InSetup
	case monitoring:
		f.During = tb.Activity("monitor " + w.current.ref.String())
	case checking, ending:
		what := "invariant"
		if w.phase == ending {
			what = "AtEnd"
		}
		f.During, pos = tb.Activity(fmt.Sprintf("%s %q", what, w.invariant.Name)), w.invariant.Pos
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

// reportUnwinding fails the test for a panic with value r. A nil r means runtime.Goexit, which is a
// new failure unless the T called it, as in FailNow. It must be called from a deferred function.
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

// end marks the test as ended, and returns its result.
func (t *Test) end(tape *Tape, steps int) TestResult {
	failure, skip := t.End()
	result := TestResult{Tape: tape, Steps: steps, Failure: failure, Discarded: tape.property && tape.Last().Abandoned()}
	tape.faults, tape.concurrent = t.firedFaults(), tape.concurrent || t.yielded.Load()
	switch {
	case failure != nil:
		tape.annotate(annotation{notes: logNotes(t), results: t.takeResults()})
	case skip != nil && t.skipAllowed:
		result.Skip = skip
	case skip != nil:
		const advice = "Skip is allowed only in Setup, where it skips the test; to pass over a step, give its transition a guard (When) or call Require"
		skip.Message = strings.TrimSpace(advice + "\n" + skip.Message)
		result.Failure = skip
	}
	return result
}
