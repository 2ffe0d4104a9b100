package observe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/trace"
)

// A Variable names a model's variable, which the paper calls an observer.
type Variable struct{ Model, Name string }

// Variables returns the variables of all models seen so far.
func (x *Explorer) Variables() []Variable {
	var all []Variable
	for _, m := range x.Models {
		for _, name := range m.Variables {
			all = append(all, Variable{m.Graph.Name, name})
		}
	}
	return all
}

// Title returns the name under which a variable is shown. A child's variable is qualified by its
// model if another variable has the same name.
func (x *Explorer) Title(v Variable) string {
	if slices.ContainsFunc(x.Variables(), func(other Variable) bool { return other != v && other.Name == v.Name }) {
		return x.qualify(v.Model, v.Name)
	}
	return v.Name
}

// Find returns the variable that has the given title.
func (x *Explorer) Find(title string) (Variable, error) {
	var titles []string
	for _, v := range x.Variables() {
		titles = append(titles, x.Title(v))
		if title == x.Title(v) || title == v.Model+"."+v.Name {
			return v, nil
		}
	}
	return Variable{}, fmt.Errorf("there is no variable %q (there are: %s)%s", title, text.List(titles, 20), text.Hint(title, titles))
}

// An abstractState identifies a state of a machine. The zero value is the start, before Setup or a launch.
type abstractState struct {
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

// launch is the transition name of the edge by which a child starts.
const launch = "launch"

// An edgeKey identifies an edge of a machine.
type edgeKey struct {
	from, to   abstractState
	transition string
}

// A stepView is the part of a concrete step that an abstraction looks at.
type stepView struct {
	before, after *Snapshot
	step          *trace.Step
	exception     *Exception
}

// An abstraction maps concrete states to the values of some variables. The abstraction with no
// variables gives the exception machine.
type abstraction struct {
	*Explorer
	variables []Variable
	titles    []string
}

// edgesOf returns the edges that a concrete step belongs to. Each instance that has the variables
// counts as a separate object. An instance follows an edge when it or a descendant takes the step,
// and when another instance's step changes its values.
func (a *abstraction) edgesOf(s stepView) (edgesOf []edgeKey) {
	name := "setup"
	if s.before != nil {
		name = a.qualify(s.step.By.Model, s.step.Transition)
	}
	if a.variables == nil {
		return a.exceptionEdgesOf(s, name)
	}
	if s.before == nil && s.after == nil {
		return nil
	}
	all := s.after
	if all == nil {
		all = s.before
	}
	for i, in := range all.Instances {
		from, to := a.stateOf(s.before, i), a.stateOf(s.after, i)
		if s.after == nil {
			to = abstractState{s.exception.Class, Failing}
		}
		switch {
		case from.kind == Start && to.kind != Ordinary:
		case from.kind == Start && i > 0:
			edgesOf = appendNew(edgesOf, edgeKey{from, to, launch})
		case from.kind == Start, all.descends(all.index(s.step.By), i):
			edgesOf = appendNew(edgesOf, edgeKey{from, to, name})
		case from != to && to.kind == Ordinary && s.step.By.Model == in.Ref.Model:
			edgesOf = appendNew(edgesOf, edgeKey{from, to, name + " by another"})
		case from != to && to.kind == Ordinary:
			edgesOf = appendNew(edgesOf, edgeKey{from, to, name})
		}
	}
	return edgesOf
}

// stateOf returns the abstract state of an instance. The instance must own at least one of the
// variables, and its ancestors the rest; otherwise the result is the zero value.
func (a *abstraction) stateOf(s *Snapshot, instance int) abstractState {
	if s == nil || instance >= len(s.Instances) || !slices.ContainsFunc(a.variables, func(v Variable) bool { return v.Model == s.Instances[instance].Ref.Model }) {
		return abstractState{}
	}
	lines := make([]string, len(a.variables))
	for k, v := range a.variables {
		owner := instance
		for owner >= 0 && s.Instances[owner].Ref.Model != v.Model {
			owner = s.Instances[owner].Parent
		}
		if owner < 0 {
			return abstractState{}
		}
		lines[k] = text.Line(a.titles[k]) + " = " + s.Instances[owner].Values[v.Name]
	}
	return abstractState{strings.Join(lines, "\n"), Ordinary}
}

// exceptionEdgesOf is edgesOf for the exception machine. There, a step leads from its instance's
// model state to the next one, or to the exception that it raised.
func (a *abstraction) exceptionEdgesOf(s stepView, name string) []edgeKey {
	taken, actor := edgeKey{transition: name}, 0
	if s.before != nil {
		actor = s.before.index(s.step.By)
		taken.from = a.modelState(&s.before.Instances[actor])
	}
	switch {
	case s.after == nil:
		taken.to = abstractState{s.exception.Class, Failing}
		return []edgeKey{taken}
	case s.exception != nil:
		taken.to = abstractState{s.exception.Class, Declared}
	default:
		taken.to = a.modelState(&s.after.Instances[actor])
	}
	edges := []edgeKey{taken}
	for _, child := range s.step.Launched {
		if in := &s.after.Instances[s.after.index(child)]; len(in.Outgoing) > 0 {
			edges = appendNew(edges, edgeKey{to: a.modelState(in), transition: launch})
		}
	}
	return edges
}

func (a *abstraction) modelState(in *Instance) abstractState {
	label := in.State
	if len(a.model(in.Ref.Model).Graph.States) == 1 {
		label = "normal"
	}
	if in.Parent >= 0 {
		label = in.Ref.Model + ": " + label
	}
	return abstractState{text.Line(label), Ordinary}
}

// index returns the index of an instance. If the instance is missing because a replay went
// differently, it returns the index of the root.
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
