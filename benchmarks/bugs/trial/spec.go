package trial

import (
	"slices"

	"github.com/leanovate/gopter/commands"
	"pgregory.net/rapid"
)

// A Machine is any *[Spec].
type Machine interface {
	rapidProperty(*Meter) func(*rapid.T)
	gopterCommands(*Meter) commands.Commands
}

// A Spec describes a subject in terms that all three tools have. S holds the system
// under test and what is expected of it.
type Spec[S any] struct {
	Name  string
	Setup func() S
	// Initial is the first state; "" for a subject without states.
	Initial string
	Actions []Action[S]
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
// otherwise from Lo to Hi, inclusive.
type Arg[S any] struct {
	Name   string
	Lo, Hi int
	Among  func(S) []int
}

// Values are an action's arguments, in the order of its Args.
type Values [4]int

// A Variable is an abstract view of the subject's state.
type Variable[S any] struct {
	Name  string
	Value func(S) int
}

// Bug returns the subject as a bug for all three tools.
func (spec *Spec[S]) Bug(shortest int) Bug {
	return Bug{Name: spec.Name, Shortest: shortest, Model: spec.Model, Machine: spec}
}

// A walk is one test under a tool that has no states of its own.
type walk[S any] struct {
	subject S
	state   string
}

func (spec *Spec[S]) newWalk() *walk[S] { return &walk[S]{spec.Setup(), spec.Initial} }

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

func (w *walk[S]) take(a *Action[S], v Values) error {
	w.state, _ = w.destination(a)
	return a.Do(w.subject, v)
}

func (arg *Arg[S]) allows(s S, v int) bool {
	if arg.Among != nil {
		return slices.Contains(arg.Among(s), v)
	}
	return arg.Lo <= v && v <= arg.Hi
}
