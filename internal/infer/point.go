package infer

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"

	"github.com/gombat/gombat/internal/graph"
	"github.com/gombat/gombat/internal/sample"
)

// maxLeaves bounds the named values of a point, in case names are computed.
const maxLeaves = 64

// A frame is the values at one point, in one step.
type frame struct {
	setup, args, results []sample.Named[datum]
	before, after        []datum
	err, state           datum
	// step is where the step was, also in a frame of its model.
	step place
	// inputs are all the arguments of the test so far.
	inputs []scalar
}

// A leaf is a value of a frame that has a name.
type leaf struct {
	Value
	index    int // in its point
	variable int // in before and after
	label    string
	bounds   *[2]uint64 // of an argument, when it was last drawn
	// example is its first value that was not nil; summary describes all of them.
	example datum
	summary
}

func (l *leaf) read(f *frame) datum {
	named := f.results
	switch l.Source {
	case Before:
		return f.before[l.variable]
	case After:
		return f.after[l.variable]
	case Returned:
		return f.err
	case State:
		return f.state
	case SetupArg:
		named = f.setup
	case Arg:
		named = f.args
	}
	for i := range named {
		if named[i].Name == l.Name {
			return named[i].Value
		}
	}
	return datum{}
}

// A place names a point. Models are known by name, since a child's may be built anew for
// each launch.
type place struct {
	model      string
	transition int // its ID, or one of the constants below
}

const (
	anyTime   = -2 // between steps, where the model's invariants hold
	beginning = -1 // Setup, or a child's launch
)

// A point is where samples are taken: a transition, or a model as a whole.
type point struct {
	place
	graph  *graph.Model
	leaves []*leaf
	traits traits

	// These are made once all leaves are known.
	terms      []*term
	hypotheses []*hypothesis
	scopes     []*scope // the first has every sample

	properties []*property
}

// survey notes the names and types in a frame.
func (p *point) survey(f *frame, variables []*graph.Variable) {
	for _, a := range f.setup {
		p.note(f, Value{Source: SetupArg, Name: a.Name}, 0)
	}
	for i := 0; i < len(f.args) && p.transition != anyTime; i++ {
		if l := p.note(f, Value{Source: Arg, Name: f.args[i].Name}, 0); l != nil {
			l.bounds = f.args[i].Range
		}
	}
	if f.state.present() {
		p.note(f, Value{Source: State, Name: "state"}, 0)
	}
	for i, v := range variables {
		if f.before != nil && p.transition != anyTime {
			p.note(f, Value{Source: Before, Name: v.Name, Pos: v.Pos}, i)
		}
		p.note(f, Value{Source: After, Name: v.Name, Pos: v.Pos}, i)
	}
	for _, r := range f.results {
		p.note(f, Value{Source: Result, Name: r.Name}, 0)
	}
	if f.err.kind != absent {
		p.note(f, Value{Source: Returned, Name: "err"}, 0)
	}
}

func (p *point) note(f *frame, v Value, variable int) *leaf {
	i := slices.IndexFunc(p.leaves, func(l *leaf) bool { return l.Source == v.Source && l.Name == v.Name && l.variable == variable })
	if i < 0 {
		if i = len(p.leaves); i == maxLeaves {
			return nil
		}
		p.leaves = append(p.leaves, &leaf{Value: v, index: i, variable: variable})
	}
	l := p.leaves[i]
	d := l.read(f)
	if l.see(d); !l.example.present() {
		l.example = d
	}
	return l
}

var wordSyntax = regexp.MustCompile(`^\pL[\pL\pN_]*$`)

// labelLeaves gives each leaf a label that cannot be taken for another's, and its type.
func (p *point) labelLeaves() {
	for _, l := range p.leaves {
		if l.label = l.Name; !wordSyntax.MatchString(l.Name) {
			l.label = "`" + l.Name + "`"
		}
		shared := slices.ContainsFunc(p.leaves, func(o *leaf) bool { return o != l && o.Name == l.Name && o.Source != SetupArg })
		switch {
		case l.Source == SetupArg:
			l.label = "setup." + l.label
		case l.Source == Arg && shared:
			l.label = "arg." + l.label
		case l.Source == Result && shared:
			l.label = "result." + l.label
		}
		if l.Type = "any"; l.example.present() && !boxed(l.example.typ, l.nulls > 0) {
			l.Type = l.example.typ.String()
		}
	}
}

// boxed reports whether values of a type that were sometimes nil must have been in an interface.
func boxed(t reflect.Type, nullable bool) bool {
	return nullable && !slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Interface, reflect.Func, reflect.Chan}, t.Kind())
}

// name returns the transition's name, with its first state if another has the same.
func (p *point) name() string {
	if p.transition < 0 {
		return ""
	}
	t := p.graph.Transitions[p.transition]
	if slices.ContainsFunc(p.graph.Transitions, func(o *graph.Transition) bool { return o != t && o.Name == t.Name }) {
		return fmt.Sprintf("%s (from %s)", t.Name, strconv.Quote(p.graph.States[t.From[0]].Name))
	}
	return t.Name
}

// points holds the points that a suite has come to.
type points map[place]*point

// sorted returns the points of the root and then of each child, in the order of declaration.
func (ps points) sorted(root string) []*point {
	rank := func(p *point) string {
		if p.model == root {
			return ""
		}
		return " " + p.model
	}
	var all []*point
	for _, p := range ps {
		all = append(all, p)
	}
	slices.SortFunc(all, func(a, b *point) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), a.transition-b.transition) })
	return all
}

// A framer makes the frames of one test's steps.
type framer struct {
	setup   []sample.Named[datum]
	inputs  []scalar
	current frame
}

// A visitor is given a frame, which is valid during the call.
type visitor func(at place, m *graph.Model, variables []*graph.Variable, f *frame)

// visit visits the point of a step, and then that of each model whose variables it can use.
func (fr *framer) visit(s *sample.Step[datum], visit visitor) {
	for _, a := range s.Args {
		if fr.inputs = append(fr.inputs, a.Value.scalar); a.Value.listed() {
			fr.inputs = append(fr.inputs, a.Value.elements...)
		}
	}
	f := fr.frame(s)
	f.step = placeOf(s)
	visit(f.step, s.Instance.Model(), s.Variables, f)
	if s.Instance.ID() == 0 && s.Edge == nil {
		fr.setup = s.Args
	}
	first := 0
	for in := s.Instance; in != nil; in = in.Observer() {
		m := in.Model()
		end := first + len(m.Variables)
		if *f = (frame{setup: fr.setup, args: s.Args, after: s.After[first:end], step: f.step, inputs: fr.inputs}); s.Before != nil {
			f.before = s.Before[first:end]
		}
		if first = end; len(m.States) > 1 {
			f.state = datum{scalar{s: in.State().Name}, text, stringParts}
		}
		if len(m.Variables) > 0 {
			visit(place{m.Name, anyTime}, m, m.Variables, f)
		}
	}
}

// frame returns that of a step, which need not have ended.
func (fr *framer) frame(s *sample.Step[datum]) *frame {
	f := &fr.current
	*f = frame{setup: fr.setup, args: s.Args, results: s.Results, before: s.Before, after: s.After, inputs: fr.inputs}
	if s.Err != nil {
		f.err = datum{kind: opaque, parts: errorParts}
	} else if s.Edge != nil && s.Edge.Transition.Try != nil {
		f.err.kind = null
	}
	return f
}

func placeOf(s *sample.Step[datum]) place {
	if s.Edge == nil {
		return place{s.Instance.Model().Name, beginning}
	}
	return place{s.Instance.Model().Name, s.Edge.Transition.ID}
}
