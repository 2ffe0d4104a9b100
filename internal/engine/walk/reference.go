package walk

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/history"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
)

// maxAmbiguity is the number of possible states of a reference at which a generated test ends. Each
// further call would have to be tried on them all.
const maxAmbiguity = 512

// A Spec handles the states of a reference.
type Spec interface {
	history.Spec
	Copy(history.State) history.State
	Render(history.State) string
}

// A Reference is a sequential specification, with the calls that one test has made on it.
type Reference struct {
	name        string
	pos         source.Pos
	test        *Test
	spec        Spec
	initial     history.State
	history     *history.History
	verdict     history.Verdict
	changed     bool // a call has returned since the last check
	isAmbiguous bool // it is in references.ambiguous
}

// references is the part of a walker that deals with references.
type references struct {
	// unchecked has the references that have changed, or whose verdict waits for a call.
	unchecked []*Reference
	// ambiguous has those that have had several possible states.
	ambiguous []*Reference
	// operations has all of the test, if it records their results.
	operations []*operation
	prober     *Test
	// tooManyOrders says that a history of the test could not be checked.
	tooManyOrders bool
}

// An operation is a call on a reference.
type operation struct {
	history.Op
	reference    *Reference
	effect       func(history.State, *Handle)
	ready        func(history.State) bool // nil if the call is always ready
	step, client int
	inStep       bool // it is made by an action, and not by Setup or a check
	// results are what the effect has recorded: in a run that passed, if there has been one.
	results         []trace.Result
	applied, passed bool
}

// NewReference returns a reference for the rest of the test.
func (h *Handle) NewReference(name string, spec Spec, initial history.State) *Reference {
	t := h.Walking("a reference")
	t.inCallback("NewReference")
	t.Review(t.reviewFailure)
	return &Reference{name: text.Name(name), pos: source.Caller(), test: t, spec: spec, initial: initial, history: history.New(spec, initial)}
}

// Call is Handle.Call for a call on the reference. ready is nil if the call is always ready.
func (r *Reference) Call(h *Handle, ready func(history.State) bool, f func(), effect func(history.State, *Handle)) {
	if h.test != r.test && h.test.effect == nil {
		h.test.Abort(tb.Misuse, "reference %q belongs to an earlier test; make it in Setup", r.name)
	}
	op := &operation{reference: r, effect: effect, ready: ready}
	op.Effect = op
	h.makeCall(f, op)
}

func (w *Walker) releaseOperation(op *operation, step int, in *Instance) {
	op.step, op.client, op.inStep = step, in.client(), in.call != nil || w.phase == acting
	op.reference.history.Release(&op.Op, w.test.clock.Add(1))
}

func (w *Walker) returnOperation(op *operation, began, ended int64) {
	r := op.reference
	r.history.Return(&op.Op, began, ended)
	if !r.changed && r.verdict != history.Waits {
		w.unchecked = append(w.unchecked, r)
	}
	r.changed = true
	if w.Detail == Explaining && !op.Optional {
		w.operations = append(w.operations, op)
	}
}

// isReady reports whether a blocked call must return. Its reference must have been checked.
func (op *operation) isReady() bool {
	if op.ready == nil {
		return true
	}
	r := op.reference
	for i := range r.history.Ambiguity() {
		if !op.ready(r.history.State(i)) {
			return false
		}
	}
	return r.verdict == history.Fits
}

// Ambiguity returns the greatest number of states in which a reference may be.
func (w *Walker) Ambiguity() (most int) {
	kept := w.ambiguous[:0]
	for _, r := range w.ambiguous {
		most, r.isAmbiguous = max(most, r.history.Ambiguity()), r.history.Ambiguity() > 1
		if r.isAmbiguous {
			kept = append(kept, r)
		}
	}
	w.ambiguous = kept
	return most
}

// checkReferences checks the calls that have returned, and ends the walk if they fit in no order.
func (w *Walker) checkReferences() {
	if len(w.unchecked) > 0 {
		w.checkChanged()
		w.exitOnVerdict()
	}
}

