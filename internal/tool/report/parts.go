package report

import (
	"fmt"
	"slices"

	"github.com/gombat/gombat/internal/engine/graph"
)

const (
	// manyStates is the most states among which a finding is easy to spot.
	manyStates = 20
	// maxParts is how many findings of a large model get a picture.
	maxParts = 20
	// maxNeighbours is how many states a picture shows before a finding, and how many after.
	maxNeighbours = 4
)

// findings returns the states that there is a warning about, and then those that were
// never reached although a neighbour was.
func (m *model) findings() []*graph.State {
	firstSource := map[string]*graph.State{}
	for _, e := range slices.Backward(m.Graph.Edges) {
		if firstSource[e.Transition.Name] == nil || m.Visits[e.From.ID] > 0 {
			firstSource[e.Transition.Name] = e.From
		}
	}
	var states []*graph.State
	seen := map[*graph.State]bool{nil: true}
	add := func(s *graph.State) {
		if !seen[s] {
			seen[s], states = true, append(states, s)
		}
	}
	for _, w := range m.warnings {
		if w.State != "" {
			add(m.statesByName[w.State])
		} else {
			add(firstSource[w.Transition])
		}
	}
	for _, e := range m.Graph.Edges {
		for _, a := range e.Arrivals {
			if m.Visits[e.From.ID] > 0 && m.Visits[a.To.ID] == 0 && m.Includes(e) {
				add(a.To)
			}
		}
	}
	return states
}

// around returns a picture of a state and its nearest neighbours.
func (m *model) around(centre *graph.State) candidate {
	var before, after []*graph.State
	add := func(list *[]*graph.State, s *graph.State) {
		if len(*list) < maxNeighbours && s != centre && !slices.Contains(before, s) && !slices.Contains(after, s) {
			*list = append(*list, s)
		}
	}
	// Those that were visited come first: they show how near the tests came.
	for _, visited := range []bool{true, false} {
		for _, e := range m.Graph.Edges {
			if m.Visits[e.From.ID] > 0 == visited && slices.ContainsFunc(e.Arrivals, func(a graph.Arrival) bool { return a.To == centre }) {
				add(&before, e.From)
			}
		}
	}
	// Among the outgoing edges, those that were never taken or that have a warning come first.
	for _, notable := range []bool{true, false} {
		for _, w := range outcomeEdges(centre) {
			oneSided := slices.ContainsFunc(m.guardsOf[w.ID], func(g *guard) bool { return !g.fullyCovered() })
			if notable == (oneSided || m.Taken(w.Edge) == 0) {
				add(&after, w.to())
			}
		}
	}
	caption := fmt.Sprintf("Around state %q", centre.Name)
	return graphPlan{model: m, centre: centre, states: slices.Concat(before, []*graph.State{centre}, after)}.linkable(caption, caption)
}
