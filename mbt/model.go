package mbt

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/walk"
)

// A Model describes how a system may be used. S is the state of one instance,
// usually a pointer to a struct that holds the SUT and what is expected of it.
//
// A mistake in a declaration is reported, with its file and line, when the model is
// first run or launched. That also freezes the model: declaring more then panics,
// and the model may be run from many goroutines at once. Make one with [New].
type Model[S any] graph.Builder

// Runnable is any *[Model].
type Runnable interface{ builder() *graph.Builder }

func (m *Model[S]) builder() *graph.Builder { return (*graph.Builder)(m) }

func builderOf(m Runnable) *graph.Builder {
	if m == nil {
		return nil
	}
	return m.builder()
}

// New returns a model with no transitions. Its name appears in reports and trace files.
func New[S any](name string) *Model[S] {
	return (*Model[S])(graph.New(name, reflect.TypeFor[S]()))
}

// Setup sets the function that makes the state, once for each test. A model that
// is only launched as a child needs none.
func (m *Model[S]) Setup(f func(*T) S) {
	m.builder().Setup(graph.Wrap(f, func(t graph.Handle) graph.Subject { return box(f((*T)(t))) }))
}

// Clients makes each test begin with n instances of the model, from 1 to 1,024. They share what Setup
// returns, and each has its own state of the machine. Their steps overlap where they use [T.Call] or a
// [Reference]. Invariants, variables and AtEnd checks run once, not for each client. Like Setup, it
// does not apply where the model is launched as a child.
func (m *Model[S]) Clients(n int) { m.builder().Clients(n) }

// Initial names the state in which an instance starts. A model without it has one
// state, "main".
func (m *Model[S]) Initial(state string) { m.builder().Initial(state) }

// Final marks states in which stopping is intended, and so is no dead end. A
// transition leaves a final state only if its From says so.
func (m *Model[S]) Final(states ...string) { m.builder().Final(states) }

// Exclusive declares that in these states at most one transition is enabled at a
// time. If more are, that is a warning.
func (m *Model[S]) Exclusive(states ...string) { m.builder().Exclusive(states) }

// Invariant adds a check that runs after Setup and after each step of any instance.
// It runs up to and including the step that takes its own instance into a state
// that no transition leaves.
func (m *Model[S]) Invariant(name string, check func(S, *T)) {
	m.builder().Invariant(name, procedure(check))
}

// AtEnd adds a check that runs once, after the last step of a test that has not failed, and before
// its cleanups. It suits a check that is slow, or that uses up the SUT, such as draining a queue. It
// may draw. A child's checks run too, for each instance, in the order of their launch.
func (m *Model[S]) AtEnd(name string, check func(S, *T)) { m.builder().AtEnd(name, procedure(check)) }

// Transition adds a transition. Its name must be unique among those that leave one
// state.
func (m *Model[S]) Transition(name string) *Transition[S] {
	return &Transition[S]{m.builder().Transition(name)}
}

// Children declares the models that this one launches. That is optional, but a
// declared child is checked before any test, and shows in the coverage even if it
// is never launched.
func (m *Model[S]) Children(models ...Runnable) {
	for _, child := range models {
		m.builder().Child(builderOf(child))
	}
}

// Accept turns a warning into a note that gives the reason. It applies to the
// warning with the same Kind and the same State, Transition and Guard, as far as
// those are given. Model defaults to m; name a child to accept one of its warnings.
func (m *Model[S]) Accept(warning coverage.Warning, reason string) {
	var err error
	if kinds := []coverage.Kind{
		coverage.AlwaysTrue, coverage.AlwaysFalse, coverage.NeverEvaluated, coverage.DeadEnd,
		coverage.Unreachable, coverage.NeverTaken, coverage.NeverLaunched, coverage.Overlap,
		coverage.MisspelledState, coverage.CopiedState, coverage.SideEffect, coverage.LateFailure,
		coverage.NeverFired, coverage.NeverOverlapped, coverage.Unchecked,
	}; !slices.Contains(kinds, warning.Kind) {
		err = fmt.Errorf("Accept needs a Kind among %q, not %q", kinds, warning.Kind)
	}
	m.builder().Accept(graph.Acceptance{
		Kind: string(warning.Kind), Model: warning.Model, State: warning.State,
		Transition: warning.Transition, Guard: warning.Guard, Reason: reason,
	}, err)
}

// Launch starts an instance of m with state s, as a child of the instance whose
// Setup or action is running. Its steps are interleaved with those of all other
// instances. The model's own Setup is not called.
func (m *Model[S]) Launch(t *T, s S) *Instance {
	return (*Instance)(t.handle().Walking("a launch").Launch(m.builder(), box(s), false))
}

// Monitor starts a passive instance of m. After each step it takes its first
// enabled transition, again and again, until none is enabled or a state repeats. It
// is never picked for a step, and is never a dead end.
func (m *Model[S]) Monitor(t *T, s S) *Instance {
	return (*Instance)(t.handle().Walking("a launch").Launch(m.builder(), box(s), true))
}

// An Instance is a running child or monitor.
type Instance walk.Instance

// State returns the name of the instance's state.
func (i *Instance) State() string { return (*walk.Instance)(i).State().Declared }

// Done reports whether the instance's state is final, or has no transition that
// leaves it. As a guard, this is a join.
func (i *Instance) Done() bool { return (*walk.Instance)(i).Done() }
