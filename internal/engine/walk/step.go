package walk

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tb"
)

// step executes an edge, and then the monitors and invariants.
func (w *Walker) step(in *Instance, e *graph.Edge) {
	w.current = in
	if w.numWithVariables > 0 {
		w.snapshot(in)
	}
	w.test.exitIfEnded() // a guard or variable may have outlasted the StepTimeout
	taped := extend(w, &w.Tape.Steps)
	// A struct literal would be built on the stack and then copied, which adds a tenth to a step.
	taped.Edge, taped.EdgeID, taped.Instance, taped.Choices, taped.Outcome = e, int32(e.ID), in.id, int32(len(w.Tape.Choices)), unfinished
	w.phase = acting
	w.publish()
	if e.SimpleAction == nil {
		w.endStep(in, e, w.perform(in, e.Transition))
		return
	}
	e.SimpleAction(in.value, w.test.pointer())
	if w.needsAfterStep || w.rejected || w.test.Flags.Load() != 0 {
		w.endStep(in, e, w.checkOutcome(in, e.Transition, nil))
		return
	}
	// This is endStep, inlined for the common case.
	taped.Outcome, w.Last, w.phase = 0, in, choosing
	w.Taken++
	if to := in.count(e, &e.Ordinary); to != in.state {
		w.changeState(in, to)
	}
}

// endStep ends a step whose action has run.
func (w *Walker) endStep(in *Instance, e *graph.Edge, outcome int) {
	if outcome < 0 || w.Tape.resumed != 0 && w.calls.resumed.late.Load() {
		if outcome == abandoned {
			w.abandon()
		}
		return
	}
	w.Tape.Steps[w.Tape.running()].Outcome, w.Last, w.phase, w.caught = int32(outcome), in, choosing, nil
	if w.Tape.resumed == 0 { // a step with a call counts from that
		w.Taken++
	}
	if to := in.count(e, &e.Arrivals[outcome]); to != in.state {
		w.changeState(in, to)
	}
	if e.Transition.Outcomes[outcome].Catch {
		w.caught, w.needsAfterStep = in, true
	} else {
		w.beginStay(in, e.Transition.Stay)
	}
	if w.needsAfterStep {
		w.afterStep()
	}
}

func act(in *Instance, t *graph.Transition, handle graph.Handle) error {
	if t.Try != nil {
		return t.Try(in.value, handle)
	}
	t.Do(in.value, handle)
	return nil
}

// perform runs an action, and returns its outcome, unfinished or abandoned.
func (w *Walker) perform(in *Instance, t *graph.Transition) int {
	if !t.Recovers {
		return w.checkOutcome(in, t, act(in, t, w.test.pointer()))
	}
	panicked, outcome, err := w.actAndRecover(in, t)
	if w.hasVerdict() || w.rejected {
		return w.checkOutcome(in, t, nil)
	}
	if outcome > 0 {
		return w.finish(in, t, outcome)
	}
	if t.Panic != nil && !panicked && (err == nil || caughtBy(t, err) == 0) {
		returned := "returned"
		if err != nil {
			returned = fmt.Sprintf("returned the error %q", err)
		}
		w.failStep(tb.Assertion, t, t.ActionPos, "%s: expected %s, but the action %s", t.Name, t.Expects, returned)
	}
	return w.checkOutcome(in, t, err)
}

// actAndRecover runs an action that may panic. The outcome is that of the CatchPanic which
// matches, or 0. A panic that is neither expected nor caught fails the test.
func (w *Walker) actAndRecover(in *Instance, t *graph.Transition) (panicked bool, outcome int, err error) {
	test := w.test
	defer func() {
		r := recover()
		if _, rejected := r.(rejection); r == nil || rejected {
			return
		}
		panicked = true
		message := fmt.Sprint(r)
		if t.Panic == nil || !strings.Contains(message, *t.Panic) {
			outcome = slices.IndexFunc(t.Outcomes, func(o graph.Outcome) bool { return o.Panic != nil && strings.Contains(message, *o.Panic) })
		}
		switch {
		case outcome < 0 && t.Panic != nil:
			test.reportUnwinding(fmt.Sprintf("%s (expected %s)", message, t.Expects))
		case outcome < 0:
			test.reportUnwinding(r)
		case test.listener != nil:
			test.listener.Returned(Panic{r})
		}
	}()
	return false, 0, act(in, t, test.pointer())
}

