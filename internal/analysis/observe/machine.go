package observe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/engine/trace"
)

// A Machine is an observer abstraction.
type Machine struct {
	// Variables has the titles of its variables. The exception machine has none.
	Variables []string
	States    []*State
	// Edges are in the order of their states, and then of their transitions.
	Edges []*Edge
	// Gaps are the transitions that are missing from a state.
	Gaps []Gap
	// Hidden counts the edges that a filter has removed.
	Hidden int

	abstraction *abstraction
}

// A State is a state of a machine.
type State struct {
	// Label has a line for each variable.
	Label string
	Kind  Kind
	// Concrete counts the concrete states in which it was seen. Unexplored says that steps
	// are possible in those, but that none was explored.
	Concrete   int
	Unexplored bool

	number int
	// distance is the fewest steps that a witness of an edge from it can have, going by the machine.
	distance int
}

// An Edge is the concrete steps with one transition and the same ends.
type Edge struct {
	From, To   *State
	Transition string
	// Count is the number of different concrete steps. Of is that of the transition from the
	// same state, to any.
	Count, Of int
	// An error or a panic is a result with no name.
	Arguments, Results []*Field
	// Common is, for a rare edge, the edge that the transition mostly takes.
	Common *Edge
	// Witness is a test whose last step goes along the edge.
	Witness *trace.Trace

	arrow arrow
}

// rarity is how many times as common as a rare edge the one beside it is, at least.
const rarity = 5

// Machine returns the machine of some variables or, for none, the exception machine.
func (x *Explorer) Machine(variables ...Variable) *Machine {
	a := &abstraction{Explorer: x, variables: variables}
	for _, v := range variables {
		a.titles = append(a.titles, x.Title(v))
	}
	m := &Machine{Variables: a.titles, abstraction: a}
	// In this order, the first step of an edge is its witness, and near states come first.
	steps := slices.SortedStableFunc(slices.Values(x.steps), func(a, b *step) int { return len(a.path) - len(b.path) })
	states, members := map[place]*State{}, map[arrow][]*step{}
	stateAt := func(p place) *State {
		if states[p] == nil {
			states[p] = &State{Label: p.label, Kind: p.kind, number: len(m.States)}
			m.States = append(m.States, states[p])
		}
		return states[p]
	}
	for _, s := range steps {
		for _, arrow := range a.arrows(s.stride()) {
			if members[arrow] = append(members[arrow], s); len(members[arrow]) == 1 {
				m.Edges = append(m.Edges, &Edge{From: stateAt(arrow.from), To: stateAt(arrow.to), Transition: arrow.transition, arrow: arrow})
			}
		}
	}
	for _, e := range m.Edges {
		x.summarise(e, members[e.arrow])
	}
	slices.SortStableFunc(m.Edges, func(a, b *Edge) int {
		return cmp.Or(a.From.number-b.From.number, strings.Compare(a.Transition, b.Transition), b.Count-a.Count)
	})
	m.compareEdges()
	m.measure()
	m.nameExceptions(members)
	m.survey(states)
	return m
}

func (s *step) stride() stride {
	st := stride{step: s.last(), exception: s.exception}
	if s.from != nil {
		st.before = s.from.Snapshot
	}
	if s.to != nil {
		st.after = s.to.Snapshot
	}
	return st
}

func (x *Explorer) test(path []*trace.Step, last *Exception) *trace.Trace {
	t := &trace.Trace{Model: x.Models[0].Graph.Name, Steps: path}
	if last != nil {
		t.Failure = last.Failure
	}
	return t
}

// compareEdges relates the edges of one transition from one state, of which the commonest
// comes first. Failures stand out by themselves, and are neither rare nor common.
func (m *Machine) compareEdges() {
	for rest := m.Edges; len(rest) > 0; {
		var common *Edge
		n, total, passing := 0, 0, 0
		for ; n < len(rest) && rest[n].From == rest[0].From && rest[n].Transition == rest[0].Transition; n++ {
			if total += rest[n].Count; rest[n].To.Kind != Failing {
				common, passing = cmp.Or(common, rest[n]), passing+rest[n].Count
			}
		}
		for _, e := range rest[:n] {
			// Where a transition leads to many states, none of them is the rule.
			if e.Of = total; e.From.Kind != Start && e.To.Kind != Failing && e.Count*rarity <= common.Count && 2*common.Count > passing {
				e.Common = common
			}
		}
		rest = rest[n:]
	}
}

// nameExceptions labels an exception's state by its message, if that is always the same.
func (m *Machine) nameExceptions(members map[arrow][]*step) {
	messages := map[*State]map[string]bool{}
	for _, e := range m.Edges {
		if e.To.Kind < Declared {
			continue
		} else if messages[e.To] == nil {
			messages[e.To] = map[string]bool{}
		}
		for _, s := range members[e.arrow] {
			messages[e.To][s.exception.Message] = true
		}
	}
	for s, all := range messages {
		for message := range all {
			if len(all) == 1 && !strings.HasPrefix(s.Label, failedCheck) {
				s.Label = message
			}
		}
	}
}

// Rare returns the rare edges, the rarest first.
func (m *Machine) Rare() []*Edge {
	rare := slices.DeleteFunc(slices.Clone(m.Edges), func(e *Edge) bool { return e.Common == nil })
	slices.SortStableFunc(rare, func(a, b *Edge) int { return a.Count*b.Of - b.Count*a.Of })
	return rare
}
