package observe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/trace"
)

// A Variable is a variable of a model.
type Variable struct{ Model, Name string }

// Variables returns those of all models that have been met.
func (x *Explorer) Variables() []Variable {
	var all []Variable
	for _, m := range x.Models {
		for _, name := range m.Variables {
			all = append(all, Variable{m.Graph.Name, name})
		}
	}
	return all
}

// Title returns a variable's name, with that of its model if it is a child's and another
// has the same.
func (x *Explorer) Title(v Variable) string {
	if slices.ContainsFunc(x.Variables(), func(other Variable) bool { return other != v && other.Name == v.Name }) {
		return x.name(v.Model, v.Name)
	}
	return v.Name
}

// Find returns the variable with a title.
func (x *Explorer) Find(title string) (Variable, error) {
	var titles []string
	for _, v := range x.Variables() {
		if titles = append(titles, x.Title(v)); title == x.Title(v) || title == v.Model+"."+v.Name {
			return v, nil
		}
	}
	return Variable{}, fmt.Errorf("there is no variable %q (there are: %s)%s", title, text.List(titles, 20), text.Hint(title, titles))
}

// A place is an abstract state. The zero value is that before Setup or a launch.
type place struct {
	label string // a line for each variable
	kind  Kind
}

// A Kind is what a machine's state stands for.
type Kind uint8

// The kinds of state.
const (
	Start    Kind = iota // before Setup, or before a child's launch
	Ordinary             // values of variables; in the exception machine, a state of the model
	Declared             // an error or a panic that the model allows
	Failing              // anything that fails the test
)

// launch stands for the transition of an edge by which a child begins.
const launch = "launch"

// An arrow is an edge without its counts.
type arrow struct {
	from, to   place
	transition string
}

// A stride is a concrete step as an abstraction needs it.
type stride struct {
	before, after *Snapshot
	step          *trace.Step
	exception     *Exception
}

// An abstraction maps concrete states to the values of some variables. With none, it is that
// of the exception machine.
type abstraction struct {
	*Explorer
	variables []Variable
	titles    []string
}

// arrows returns what a step amounts to. Each instance that has the variables is an object of
// its own. It goes along an arrow when it moves or a descendant does, and when another
// instance's step changes its values.
func (a *abstraction) arrows(s stride) (arrows []arrow) {
	name := "setup"
	if s.before != nil {
		name = a.name(s.step.By.Model, s.step.Transition)
	}
	if a.variables == nil {
		return a.exceptional(s, name)
	}
	if s.before == nil && s.after == nil {
		return nil
	}
	all := s.after
	if all == nil {
		all = s.before
	}
	for i, in := range all.Instances {
		from, to := a.place(s.before, i), a.place(s.after, i)
		if s.after == nil {
			to = place{s.exception.Class, Failing}
		}
		switch {
		case from.kind == Start && to.kind != Ordinary:
		case from.kind == Start && i > 0:
			arrows = appendNew(arrows, arrow{from, to, launch})
		case from.kind == Start, all.descends(all.index(s.step.By), i):
			arrows = appendNew(arrows, arrow{from, to, name})
		case from != to && to.kind == Ordinary && s.step.By.Model == in.Ref.Model:
			arrows = appendNew(arrows, arrow{from, to, name + " by another"})
		case from != to && to.kind == Ordinary:
			arrows = appendNew(arrows, arrow{from, to, name})
		}
	}
	return arrows
}

// place returns the values of the variables for an instance, which must have one of them, and
// its ancestors the rest. Otherwise it returns the start.
func (a *abstraction) place(s *Snapshot, instance int) place {
	if s == nil || instance >= len(s.Instances) || !slices.ContainsFunc(a.variables, func(v Variable) bool { return v.Model == s.Instances[instance].Ref.Model }) {
		return place{}
	}
	lines := make([]string, len(a.variables))
	for k, v := range a.variables {
		owner := instance
		for owner >= 0 && s.Instances[owner].Ref.Model != v.Model {
			owner = s.Instances[owner].Parent
		}
		if owner < 0 {
			return place{}
		}
		lines[k] = text.Line(a.titles[k]) + " = " + s.Instances[owner].Values[v.Name]
	}
	return place{strings.Join(lines, "\n"), Ordinary}
}

// exceptional returns the arrows of the exception machine, in which a step leads from the
// state that its instance is in to the next, or else to its exception.
func (a *abstraction) exceptional(s stride, name string) []arrow {
	moved, mover := arrow{transition: name}, 0
	if s.before != nil {
		mover = s.before.index(s.step.By)
		moved.from = a.modelState(&s.before.Instances[mover])
	}
	switch {
	case s.after == nil:
		moved.to = place{s.exception.Class, Failing}
		return []arrow{moved}
	case s.exception != nil:
		moved.to = place{s.exception.Class, Declared}
	default:
		moved.to = a.modelState(&s.after.Instances[mover])
	}
	arrows := []arrow{moved}
	for _, child := range s.step.Launched {
		if in := &s.after.Instances[s.after.index(child)]; len(in.Offers) > 0 {
			arrows = appendNew(arrows, arrow{to: a.modelState(in), transition: launch})
		}
	}
	return arrows
}

func (a *abstraction) modelState(in *Instance) place {
	label := in.State
	if len(a.model(in.Ref.Model).Graph.States) == 1 {
		label = "normal"
	}
	if in.Parent >= 0 {
		label = in.Ref.Model + ": " + label
	}
	return place{text.Line(label), Ordinary}
}

// index returns the index of an instance. If a replay has gone astray and there is none, it
// returns the root's.
func (s *Snapshot) index(ref trace.Ref) int {
	return max(0, slices.IndexFunc(s.Instances, func(in Instance) bool { return in.Ref == ref }))
}

// descends reports whether an instance is another, or a descendant of it.
func (s *Snapshot) descends(instance, from int) bool {
	for instance > from {
		instance = s.Instances[instance].Parent
	}
	return instance == from
}
