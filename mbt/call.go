package mbt

import (
	"reflect"
	"strings"

	_ "github.com/gombat/gombat/mbt/hooks" // so that go mod vendor copies it

	"github.com/gombat/gombat/internal/base/value"
	"github.com/gombat/gombat/internal/engine/history"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/walk"
)

// Client returns the number of the acting client, from 0; see [Model.Clients]. For a child, it is the
// client that has launched it.
func (t *T) Client() int { return t.handle().Client() }

// Call runs f, which may overlap the steps of other clients and children, and may block. It returns
// when f has. All the rest of a model runs one piece at a time, and needs no lock.
//
// An action makes at most one call, after all its draws. It may then check the results, add to a
// [Pool] or launch a child. f may use t only for reporting, Context, [T.Client], [T.Yield] and
// [T.Fault]. A panic in f is the action's. A step that overlaps another must not use [Var.Old],
// [Var.Want] or [Transition.Assigns].
//
// f may stay blocked to the end of the test. The test's context then ends and its cleanups run, after
// which f must return; the checks and the outcome of its action are ignored. Use a [Reference] to say
// when a call must return, and what its results may be.
//
// Outside an action, and in a property, Call just runs f.
func (t *T) Call(f func()) {
	t.needFunc("Call", f == nil)
	t.handle().Call(f)
}

func (t *T) needFunc(caller string, missing bool) {
	if missing {
		t.engine().Abort(tb.Misuse, "%s is given a nil function", caller)
	}
}

// A Reference is the state of a sequential specification, against which overlapping calls are checked.
// R is a pointer or a map.
//
// The calls on a reference must be linearizable: there must be an order of them in which every effect
// passes, and in which a call that has returned comes before each one that began later. Otherwise the
// test fails as "not-linearizable", or with the effect's own failure if no calls overlapped. Calls on
// different references are checked apart. The state is copied for each run of an effect, so keep it small;
// a slice is copied faster than a map.
type Reference[R any] struct{ engine *walk.Reference }

// NewReference returns a reference that lasts for one test. It keeps a deep copy of initial. The name
// appears in failures.
func NewReference[R any](t *T, name string, initial R) *Reference[R] {
	if kind := reflect.TypeFor[R]().Kind(); kind != reflect.Pointer && kind != reflect.Map {
		t.engine().Abort(tb.Misuse, "NewReference(%q): the state is of type %v, which an effect could not change; give a pointer or a map", name, reflect.TypeFor[R]())
	} else if reflect.ValueOf(initial).IsNil() {
		t.engine().Abort(tb.Misuse, "NewReference(%q): the state is nil, so an effect could not change it", name)
	}
	s := spec[R]{value.For[R]()}
	return &Reference[R]{t.handle().NewReference(name, s, s.Copy(initial))}
}

// Call is [T.Call] for a call that never blocks for good: if it does, the test fails as "stuck".
//
// effect states what the call does when it runs alone. It checks the results that f has stored against
// a state, and then changes that state. It may run many times, on deep copies, and after the action
// has ended. So it must use only the t that it is given, and the results must not change once f has
// returned. A failed check or a panic means that the call does not fit in this order.
//
// In an effect, [T.Bool] means that either answer may be the true one, as for a write whose reply was
// lost. A call that returns only after the end of the test, or by a panic, may have had no effect.
func (r *Reference[R]) Call(t *T, f func(), effect func(R, *T)) { r.call(t, nil, f, effect) }

// CallWhen is [Reference.Call] for a call that may block, but not in a state where ready holds. If it
// stays blocked although it is ready in every possible order of the other calls, the test fails as
// "stuck". That is judged when no timer is left, or after the [StepTimeout].
//
// ready must be pure, and is asked only while the call is blocked. It may be stricter than the truth,
// as for a fair semaphore: the effect alone decides whether a call that has returned fits.
func (r *Reference[R]) CallWhen(t *T, ready func(R) bool, f func(), effect func(R, *T)) {
	t.needFunc("CallWhen", ready == nil)
	r.call(t, func(s history.State) bool { return ready(s.(R)) }, f, effect)
}

func (r *Reference[R]) call(t *T, ready func(history.State) bool, f func(), effect func(R, *T)) {
	if r == nil || r.engine == nil {
		t.engine().Abort(tb.Misuse, "a call is made on a Reference that NewReference has not made")
	}
	t.needFunc("a Reference's call", f == nil || effect == nil)
	r.engine.Call(t.handle(), ready, f, func(s history.State, h *walk.Handle) { effect(s.(R), (*T)(h)) })
}

// spec implements walk.Spec.
type spec[R any] struct{ ops value.Ops[R] }

func (s spec[R]) Equal(a, b history.State) bool { return s.ops.Equal(a.(R), b.(R)) }
func (s spec[R]) Hash(a history.State) uint64   { return s.ops.Hash(a.(R)) }

// Render leaves out the pointer, which is there only so that effects can change the state.
func (s spec[R]) Render(a history.State) string { return strings.TrimPrefix(value.Render(a.(R)), "&") }

func (s spec[R]) Copy(a history.State) history.State {
	var c R
	s.ops.CopyTo(&c, a.(R))
	return c
}

// Yield marks a place where another goroutine may go on, such as in a fake that the SUT calls. In an
// instrumented build with [Synctest], the scheduler may switch there. Otherwise Yield holds its goroutine
// back at random, for a few milliseconds at most, so its caller may hold a mutex.
//
// It may be called from any goroutine. The t of Setup serves for the whole test.
func (t *T) Yield(name string) { t.handle().Yield(name) }

// Fault reports whether an operation should fail, such as a write of a fake disk. The search decides:
// no fault fires in many tests, and mostly one or two in the rest. None does in Setup, in AtEnd or in
// a cleanup, or when a guard, a variable or an invariant asks.
//
// A trace has only the faults that fired, by their name and by their count since the latest step began.
// A name that never fires is a warning.
//
// It may be called from any goroutine. The t of Setup serves for the whole test.
func (t *T) Fault(name string) bool { return t.handle().Fault(name) }
