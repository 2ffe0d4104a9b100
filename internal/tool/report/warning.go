package report

import (
	"fmt"
	"slices"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/internal/engine/graph"
)

// maxPlaces is how many states a warning names.
const maxPlaces = 8

// A place is a state, or one of the edges that leave it.
type place struct {
	state *graph.State
	edge  *graph.Edge // nil for the state itself
}

// A warning is a coverage.Warning, with the parts of the page that it is about.
type warning struct {
	coverage.Warning
	// In is the model, and Condition the guard or Require. Each is nil if the page does not show it.
	In        *model
	Condition *guard
	places    table[place]
}

// locate finds what the warning is about, and asks its model for targets to link to.
func (w *warning) locate(models []*model) {
	// Several models may have one name, so the first in which the rest is found is taken.
	for _, m := range models {
		if m.Graph.Name != w.Model {
			continue
		}
		condition, places := w.findIn(m)
		if w.In == nil || w.Condition == nil && condition != nil || w.places.Len() == 0 && places != nil {
			w.In, w.Condition, w.places = m, condition, firstOf(places, maxPlaces)
		}
	}
	for _, p := range w.places.Rows {
		w.In.targets[p] = ""
	}
}

func (w *warning) findIn(m *model) (*guard, []place) {
	var places []place
	if i := slices.IndexFunc(m.guards, func(g *guard) bool {
		return g.Name == w.Guard && g.Transition.Name == w.Transition && string(g.Pos) == w.Pos
	}); i >= 0 {
		for _, part := range m.guards[i].Parts {
			places = append(places, place{part.Edge.From, part.Edge})
		}
		return m.guards[i], places
	}
	if state := m.statesByName[w.State]; state != nil {
		// The transition of these two kinds leads to the state, and need not leave it.
		if w.Kind == coverage.MisspelledState || w.Kind == coverage.Unreachable {
			return nil, []place{{state: state}}
		}
		return nil, []place{{state, state.Edge(w.Transition)}}
	}
	for _, e := range m.Graph.Edges {
		if e.Transition.Name == w.Transition {
			places = append(places, place{e.From, e})
		}
	}
	return nil, places
}

// idOf returns the id for a place within a table or picture, or "" if no warning links to the place.
func (m *model) idOf(p place, within string) string {
	if _, linked := m.targets[p]; !linked {
		return ""
	}
	if p.edge != nil {
		return fmt.Sprintf("%s-%s-edge-%d", m.ID, within, p.edge.ID)
	}
	return fmt.Sprintf("%s-%s-state-%d", m.ID, within, p.state.ID)
}

// A placeLink leads from a warning to a place.
type placeLink struct {
	// State is empty in a model that has no named states, and ID if the page does not show the place.
	State, ID string
	IsEdge    bool
}

// Links returns a link for each place. The pictures must have been drawn.
func (w *warning) Links() table[placeLink] {
	links := table[placeLink]{More: w.places.More}
	for _, p := range w.places.Rows {
		link := placeLink{ID: w.In.targets[p], IsEdge: p.edge != nil}
		if p.state.Name != graph.SoleState {
			link.State = p.state.Name
		}
		links.Rows = append(links.Rows, link)
	}
	return links
}
