package fsmmodel

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/mbt"
)

// An Event stands for all the entries of a table that have one name. Each method
// applies to all of them and returns the event, so that calls can be chained.
// Only When, NextIf, MayCancel and MayFail may be called more than once.
type Event[S any] struct {
	table  *Table[S]
	name   string
	routes []route[S]
	// pos is the line reported for a failure: that of the event's Try, or else of the
	// first call of Table.Event for it, or else of Import or Conform.
	pos source.Pos

	try           func(S, *mbt.T) error
	do            func(S, *mbt.T)
	tryPos, doPos source.Pos
	branches      []branch[S]
	allowances    []*allowance

	// completedBySUT maps a source state to a bool: whether the SUT itself completed the
	// event's first asynchronous transition from there. Parallel runs may share it.
	completedBySUT sync.Map
}

// A route is the transition for the entries of an event that share a destination.
type route[S any] struct {
	*mbt.Transition[S]
	dst string
}

// A branch records a call of NextIf.
type branch[S any] struct {
	holds func(S) bool
	to    string
}

// When adds a guard, as [mbt.Transition.When] does. While it is false, the event
// is not sent; a live machine is not expected to refuse it.
func (e *Event[S]) When(name string, guard func(S) bool) *Event[S] {
	for _, r := range e.routes {
		r.When(name, guard)
	}
	return e
}

// Weight sets how often the event is picked, as [mbt.Transition.Weight] does.
func (e *Event[S]) Weight(w float64) *Event[S] {
	for _, r := range e.routes {
		r.Weight(w)
	}
	return e
}

// WeightFunc sets a weight that depends on the state, as
// [mbt.Transition.WeightFunc] does.
func (e *Event[S]) WeightFunc(w func(S) float64) *Event[S] {
	for _, r := range e.routes {
		r.WeightFunc(w)
	}
	return e
}

// Assigns lists the variables that the event may change, as
// [mbt.Transition.Assigns] does.
func (e *Event[S]) Assigns(vars ...mbt.AnyVar) *Event[S] {
	for _, r := range e.routes {
		r.Assigns(vars...)
	}
	return e
}

// Try sets the action that sends the event. An error that neither MayCancel nor
// MayFail declares fails the test.
//
// Under [Conform] it takes the place of the plain call of the machine's Event
// method. Use it to draw arguments, or to go through a method that wraps the
// machine. Return that call's error, wrapped or as it is: the
// [fsm.NoTransitionError] of a self-loop and an [fsm.AsyncError] are understood.
func (e *Event[S]) Try(send func(S, *mbt.T) error) *Event[S] {
	e.setOnce("Try", &e.tryPos, send == nil)
	e.try, e.pos = send, e.tryPos
	return e
}

// Do sets an action that runs once the event has taken place: after Try, if there
// is one, and under [Conform] after the machine has moved. It runs after an error
// that MayFail declares, but not after a cancel.
func (e *Event[S]) Do(action func(S, *mbt.T)) *Event[S] {
	e.setOnce("Do", &e.doPos, action == nil)
	e.do = action
	return e
}

// NextIf adds a condition, evaluated after the actions, under which the event
// ends in another state than the table's, as [mbt.Transition.NextIf] does. It
// describes a callback that sends a further event. The condition must be pure.
// After an error, the table's destination holds whatever NextIf says.
func (e *Event[S]) NextIf(name string, cond func(S) bool, to string) *Event[S] {
	for _, r := range e.routes {
		r.NextIf(name, cond, to)
	}
	e.branches = append(e.branches, branch[S]{cond, to})
	return e
}

// MayCancel allows the event to end with an error that [errors.Is] the target and
// to leave the state as it was. That is what [fsm.Event.Cancel] does in a before_
// or leave_ callback. A nil target allows every cancel, also one without an error.
func (e *Event[S]) MayCancel(target error) *Event[S] {
	a := e.allow(canceled, target)
	for _, r := range e.routes {
		r.CatchFunc(a.Error(), a.is, "")
	}
	return e
}

// MayFail allows the event to end with an error that [errors.Is] the target and
// to reach its destination all the same. That is what happens when a callback
// sets the Err of its [fsm.Event], or cancels too late, in an enter_ or after_
// callback. A nil target allows every such error.
//
// Under [Import], where no machine shows whether the state changed, the first
// MayCancel or MayFail that matches decides.
func (e *Event[S]) MayFail(target error) *Event[S] {
	a := e.allow(failed, target)
	for _, r := range e.routes {
		r.CatchFunc(a.Error(), a.is, r.dst)
	}
	return e
}

func (e *Event[S]) allow(how ending, target error) *allowance {
	a := &allowance{how, target}
	e.allowances = append(e.allowances, a)
	return a
}

func (e *Event[S]) setOnce(setter string, given *source.Pos, isNil bool) {
	pos := e.table.edit()
	if *given != "" {
		e.table.refuse(pos, "event %q: %s is given twice, first at %s", e.name, setter, given.Short())
	}
	if isNil {
		e.table.refuse(pos, "event %q: %s is given a nil function", e.name, setter)
	}
	*given = pos
}

// destination returns the state in which an event that had no error must end.
func (e *Event[S]) destination(s S, src, dst string) string {
	if i := slices.IndexFunc(e.branches, func(b branch[S]) bool { return b.holds(s) }); i >= 0 {
		return cmp.Or(e.branches[i].to, src)
	}
	return dst
}

// An allowance records a call of MayCancel or MayFail. A step returns it as its
// error, which selects the Catch that was declared for it.
type allowance struct {
	how    ending
	target error // nil matches any error
}

// Error names the outcome in traces and in coverage.
func (a *allowance) Error() string {
	name := "error"
	if a.how == canceled {
		name = "cancel"
	}
	if a.target == nil {
		return name
	}
	return name + ": " + a.target.Error()
}

func (a *allowance) is(err error) bool { return errors.Is(err, a) }

func (a *allowance) covers(how ending, err error) bool {
	return (how == a.how || how == unknown) && (a.target == nil || errors.Is(err, a.target))
}
