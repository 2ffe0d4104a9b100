package infer

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gombat/gombat/internal/engine/graph"
)

// maxLeaves bounds the values of a point from one source, in case names are computed.
const maxLeaves = 64

// A leaf is a value of a frame that has a name.
type leaf struct {
	Value
	index    int // in its point
	variable int // in before and after
	label    string
	bounds   *[2]uint64 // of an argument, when it was last drawn
	// declared is its type in the source. Only a variable's is known for sure.
	declared reflect.Type
	// changed marks a variable's old value if some step at this point has changed it.
	changed bool
	shape
	summary
}

func (l *leaf) read(f *frame) datum {
	named := f.results
	switch l.Source {
	case Before:
		return l.among(f.before)
	case After:
		return l.among(f.after)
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

// among picks a variable's value. Two children of one name need not have as many variables.
func (l *leaf) among(values []datum) datum {
	if l.variable >= len(values) {
		return datum{}
	}
	return values[l.variable]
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
		p.note(f, leaf{Value: Value{Source: SetupArg, Name: a.Name}})
	}
	if p.transition != anyTime {
		for _, a := range f.args {
			p.note(f, leaf{Value: Value{Source: Arg, Name: a.Name}, bounds: a.Range})
		}
	}
	if f.state.present() {
		p.note(f, leaf{Value: Value{Source: State, Name: "state"}})
	}
	for i, v := range variables {
		if f.before != nil && p.transition != anyTime {
			changed := !f.before[i].identical(f.after[i])
			p.note(f, leaf{Value: Value{Source: Before, Name: v.Name, Pos: v.Pos}, variable: i, declared: v.Type, changed: changed})
		}
		p.note(f, leaf{Value: Value{Source: After, Name: v.Name, Pos: v.Pos}, variable: i, declared: v.Type})
	}
	for _, r := range f.results {
		p.note(f, leaf{Value: Value{Source: Result, Name: r.Name}})
	}
	if f.err.kind != absent {
		p.note(f, leaf{Value: Value{Source: Returned, Name: "err"}, declared: errorType})
	}
}

// note adds a frame's value to what is known of a leaf, which may be new.
func (p *point) note(f *frame, seen leaf) {
	l := p.leafLike(seen)
	if l == nil {
		return
	}
	l.bounds, l.changed = seen.bounds, l.changed || seen.changed
	d := l.read(f)
	l.include(d)
	l.see(d)
}

// leafLike finds or adds a leaf. It returns nil if there is no room.
func (p *point) leafLike(like leaf) *leaf {
	peers := 0
	for _, l := range p.leaves {
		if l.Source != like.Source {
			continue
		}
		if l.Name == like.Name && l.variable == like.variable {
			return l
		}
		peers++
	}
	if peers == maxLeaves {
		return nil
	}
	added := like
	added.index = len(p.leaves)
	p.leaves = append(p.leaves, &added)
	return &added
}

var wordSyntax = regexp.MustCompile(`^\pL[\pL\pN_]*$`)

// labelLeaves gives each leaf a label that cannot be taken for another's, and its type.
func (p *point) labelLeaves() {
	for _, l := range p.leaves {
		l.label = l.Name
		if !wordSyntax.MatchString(l.Name) {
			l.label = "`" + l.Name + "`"
		}
		namesakes := p.namesakes(l)
		switch {
		case l.Source == SetupArg:
			l.label = "setup." + l.label
		case namesakes == 0:
		case l.Source == Arg:
			l.label = "arg." + l.label
		case l.Source == Result:
			l.label = "result." + l.label
		case l.Source == Returned:
			l.label = "returned." + l.label
		case l.Source == State:
			l.label = "t.State()"
		default:
			l.label = strings.Repeat("parent.", namesakes) + l.label
		}
		if l.declared == nil {
			l.declared = l.likelyType()
		}
		l.Type = l.declared.String()
	}
}

// namesakes counts the leaves that one has to be told from. A variable keeps its plain name,
// unless a child's variable hides it.
func (p *point) namesakes(l *leaf) (n int) {
	for _, o := range p.leaves {
		hides := o.Source == l.Source && o.variable < l.variable
		if o != l && o.Name == l.Name && o.Source != SetupArg && (hides || !l.IsVariable()) {
			n++
		}
	}
	return n
}

// hidesVariable reports whether a child has a variable of the same name as an ancestor's.
func (p *point) hidesVariable() bool {
	return slices.ContainsFunc(p.leaves, func(l *leaf) bool { return l.IsVariable() && strings.HasPrefix(l.label, "parent.") })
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
	return slices.SortedFunc(maps.Values(ps), func(a, b *point) int {
		return cmp.Or(trueFirst(a.model == root, b.model == root), cmp.Compare(a.model, b.model), a.transition-b.transition)
	})
}
