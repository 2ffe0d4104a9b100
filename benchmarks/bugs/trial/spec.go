package trial

import (
	"fmt"
	"slices"

	"github.com/leanovate/gopter/commands"
	"pgregory.net/rapid"

	"github.com/gombat/gombat/mbt"
)

// A Machine is any *[Spec].
type Machine interface {
	// Model returns the subject as a Gombat model.
	Model(*Meter) mbt.Runnable
	rapidProperty(m *Meter, disabled []string) func(*rapid.T)
	gopterCommands(m *Meter, disabled []string) commands.Commands
}

// A Spec describes a subject in terms that all tools have. S holds the system
// under test and what is expected of it.
type Spec[S any] struct {
	Name string
	// Setup makes the subject for one test, from the values of SetupArgs, which are
	// fixed ranges. Close, if set, releases it.
	Setup     func(Values) S
	SetupArgs []Arg[S]
	Close     func(S)
	// Shadow, if set, is a Setup that needs no Close, for the copy of the subject on
	// which gopter evaluates guards.
	Shadow func(Values) S
	// Initial is the first state; "" for a subject without states.
	Initial string
	Actions []Action[S]
	// Invariant, if set, is checked after each action.
	Invariant func(S) error
	// Variables are shown to Gombat. The other tools have no use for them.
	Variables []Variable[S]
}

// An Action is one operation with its check.
type Action[S any] struct {
	Name string
	// Edges are where the action may be taken. With none, it may be anywhere, and stays.
	Edges []Edge
	When  func(S) bool // nil: always
	Args  []Arg[S]
	Do    func(S, Values) error
}

// An Edge leads from one state to another.
type Edge struct{ From, To string }

// An Arg is an integer that the tool chooses: one of Among if that is set, and
// otherwise from Lo to Hi, inclusive. Max, if set, takes the place of Hi.
type Arg[S any] struct {
	Name   string
	Lo, Hi int
	Max    func(S) int
	Among  func(S) []int
}

// Values are an action's arguments, in the order of its Args.
type Values [4]int

// A Variable is an abstract view of the subject's state.
type Variable[S any] struct {
	Name  string
	Value func(S) int
}

// Bug returns the subject as a bug for all tools.
func (spec *Spec[S]) Bug(shortest int) Bug {
	return Bug{Name: spec.Name, Shortest: shortest, Model: spec.Model, Machine: spec}
}

// A walk is one test under a tool that has no states of its own.
type walk[S any] struct {
	subject S
	state   string
}

// begin starts a test that the meter counts. The caller must call end.
func (spec *Spec[S]) begin(m *Meter, v Values) *walk[S] {
	m.Setup()
	return &walk[S]{spec.Setup(v), spec.Initial}
}

func (spec *Spec[S]) end(s S) {
	if spec.Close != nil {
		spec.Close(s)
	}
}

// step runs an action and the invariant, and counts them as one step.
func (spec *Spec[S]) step(m *Meter, s S, a *Action[S], v Values) error {
	return m.Step(a.run(s, v, spec.Invariant))
}

// run does the action and checks the invariant, which may be nil. A panic becomes an
// error, so that the meter sees it and every tool treats it alike.
func (a *Action[S]) run(s S, v Values, invariant func(S) error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("panic: %v", r)
		}
	}()
	if err := a.Do(s, v); err != nil || invariant == nil {
		return err
	}
	return invariant(s)
}

func (spec *Spec[S]) actionsExcept(disabled []string) []Action[S] {
	return slices.DeleteFunc(slices.Clone(spec.Actions), func(a Action[S]) bool { return slices.Contains(disabled, a.Name) })
}

// destination returns the state that an action leads to, if it may be taken here.
func (w *walk[S]) destination(a *Action[S]) (string, bool) {
	for _, e := range a.Edges {
		if e.From == w.state {
			return e.To, true
		}
	}
	return w.state, len(a.Edges) == 0
}

func (w *walk[S]) enabled(a *Action[S]) bool {
	_, ok := w.destination(a)
	return ok && (a.When == nil || a.When(w.subject))
}

func (w *walk[S]) follow(a *Action[S]) { w.state, _ = w.destination(a) }

func (arg *Arg[S]) hi(s S) int {
	if arg.Max != nil {
		return arg.Max(s)
	}
	return arg.Hi
}

func (arg *Arg[S]) allows(s S, v int) bool {
	if arg.Among != nil {
		return slices.Contains(arg.Among(s), v)
	}
	return arg.Lo <= v && v <= arg.hi(s)
}

// Positions returns the indices of a slice, for an [Arg] that picks from it.
func Positions[E any](s []E) []int {
	positions := make([]int, len(s))
	for i := range positions {
		positions[i] = i
	}
	return positions
}
