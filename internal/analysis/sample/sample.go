// Package sample turns the steps of a test into samples: arguments, results, and the
// variables before and after. Inference and observer abstractions are built on these.
package sample

import (
	"math"
	"sync"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// A Named is an argument or a result of a step, with its name.
type Named[V any] struct {
	Name  string
	Value V
	// Range has the bounds of an integer argument. It is nil for any other, and for a Pick.
	Range *[2]uint64
}

// A Step is the sample of one step, or of the start of an instance.
type Step[V any] struct {
	Instance *walk.Instance
	// Edge is nil for the start of an instance: Setup, or a child's launch.
	Edge          *graph.Edge
	Args, Results []Named[V]
	// Err is what the action returned, declared or not, or the panic that it was expected to raise.
	Err error
	// Variables are the instance's own, followed by those of its ancestors. Before and After have
	// their values. Before is nil for the start of an instance.
	Variables     []*graph.Variable
	Before, After []V
}

// A Tap wraps a driver, and samples the steps that the driver chooses. Use a new Tap for each test,
// since a goroutine left over from a test may still call it.
type Tap[V any] struct {
	walk.Driver
	// Convert turns a user's value into the form in which it is kept. If reading a variable panics,
	// Convert is given a walk.Panic.
	Convert func(any) V
	// OnStep is called for each completed step, and reports whether the test should continue. It is
	// not called for abandoned steps or for monitors.
	OnStep func(*walk.Walker, *Step[V]) bool

	limit         int
	instancesSeen int
	last          *Step[V] // the latest sample, if nothing has run since its After was read

	mu            sync.Mutex
	current       *Step[V]
	actionRunning bool
}

// Begin implements walk.Driver.
func (t *Tap[V]) Begin(w *walk.Walker) {
	t.Driver.Begin(w)
	// The Tap enforces the step limit itself. Otherwise the walker would not call Next after the
	// last step, and that step would not be sampled.
	t.limit, w.Limit, w.Listener = w.Limit, math.MaxInt, t
	t.current, t.actionRunning = &Step[V]{}, true
}

// Next implements walk.Driver.
func (t *Tap[V]) Next(w *walk.Walker) (*walk.Instance, *graph.Edge) {
	if !t.finishStep(w) || !t.reportLaunches(w) || w.Taken >= t.limit {
		return nil, nil
	}
	in, e := t.Driver.Next(w)
	if e == nil {
		return nil, nil
	}
	s := &Step[V]{Instance: in, Edge: e}
	if t.last != nil && t.last.Instance == in {
		s.Variables, s.Before = t.last.Variables, t.last.After
	} else {
		s.Variables, s.Before = t.Read(in)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.current, t.actionRunning, t.last = s, true, nil
	return in, e
}

func (t *Tap[V]) finishStep(w *walk.Walker) bool {
	t.mu.Lock()
	s := t.current
	t.current, t.actionRunning = nil, false
	t.mu.Unlock()
	if w.Tape.Last().Abandoned() {
		return true
	}
	if s.Edge == nil {
		s.Instance, t.instancesSeen = w.Instances()[0], 1
	}
	return t.report(w, s)
}

func (t *Tap[V]) reportLaunches(w *walk.Walker) bool {
	for ; t.instancesSeen < len(w.Instances()); t.instancesSeen++ {
		if in := w.Instances()[t.instancesSeen]; !in.IsMonitor() && !t.report(w, &Step[V]{Instance: in}) {
			return false
		}
	}
	return true
}

func (t *Tap[V]) report(w *walk.Walker, s *Step[V]) bool {
	s.Variables, s.After = t.Read(s.Instance)
	t.last = s
	return t.OnStep(w, s)
}

// Read returns the variables that an instance can use, and their present values.
func (t *Tap[V]) Read(in *walk.Instance) (variables []*graph.Variable, values []V) {
	variables = in.Model().Variables
	values = make([]V, 0, len(variables))
	for owner := in; owner != nil; owner = owner.ObservedAncestor() {
		own := owner.Model().Variables
		if owner != in {
			variables = append(variables[:len(variables):len(variables)], own...)
		}
		for _, v := range own {
			values = append(values, t.Convert(read(v, owner.Subject())))
		}
	}
	return variables, values
}

func read(v *graph.Variable, s graph.Subject) (value any) {
	defer func() {
		if r := recover(); r != nil {
			value = walk.Panic{Value: r}
		}
	}()
	return v.Read(s)
}

// Unfinished returns, once the test has ended, the step that failed it, without After. It
// returns nil if the test ended between steps. For Setup, Instance and Edge are nil.
func (t *Tap[V]) Unfinished() *Step[V] {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.actionRunning = false
	return t.current
}

// Draw implements walk.Driver.
func (t *Tap[V]) Draw(w *walk.Walker, c *trace.Choice) {
	t.Driver.Draw(w, c)
	if c.IsArgument() {
		t.Picked(c, c.Value())
	}
}

// Picked implements walk.Listener.
func (t *Tap[V]) Picked(c *trace.Choice, element any) {
	t.updateDuringAction(func(s *Step[V]) {
		arg := Named[V]{Name: c.Name, Value: t.Convert(element)}
		if c.IsInteger() {
			arg.Range = &[2]uint64{c.Lo, c.Hi}
		}
		s.Args = append(s.Args, arg)
	})
}

// maxResults bounds the results that are kept of one step.
const maxResults = 100

// Recorded implements walk.Listener.
func (t *Tap[V]) Recorded(name string, v any) {
	t.updateDuringAction(func(s *Step[V]) {
		if len(s.Results) < maxResults {
			s.Results = append(s.Results, Named[V]{Name: name, Value: t.Convert(v)})
		}
	})
}

// Returned implements walk.Listener.
func (t *Tap[V]) Returned(err error) {
	t.updateDuringAction(func(s *Step[V]) { s.Err, t.actionRunning = err, false })
}

// updateDuringAction changes the current step while its action is running, and otherwise does
// nothing: what invariants and monitors draw and record does not belong to the step.
func (t *Tap[V]) updateDuringAction(change func(*Step[V])) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.actionRunning {
		change(t.current)
	}
}
