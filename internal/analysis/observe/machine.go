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
	// Concrete counts the concrete states that map to this state. Unexplored says that some of them
	// have enabled transitions, but that none of those was explored.
	Concrete   int
	Unexplored bool

	number int
	// distance is the number of edges on the shortest path from the start to this state. No witness
	// of an edge that leaves the state can have fewer steps.
	distance int
}

// An Edge groups the concrete steps that have the same transition and the same abstract states.
type Edge struct {
	From, To   *State
	Transition string
	// Count is the number of different concrete steps in the edge. Total is the number in all edges
	// that have the same From and Transition.
	Count, Total int
	// An error or a panic is a result with no name.
	Arguments, Results []*Field
	// Common is, for a rare edge, the edge that the transition mostly takes.
	Common *Edge
	// Witness is a test whose last step goes along the edge.
	Witness *trace.Trace

	key edgeKey
}

// An edge is rare if another with the same From and Transition has rarityFactor times its steps.
const rarityFactor = 5

// Machine returns the machine of some variables or, for none, the exception machine.
func (x *Explorer) Machine(variables ...Variable) *Machine {
	a := &abstraction{Explorer: x, variables: variables}
	for _, v := range variables {
		a.titles = append(a.titles, x.Title(v))
	}
	m := &Machine{Variables: a.titles, abstraction: a}
	// In this order, the first step of an edge is its witness, and near states come first.
	steps := slices.SortedStableFunc(slices.Values(x.steps), func(a, b *step) int { return len(a.path) - len(b.path) })
	states, members := map[abstractState]*State{}, map[edgeKey][]*step{}
	stateAt := func(p abstractState) *State {
		if states[p] == nil {
			states[p] = &State{Label: p.label, Kind: p.kind, number: len(m.States)}
			m.States = append(m.States, states[p])
		}
		return states[p]
	}
	for _, s := range steps {
		for _, key := range a.edgesOf(s.view()) {
			members[key] = append(members[key], s)
			if len(members[key]) == 1 {
				m.Edges = append(m.Edges, &Edge{From: stateAt(key.from), To: stateAt(key.to), Transition: key.transition, key: key})
			}
		}
	}
	for _, e := range m.Edges {
		x.summarise(e, members[e.key])
	}
	slices.SortStableFunc(m.Edges, func(a, b *Edge) int {
		return cmp.Or(a.From.number-b.From.number, strings.Compare(a.Transition, b.Transition), b.Count-a.Count)
	})
	m.markRareEdges()
	m.computeDistances()
	m.nameExceptions(members)
	m.findGaps(states)
	return m
}

func (s *step) view() stepView {
	st := stepView{step: s.last(), exception: s.exception}
	if s.from != nil {
		st.before = s.from.Snapshot
	}
	if s.to != nil {
		st.after = s.to.Snapshot
	}
	return st
}

func (x *Explorer) witnessOf(path []*trace.Step, last *Exception) *trace.Trace {
	t := &trace.Trace{Model: x.Models[0].Graph.Name, Steps: path}
	if last != nil {
		t.Failure = last.Failure
	}
	return t
}

// markRareEdges sets Total and Common. It needs the edges grouped by state and transition, with the
// commonest of each group first. Failing edges are reported anyway, so they count as neither rare
// nor common.
func (m *Machine) markRareEdges() {
	for rest := m.Edges; len(rest) > 0; {
		var common *Edge
		n, total, passing := 0, 0, 0
		for ; n < len(rest) && rest[n].From == rest[0].From && rest[n].Transition == rest[0].Transition; n++ {
			total += rest[n].Count
			if rest[n].To.Kind != Failing {
				common, passing = cmp.Or(common, rest[n]), passing+rest[n].Count
			}
		}
		for _, e := range rest[:n] {
			// If no edge has more than half of the passing steps, none counts as rare.
			e.Total = total
			if e.From.Kind != Start && e.To.Kind != Failing && e.Count*rarityFactor <= common.Count && 2*common.Count > passing {
				e.Common = common
			}
		}
		rest = rest[n:]
	}
}

// nameExceptions labels an exception's state with its message, if all its steps have the same one.
// A failed check keeps its class, which says where the check is.
func (m *Machine) nameExceptions(members map[edgeKey][]*step) {
	messages := map[*State]map[string]bool{}
	for _, e := range m.Edges {
		if e.To.Kind < Declared {
			continue
		} else if messages[e.To] == nil {
			messages[e.To] = map[string]bool{}
		}
		for _, s := range members[e.key] {
			if !s.exception.isFailedCheck() {
				messages[e.To][s.exception.Message] = true
			}
		}
	}
	for s, all := range messages {
		for message := range all {
			if len(all) == 1 {
				s.Label = message
			}
		}
	}
}

// Rare returns the rare edges, the rarest first.
func (m *Machine) Rare() []*Edge {
	rare := slices.DeleteFunc(slices.Clone(m.Edges), func(e *Edge) bool { return e.Common == nil })
	slices.SortStableFunc(rare, func(a, b *Edge) int { return a.Count*b.Total - b.Count*a.Total })
	return rare
}
