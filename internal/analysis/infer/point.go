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

// maxLeaves limits the values that a point has from one source, in case a model computes their names.
const maxLeaves = 64

// A leaf is a named value of a point: a choice, a variable, a result, the error or the state. All
// terms are built from leaves.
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

func (l *leaf) read(vt *valueTuple) datum {
	named := vt.results
	switch l.Source {
	case Before:
		return l.variableIn(vt.before)
	case After:
		return l.variableIn(vt.after)
	case Returned:
		return vt.err
	case State:
		return vt.state
	case SetupArg:
		named = vt.setup
	case Arg:
		named = vt.args
	}
	for i := range named {
		if named[i].Name == l.Name {
			return named[i].Value
		}
	}
	return datum{}
}

// variableIn returns the leaf's element of values. It may be absent, since two child models with
// the same name can have different variables.
func (l *leaf) variableIn(values []datum) datum {
	if l.variable >= len(values) {
		return datum{}
	}
	return values[l.variable]
}

// A pointID identifies a point. It holds the model's name, since a child's model may be built anew
// for each launch.
type pointID struct {
	model      string
	transition int // its ID, or one of the constants below
}

const (
	betweenSteps = -2 // between steps, where the model's invariants hold
	atStart      = -1 // Setup, or a child's launch
)

// A point is a program point, where samples are taken: a transition, the start of an instance, or
// the time between steps.
type point struct {
	pointID
	graph  *graph.Model
	leaves []*leaf
	usages usages

	// These are made once all leaves are known.
	terms      []*term
	hypotheses []*hypothesis
	sampleSets []*sampleSet // the first has every sample

	properties []*property
}

// collectValues records the names, types and ranges of a sample's values.
func (p *point) collectValues(vt *valueTuple, variables []*graph.Variable) {
	for _, a := range vt.setup {
		p.updateLeaf(vt, leaf{Value: Value{Source: SetupArg, Name: a.Name}})
	}
	if p.transition != betweenSteps {
		for _, a := range vt.args {
			p.updateLeaf(vt, leaf{Value: Value{Source: Arg, Name: a.Name}, bounds: a.Range})
		}
	}
	if vt.state.present() {
		p.updateLeaf(vt, leaf{Value: Value{Source: State, Name: "state"}})
	}
	for i, v := range variables {
		if vt.before != nil && p.transition != betweenSteps {
			changed := !vt.before[i].identical(vt.after[i])
			p.updateLeaf(vt, leaf{Value: Value{Source: Before, Name: v.Name, Pos: v.Pos}, variable: i, declared: v.Type, changed: changed})
		}
		p.updateLeaf(vt, leaf{Value: Value{Source: After, Name: v.Name, Pos: v.Pos}, variable: i, declared: v.Type})
	}
	for _, r := range vt.results {
		p.updateLeaf(vt, leaf{Value: Value{Source: Result, Name: r.Name}})
	}
	if vt.err.kind != absent {
		p.updateLeaf(vt, leaf{Value: Value{Source: Returned, Name: "err"}, declared: errorType})
	}
}

// updateLeaf adds a sample's value to what is known of a leaf, and creates the leaf if it is new.
func (p *point) updateLeaf(vt *valueTuple, seen leaf) {
	l := p.findOrAddLeaf(seen)
	if l == nil {
		return
	}
	l.bounds, l.changed = seen.bounds, l.changed || seen.changed
	d := l.read(vt)
	l.include(d)
	l.add(d)
}

// findOrAddLeaf returns nil if the leaf is new and its source has maxLeaves already.
func (p *point) findOrAddLeaf(like leaf) *leaf {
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

// labelLeaves gives each leaf its type and an unambiguous label.
func (p *point) labelLeaves() {
	for _, l := range p.leaves {
		l.label = l.Name
		if !wordSyntax.MatchString(l.Name) {
			l.label = "`" + l.Name + "`"
		}
		others := p.sameNameCount(l)
		switch {
		case l.Source == SetupArg:
			l.label = "setup." + l.label
		case others == 0:
		case l.Source == Arg:
			l.label = "arg." + l.label
		case l.Source == Result:
			l.label = "result." + l.label
		case l.Source == Returned:
			l.label = "returned." + l.label
		case l.Source == State:
			l.label = "t.State()"
		default:
			l.label = strings.Repeat("parent.", others) + l.label
		}
		if l.declared == nil {
			l.declared = l.likelyType()
		}
		l.Type = l.declared.String()
	}
}

// sameNameCount counts the other leaves that l could be confused with. A variable keeps its plain
// name, so for one it counts only the descendants' variables that hide it.
func (p *point) sameNameCount(l *leaf) (n int) {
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
	return slices.ContainsFunc(p.leaves, func(l *leaf) bool { return l.IsVariable() && p.sameNameCount(l) > 0 })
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

// points holds the points that a suite has reached.
type points map[pointID]*point

// sorted returns the points of the root and then of each child, in the order of declaration.
func (ps points) sorted(root string) []*point {
	return slices.SortedFunc(maps.Values(ps), func(a, b *point) int {
		return cmp.Or(trueFirst(a.model == root, b.model == root), cmp.Compare(a.model, b.model), a.transition-b.transition)
	})
}
