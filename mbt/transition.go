package mbt

import (
	"time"

	"github.com/gombat/gombat/internal/engine/graph"
)

// A Transition is something that can be done to the SUT. Each method returns the
// transition, so that calls can be chained. Only When, NextIf, Catch, CatchFunc and
// CatchPanic may be called more than once.
type Transition[S any] struct{ b *graph.TransitionBuilder }

// From sets the states that the transition leaves. Without it, those are all that
// are not final; in a model of one state, that state.
func (tr *Transition[S]) From(states ...string) *Transition[S] {
	tr.b.From(states)
	return tr
}

// To sets the state that a step leads to. Without it, the state stays the same.
func (tr *Transition[S]) To(state string) *Transition[S] {
	tr.b.To(state)
	return tr
}

// When adds a guard, which must be pure. A later guard is evaluated only if the
// earlier ones hold.
func (tr *Transition[S]) When(name string, guard func(S) bool) *Transition[S] {
	tr.b.When(name, function(guard))
	return tr
}

// Weight sets how often the transition is picked, relative to the others that are
// enabled. The default is 1, and 0 disables it. Weights are hints: only
// [RandomWalk] follows them exactly.
func (tr *Transition[S]) Weight(w float64) *Transition[S] {
	tr.b.Weight(w)
	return tr
}

// WeightFunc sets a weight that depends on the state. It is called when the guards hold.
func (tr *Transition[S]) WeightFunc(w func(S) float64) *Transition[S] {
	tr.b.WeightFunc(function(w))
	return tr
}

// Do sets the action. A transition with neither Do nor Try only changes the state.
func (tr *Transition[S]) Do(action func(S, *T)) *Transition[S] {
	tr.b.Do(asAction(action, procedure(action)))
	return tr
}

// Try sets an action that may return an error. One that neither Expect nor Catch
// declares fails the test.
func (tr *Transition[S]) Try(action func(S, *T) error) *Transition[S] {
	tr.b.Try(asAction(action, attempt(action)))
	return tr
}

// Expect demands that the action return an error that [errors.Is] the target, and so
// accepts one that wraps it.
func (tr *Transition[S]) Expect(target error) *Transition[S] {
	tr.b.Expect(target)
	return tr
}

// ExpectFunc demands that the action return an error that match accepts. match is
// never given nil.
func (tr *Transition[S]) ExpectFunc(name string, match func(error) bool) *Transition[S] {
	tr.b.ExpectFunc(name, match)
	return tr
}

// Catch allows the action to return an error that [errors.Is] the target. The step
// then leads to the state given, or stays if that is "", whatever To and NextIf
// say. The instance does not rest for its Stay, and makes the next step if it can move.
func (tr *Transition[S]) Catch(target error, to string) *Transition[S] {
	tr.b.Catch(target, to)
	return tr
}

// CatchFunc is Catch for the errors that match accepts. match is never given nil.
func (tr *Transition[S]) CatchFunc(name string, match func(error) bool, to string) *Transition[S] {
	tr.b.CatchFunc(name, match, to)
	return tr
}

// CatchPanic is Catch for a panic of the action, with a value whose text contains the
// substring. Any other panic still fails the test. It works with Do as well as Try.
func (tr *Transition[S]) CatchPanic(substring, to string) *Transition[S] {
	tr.b.CatchPanic(substring, to)
	return tr
}

// ExpectPanic demands that the action panic, with a value whose text contains the
// substring.
func (tr *Transition[S]) ExpectPanic(substring string) *Transition[S] {
	tr.b.ExpectPanic(substring)
	return tr
}

// NextIf adds a condition that is evaluated after the action. The first that holds
// overrides To with its own state, or with the same state if that is "".
func (tr *Transition[S]) NextIf(name string, cond func(S) bool, to string) *Transition[S] {
	tr.b.NextIf(name, function(cond), to)
	return tr
}

// Stay makes the instance rest after the step, for d of the walk's virtual time.
// That time passes at one millisecond a step, and jumps ahead when nothing else can
// move. Nothing sleeps, except that under [Synctest] the bubble's clock jumps too.
func (tr *Transition[S]) Stay(d time.Duration) *Transition[S] {
	tr.b.Stay(d)
	return tr
}

// Assigns lists the variables that the action may change. Every other variable of
// the instance must stay as it was; with no arguments, all must. The variables of a
// parent are not part of the frame: check those with [Var.Want]. The check is also made
// after an expected error or panic.
//
// Values compare as for [Equal], but a change inside an error or a pointer key counts too, and so
// does a newly wrapped error. Inside those, a struct that has a lock, an atomic, a channel, a context
// or an io.Closer among its fields may be in use by other goroutines. So it is compared only by its
// address and, if it is an error, its message. Let the variable's function extract what matters.
func (tr *Transition[S]) Assigns(vars ...AnyVar) *Transition[S] {
	declared := make([]*graph.Variable, len(vars))
	for i, v := range vars {
		if v != nil {
			declared[i] = v.variable()
		}
	}
	tr.b.Assigns(declared)
	return tr
}
