package coverage

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/gombat/gombat/internal/graph"
	"github.com/gombat/gombat/internal/source"
	"github.com/gombat/gombat/internal/tally"
)

// A survey is one model's counts, arranged for asking questions.
type survey struct {
	*tally.Model
	visits    []int64
	connected []bool // by state: some path leads there, if disabled edges count
	excluded  []bool // by state: only disabled edges lead there
	// Transitions that one line declares under one name, as a loop over states does,
	// are judged as one: the first stands for them, and edges has all their edges.
	first   []*graph.Transition // by transition
	edges   [][]*graph.Edge     // by transition: those that count
	entries [][]entry           // by state: the ways in from other states
}

// An entry is an outcome of an edge.
type entry struct {
	edge    *graph.Edge
	outcome int
}

func newSurvey(m *tally.Model) *survey {
	g := m.Graph
	s := &survey{
		Model: m, visits: m.Visits(), excluded: make([]bool, len(g.States)),
		edges: make([][]*graph.Edge, len(g.Transitions)), entries: make([][]entry, len(g.States)),
	}
	s.connected = s.reach(g.States[0], func(*graph.Edge) bool { return true })
	for id, open := range s.reach(g.States[0], func(e *graph.Edge) bool { return !s.off(e) }) {
		s.excluded[id] = s.connected[id] && !open
	}
	firsts := make(map[string]*graph.Transition, len(g.Transitions))
	for _, t := range g.Transitions {
		key := declaration(t)
		firsts[key] = cmp.Or(firsts[key], t)
		s.first = append(s.first, firsts[key])
	}
	for _, e := range g.Edges {
		if !s.counts(e) {
			continue
		}
		id := s.first[e.Transition.ID].ID
		s.edges[id] = append(s.edges[id], e)
		for i, a := range e.Arrivals {
			if a.To != e.From {
				s.entries[a.To.ID] = append(s.entries[a.To.ID], entry{e, i})
			}
		}
	}
	return s
}

// declaration is equal for transitions that differ only in their states.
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

func (s *survey) off(e *graph.Edge) bool { return e.Transition.Off || s.IsDisabled(e.Transition) }

// counts reports whether an edge is part of what is to be covered.
func (s *survey) counts(e *graph.Edge) bool { return !s.off(e) && !s.excluded[e.From.ID] }

func (s *survey) launched() bool { return s.Slots[graph.LaunchSlot] > 0 }

// evaluations returns how often a state's guards were evaluated, and how often
// more than one transition was then enabled.
func (s *survey) evaluations(state *graph.State) (all, overlapping int64) {
	overlapping = s.Slots[state.OverlapSlot+1]
	return s.Slots[state.OverlapSlot] + overlapping, overlapping
}

// reach returns, by state, whether some passable edges lead there from a start.
func (s *survey) reach(start *graph.State, passable func(*graph.Edge) bool) []bool {
	reached := make([]bool, len(s.Graph.States))
	spread(start, reached, passable)
	return reached
}

// spread marks the start and what can be reached from it through unmarked states,
// and returns the states that it marked.
func spread(start *graph.State, marked []bool, passable func(*graph.Edge) bool) []*graph.State {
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

// A condition is a guard or a Require of a transition, summed over its states.
type condition struct {
	transition   *graph.Transition
	name         string
	pos          source.Pos
	index        int // among the guards; their number, for a Require
	held, failed int64
	byState      map[bool]map[string]int64
}

func (c *condition) isRequire() bool { return c.index == len(c.transition.Guards) }

func (c *condition) count(e *graph.Edge, held, failed int64) {
	if c.byState == nil {
		c.byState = map[bool]map[string]int64{true: {}, false: {}}
	}
	c.held, c.failed = c.held+held, c.failed+failed
	c.byState[true][e.From.Name], c.byState[false][e.From.Name] = held, failed
}

// conditions returns the conditions by transition, each one's guards first.
func (s *survey) conditions() []*condition {
	var all []*condition
	for _, t := range s.Graph.Transitions {
		for i, g := range t.Guards {
			c := &condition{transition: t, name: g.Name, pos: g.Pos, index: i}
			for _, e := range s.edges[t.ID] {
				held, failed := s.Guard(e, i)
				c.count(e, held, failed)
			}
			if c.byState != nil {
				all = append(all, c)
			}
		}
	}
	type key struct {
		transition *graph.Transition
		name       string
	}
	requires := map[key]*condition{}
	for _, r := range s.Requires {
		e := s.Graph.Edges[r.Edge]
		k := key{s.first[e.Transition.ID], r.Name}
		if requires[k] == nil {
			requires[k] = &condition{transition: k.transition, name: r.Name, pos: r.Pos, index: len(e.Transition.Guards)}
			all = append(all, requires[k])
		}
		requires[k].count(e, r.True, r.False)
	}
	slices.SortStableFunc(all, func(a, b *condition) int { return cmp.Or(a.transition.ID-b.transition.ID, a.index-b.index) })
	return all
}
