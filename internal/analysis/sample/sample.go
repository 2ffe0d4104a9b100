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

// A Named is an argument or a result.
type Named[V any] struct {
	Name  string
	Value V
	// Range has the bounds of an argument that is an integer, and was not picked.
	Range *[2]uint64
}

// A Step is the sample of one step, or of the beginning of an instance.
type Step[V any] struct {
	Instance *walk.Instance
	// Edge is nil for a beginning: Setup, or a child's launch.
	Edge          *graph.Edge
	Args, Results []Named[V]
	// Err is what the action returned, declared or not, or the panic that it was expected to raise.
	Err error
	// Variables are the instance's own, and then those of its ancestors. Before and After
	// have their values; a beginning has no Before.
	Variables     []*graph.Variable
	Before, After []V
}

// A Tap is a driver that samples the steps which another one decides on. It serves one
// test, since a goroutine left over from that may still call it.
type Tap[V any] struct {
	walk.Driver
	// Convert takes what is needed of a user's value. For a variable that panics, it is
	// given a walk.Panic.
	Convert func(any) V
	// See is given each completed step, and reports whether the test is to go on.
	// Abandoned steps and the moves of monitors are passed over.
	See func(*walk.Walker, *Step[V]) bool

	limit int
	begun int      // instances
	last  *Step[V] // the last whose After still holds

	mu     sync.Mutex
	open   *Step[V]
	acting bool
}

// Begin implements walk.Driver.
func (t *Tap[V]) Begin(w *walk.Walker) {
	t.Driver.Begin(w)
	// The walker would not come back after the last step.
	t.limit, w.Limit, w.Witness = w.Limit, math.MaxInt, t
	t.open, t.acting = &Step[V]{}, true
}

// Next implements walk.Driver.
func (t *Tap[V]) Next(w *walk.Walker) (*walk.Instance, *graph.Edge) {
	if !t.closeStep(w) || !t.seeLaunches(w) || w.Taken >= t.limit {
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
	t.open, t.acting, t.last = s, true, nil
	return in, e
}

func (t *Tap[V]) closeStep(w *walk.Walker) bool {
	t.mu.Lock()
	s := t.open
	t.open, t.acting = nil, false
	t.mu.Unlock()
	if w.Tape.Last().Abandoned() {
		return true
	}
	if s.Edge == nil {
		s.Instance, t.begun = w.Instances()[0], 1
	}
	return t.complete(w, s)
}

func (t *Tap[V]) seeLaunches(w *walk.Walker) bool {
	for ; t.begun < len(w.Instances()); t.begun++ {
		if in := w.Instances()[t.begun]; !in.IsMonitor() && !t.complete(w, &Step[V]{Instance: in}) {
			return false
		}
	}
	return true
}

func (t *Tap[V]) complete(w *walk.Walker, s *Step[V]) bool {
	s.Variables, s.After = t.Read(s.Instance)
	t.last = s
	return t.See(w, s)
}

// Read returns the variables that an instance can use, and their present values.
func (t *Tap[V]) Read(in *walk.Instance) (variables []*graph.Variable, values []V) {
	variables = in.Model().Variables
	values = make([]V, 0, len(variables))
	for owner := in; owner != nil; owner = owner.Observer() {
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
	t.acting = false
	return t.open
}

// Draw implements walk.Driver.
func (t *Tap[V]) Draw(w *walk.Walker, c *trace.Choice) {
	if t.Driver.Draw(w, c); !c.IsPick() {
		t.Picked(c, c.Value())
	}
}

// Picked implements walk.Witness.
func (t *Tap[V]) Picked(c *trace.Choice, element any) {
	t.inAction(func(s *Step[V]) {
		arg := Named[V]{Name: c.Name, Value: t.Convert(element)}
		if c.IsInteger() {
			arg.Range = &[2]uint64{c.Lo, c.Hi}
		}
		s.Args = append(s.Args, arg)
	})
}

// maxResults bounds the results that are kept of one step.
const maxResults = 100

// Recorded implements walk.Witness.
func (t *Tap[V]) Recorded(name string, v any) {
	t.inAction(func(s *Step[V]) {
		if len(s.Results) < maxResults {
			s.Results = append(s.Results, Named[V]{Name: name, Value: t.Convert(v)})
		}
	})
}

// Returned implements walk.Witness.
func (t *Tap[V]) Returned(err error) {
	t.inAction(func(s *Step[V]) { s.Err, t.acting = err, false })
}

// inAction changes the open step, unless its action is over: what invariants and monitors
// draw and record is not the step's.
func (t *Tap[V]) inAction(change func(*Step[V])) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.acting {
		change(t.open)
	}
}