func (w *Walker) checkChanged() {
	waiting := w.unchecked[:0]
	for _, r := range w.unchecked {
		if r.changed && r.verdict != history.TooLarge && !w.test.Failed() {
			w.check(r)
		}
		r.changed = false
		if r.verdict == history.Waits {
			waiting = append(waiting, r)
		}
	}
	w.unchecked = waiting
}

func (w *Walker) check(r *Reference) {
	r.verdict = r.history.Check()
	switch r.verdict {
	case history.Violated:
		w.reportViolation(r)
	case history.TooLarge:
		w.tooManyOrders, w.Limit = true, 0
		w.addCount(tally.CounterKey{Kind: tally.TooManyOrders, Name: r.name}, r.pos, 1)
		if w.script != nil && w.script.Strict {
			w.test.Report(tb.Failure{Identity: tb.Identity{Kind: tb.Misfit, Pos: r.pos}, Message: fmt.Sprintf("the calls on %q have too many orders to be checked; let fewer of them overlap", r.name)})
		}
	}
	if n := r.history.Ambiguity(); n > maxAmbiguity && w.script == nil {
		w.Limit = 0
	} else if n > 1 && !r.isAmbiguous {
		r.isAmbiguous, w.ambiguous = true, append(w.ambiguous, r)
	}
}

// endReferences gives the verdicts that have waited for calls, and adds what the effects have recorded to the tape.
func (w *Walker) endReferences() {
	// Late calls may be left out, so they cannot undo an order that has been found.
	w.unchecked = slices.DeleteFunc(w.unchecked, func(r *Reference) bool { return r.verdict != history.Waits })
	w.checkChanged()
	for _, op := range w.operations {
		if !op.applied { // the search for an order has ended before it
			op.Apply(op.reference.initial, nil)
		}
		if op.step < len(w.Tape.Steps) && op.inStep {
			w.Tape.annotateStep(op.step, annotation{results: op.results})
		}
	}
}

func (w *Walker) reportViolation(r *Reference) {
	v := r.history.Violation()
	first := v.Next[0].Effect.(*operation)
	f := first.explain(v.State)
	if r.history.Overlapped() && f.Kind != tb.Misuse {
		f = &tb.Failure{Identity: tb.Identity{Kind: tb.NotLinearizable, Pos: r.pos}, Message: w.describe(r, v, f)}
	} else {
		f.Reference = r.pos
	}
	w.test.Report(*f)
	w.test.Locate(func(f *tb.Failure) {
		if !first.inStep {
			w.locate(f, true)
		} else {
			w.markFailedStep(f, first.step)
		}
		if f.Kind == tb.NotLinearizable {
			f.Transition = ""
		}
	})
}

// describe gives the longest order that fits, and the checks that fail after it. The first is known.
func (w *Walker) describe(r *Reference, v *history.Violation, failure *tb.Failure) string {
	const mostSteps, mostNext = 12, 4
	var steps []string
	for _, op := range v.Order() {
		if op := op.Effect.(*operation); op.inStep {
			steps = append(steps, strconv.Itoa(op.step))
		}
	}
	if len(steps) > mostSteps {
		steps = append([]string{"…"}, steps[len(steps)-mostSteps:]...)
	}
	order := "no step fits first, from"
	if len(steps) == 1 {
		order = "the longest order that fits is step " + steps[0] + ", which leaves"
	} else if len(steps) > 1 {
		order = "the longest order that fits is steps " + strings.Join(steps, ", ") + ", which leaves"
	}
	message := fmt.Sprintf("the calls on %q are not linearizable\n%s %s = %s", r.name, order, r.name, r.spec.Render(v.State))
	for i, next := range v.Next[:min(len(v.Next), mostNext)] {
		op := next.Effect.(*operation)
		if i > 0 {
			failure = op.explain(v.State)
		}
		// A folder would make the message differ between machines, as for a model in the module cache.
		message += fmt.Sprintf("\n%s cannot come next: %s: %s", w.labelOf(op.step), path.Base(string(failure.Pos)), text.Hang(failure.Message, "  "))
	}
	return message
}
