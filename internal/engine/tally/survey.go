package tally

import (
	"cmp"
	"encoding/binary"

	"github.com/gombat/gombat/internal/engine/graph"
)

// A Survey is one model's counts, with the sums and indexes that reports need.
type Survey struct {
	*Model
	Visits    []int64 // by state: how often an instance started or arrived there
	Connected []bool  // by state: a path leads there from the initial state, perhaps over disabled edges
	Excluded  []bool  // by state: every such path has a disabled edge
	// Transitions that are declared on one line under one name, as in a loop over states, are
	// treated as one. First maps each to the first of them, whose entry in Edges has the edges of all.
	First   []*graph.Transition // by transition
	Edges   [][]*graph.Edge     // by transition: the edges for which Includes is true
	Entries [][]Entry           // by state: the outcomes that lead there from other states
}

// An Entry is an outcome of an edge.
type Entry struct {
	Edge    *graph.Edge
	Outcome int
}

// NewSurvey computes the survey of a model's counts.
func NewSurvey(m *Model) *Survey {
	g := m.Graph
	s := &Survey{
		Model: m, Visits: m.visits(), Excluded: make([]bool, len(g.States)),
		Edges: make([][]*graph.Edge, len(g.Transitions)), Entries: make([][]Entry, len(g.States)),
	}
	s.Connected = s.reach(g.States[0], func(*graph.Edge) bool { return true })
	for id, open := range s.reach(g.States[0], func(e *graph.Edge) bool { return !s.off(e) }) {
		s.Excluded[id] = s.Connected[id] && !open
	}
	firsts := make(map[string]*graph.Transition, len(g.Transitions))
	for _, t := range g.Transitions {
		key := declaration(t)
		firsts[key] = cmp.Or(firsts[key], t)
		s.First = append(s.First, firsts[key])
	}
	for _, e := range g.Edges {
		if !s.Includes(e) {
			continue
		}
		id := s.First[e.Transition.ID].ID
		s.Edges[id] = append(s.Edges[id], e)
		for i, a := range e.Arrivals {
			if a.To != e.From {
				s.Entries[a.To.ID] = append(s.Entries[a.To.ID], Entry{e, i})
			}
		}
	}
	return s
}

// declaration returns a key that is equal for transitions which differ only in their states.
func declaration(t *graph.Transition) string {
	key := make([]byte, 0, 256)
	add := func(parts ...string) {
		for _, part := range parts {
			key = append(binary.AppendUvarint(key, uint64(len(part))), part...)
		}
	}
	add(t.Name, string(t.Pos))
	for _, g := range t.Guards {
		add(g.Name, string(g.Pos))
	}
	for i := range t.Outcomes {
		add(t.Label(i))
	}
	return string(key)
}

func (s *Survey) off(e *graph.Edge) bool { return e.Transition.Off || s.IsDisabled(e.Transition) }

// Includes reports whether an edge is part of what is to be covered.
func (s *Survey) Includes(e *graph.Edge) bool { return !s.off(e) && !s.Excluded[e.From.ID] }

// Launched reports whether the model had an instance.
func (s *Survey) Launched() bool { return s.Slots[graph.LaunchSlot] > 0 }

// CountPairs returns how many pairs have occurred, and how many there are to cover. It is far
// cheaper than listing them. Both are 0 for a model whose pairs are not counted.
func (s *Survey) CountPairs() (covered, all int64) {
	for _, e := range s.Graph.Edges {
		if !s.Graph.CountsPairs || !s.Includes(e) {
			continue
		}
		for _, a := range e.Arrivals {
			for _, next := range a.To.Edges {
				if s.Includes(next) {
					covered, all = covered+min(s.Slots[a.Row+next.Column], 1), all+1
				}
			}
		}
	}
	return covered, all
}

// Evaluations returns how often a state's guards were evaluated, and how often
// more than one transition was then enabled.
func (s *Survey) Evaluations(state *graph.State) (all, overlapping int64) {
	overlapping = s.Slots[state.OverlapSlot+1]
	return s.Slots[state.OverlapSlot] + overlapping, overlapping
}

// reach reports, for each state, whether it can be reached from start over passable edges.
func (s *Survey) reach(start *graph.State, passable func(*graph.Edge) bool) []bool {
	reached := make([]bool, len(s.Graph.States))
	MarkReachable(start, reached, passable)
	return reached
}

// MarkReachable marks start and every state that can be reached from it over passable edges
// without crossing a state that is already marked. It returns the states that it marked.
func MarkReachable(start *graph.State, marked []bool, passable func(*graph.Edge) bool) []*graph.State {
	marked[start.ID] = true
	found := []*graph.State{start}
	for i := 0; i < len(found); i++ {
		for _, e := range found[i].Edges {
			for _, a := range e.Arrivals {
				if !marked[a.To.ID] && passable(e) {
					marked[a.To.ID], found = true, append(found, a.To)
				}
			}
		}
	}
	return found
}

func (m *Model) visits() []int64 {
	visits := make([]int64, len(m.Graph.States))
	visits[0] = m.Slots[graph.LaunchSlot]
	for _, e := range m.Graph.Edges {
		for _, a := range e.Arrivals {
			visits[a.To.ID] += m.Slots[a.Slot]
		}
	}
	return visits
}