// checkOutcome decides how a step ends, given what its action returned.
func (w *Walker) checkOutcome(in *Instance, t *graph.Transition, err error) int {
	if w.hasVerdict() {
		return unfinished
	}
	if w.rejected {
		return abandoned
	}
	w.returned(err)
	outcome := 0
	expected := err != nil && t.Expect != nil && t.Expect(err)
	if err != nil && !expected {
		outcome = caughtBy(t, err)
	}
	switch {
	case outcome > 0 || expected:
	case t.Expect != nil && err == nil:
		w.failStep(tb.Assertion, t, t.ActionPos, "%s: expected %s, got none", t.Name, t.Expects)
	case t.Expect != nil:
		w.failStep(tb.Error, t, t.ActionPos, "%s: expected %s, got: %v%s", t.Name, t.Expects, err, sameTextHint(t, err))
	case err != nil:
		w.failStep(tb.Error, t, t.ActionPos, "%s: unexpected error: %v\nIf the API may return it here, declare that with Expect or Catch.%s", t.Name, err, sameTextHint(t, err))
	}
	return w.finish(in, t, outcome)
}

// finish checks a step's frame and, unless a Catch has decided the outcome, its NextIfs.
func (w *Walker) finish(in *Instance, t *graph.Transition, outcome int) int {
	if w.stepOverlaps() && !w.hasVerdict() {
		w.checkOverlapAllowed(t)
	}
	if t.Frame != nil && !w.hasVerdict() {
		w.checkFrame(in, t)
	}
	for i := 1; i < len(t.Outcomes) && outcome == 0 && !w.hasVerdict(); i++ {
		if cond := t.Outcomes[i].Holds; cond != nil && cond(in.value) {
			outcome = i
		}
	}
	if w.hasVerdict() {
		return unfinished
	}
	return outcome
}

// sameTextHint returns a line of advice if an error has the same text as a declared error, which it
// does not match. Otherwise it returns "".
func sameTextHint(t *graph.Transition, err error) string {
	text := fmt.Sprint(err)
	if t.Expect != nil && t.ExpectName == text || slices.ContainsFunc(t.Outcomes, func(o graph.Outcome) bool { return o.Catch && o.Name == text }) {
		return "\nErrors match by errors.Is, not by their text: declare the very error that is returned, or use ExpectFunc or CatchFunc."
	}
	return ""
}

// caughtBy returns the index of the first Catch outcome that matches an error, or 0 if none does.
func caughtBy(t *graph.Transition, err error) int {
	for i := range t.Outcomes {
		if o := &t.Outcomes[i]; o.Matches != nil && o.Matches(err) {
			return i
		}
	}
	return 0
}

// count counts a step, and returns the state that it leads to.
func (in *Instance) count(e *graph.Edge, a *graph.Arrival) *graph.State {
	in.slots[a.Slot]++
	in.slots[in.row+e.Column]++
	in.row = a.Row
	return a.To
}

// afterStep advances virtual time and runs the monitors and invariants, after Setup or a step. In a test
// with calls, those wait until it has settled.
func (w *Walker) afterStep() {
	if w.Last != nil {
		w.retries.reset()
		w.tick()
		w.visit(w.Last)
	}
	if w.calls == nil {
		w.checkAfterStep()
		return
	}
	w.phase, w.calls.checksDue = choosing, true
	w.calls.unsettled = w.calls.unsettled || w.Last == nil
	if w.Detail == Explaining {
		w.Tape.annotate(annotation{results: w.test.takeResults()})
	}
}

// checkAfterStep runs the monitors and invariants. It sets needsAfterStep, so that later steps can skip
// it when it would do nothing.
func (w *Walker) checkAfterStep() {
	// Monitors and invariants may launch instances, so the lists can grow.
	for i := 0; w.Last != nil && i < len(w.monitors) && !w.hasVerdict(); i++ {
		w.runMonitor(w.monitors[i])
	}
	w.checkInvariants()
	if w.hasVerdict() {
		return
	}
	w.phase = choosing
	if w.Detail == Explaining {
		w.explain()
	}
	w.needsAfterStep = len(w.monitors)+len(w.withInvariants)+len(w.resting) > 0 || w.caught != nil || w.cfg.LoopLimit > 0 || w.test.wantsValues || w.calls != nil
}

// checkInvariants checks the invariants of all instances. An instance that can no longer move is
// checked one last time, and then dropped from the list.
func (w *Walker) checkInvariants() {
	if w.Detail == Explaining {
		w.Tape.annotate(annotation{results: w.test.takeResults()})
	}
	finished := false
	for i := 0; i < len(w.withInvariants); i++ {
		in := w.withInvariants[i]
		finished = finished || !w.inUse(in)
		if w.Last.withVariables() == in {
			in = w.Last // the client whose state the check may ask for
		}
		for k := range in.model.Invariants {
			if w.hasVerdict() {
				return
			}
			w.phase, w.current, w.invariant = checking, in, &in.model.Invariants[k]
			w.publish()
			w.invariant.Check(in.value, w.test.pointer())
		}
	}
	if w.Detail == Explaining && !w.hasVerdict() {
		w.test.takeResults() // what a passing invariant compared would clutter every step
	}
	if finished {
		w.withInvariants = slices.DeleteFunc(w.withInvariants, func(in *Instance) bool { return !w.inUse(in) })
	}
}
