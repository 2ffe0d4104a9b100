package report

import (
	"slices"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/internal/graph"
	"github.com/gombat/gombat/internal/source"
	"github.com/gombat/gombat/internal/tally"
)

// A model is one model of a run, with what is to be marked in it.
type model struct {
	*tally.Model
	alone *coverage.Report
	// counted is false if the run has no coverage, so that nothing is marked as missed.
	counted  bool
	visits   []int64
	leftOut  []bool  // by state: only what is disabled leads there
	stuck    []int64 // by state: how often it was a dead end
	guards   []*guard
	guardsOf [][]*guard // by edge
	warnings []coverage.Warning
	named    map[string]*graph.State
}

// A guard is a guard or a Require, summed over the states of its transition.
type guard struct {
	Transition, Name string
	Pos              source.Pos
	Require          bool
	True, False      int64
}

// Finding says how the guard is one-sided, if it is.
func (g *guard) Finding() string {
	switch {
	case g.True == 0 && g.False == 0:
		return "never evaluated"
	case g.False == 0:
		return "always true"
	case g.True == 0:
		return "always false"
	}
	return ""
}

// Class is that of the guard's row in its table.
func (g *guard) Class() string {
	switch {
	case g.Finding() == "":
		return ""
	case g.True+g.False == 0:
		return "bad"
	}
	return "warn"
}

func modelsOf(r *Run) []*model {
	var models []*model
	for _, counts := range r.Counts.Models() {
		var alone tally.Counts
		alone.Add(counts)
		states := counts.Graph.States
		m := &model{
			Model: counts, alone: (*coverage.Report)(&alone), counted: r.counted(), visits: counts.Visits(),
			leftOut: slices.Repeat([]bool{true}, len(states)), stuck: make([]int64, len(states)), named: map[string]*graph.State{},
		}
		for _, s := range states {
			m.named[s.Name] = s
		}
		for _, item := range m.alone.Items(coverage.States) {
			m.leftOut[m.named[item.State].ID] = false
		}
		for _, d := range counts.DeadEnds {
			m.stuck[d.State] = d.Count
		}
		for _, w := range r.Warnings {
			if w.Model == counts.Graph.Name {
				m.warnings = append(m.warnings, w)
			}
		}
		m.sumGuards()
		models = append(models, m)
	}
	return models
}

// off reports whether an edge is no part of what is to be covered.
func (m *model) off(e *graph.Edge) bool {
	return e.Transition.Off || m.IsDisabled(e.Transition) || m.leftOut[e.From.ID]
}

// sumGuards adds up as the warnings do: transitions that one line declares under one
// name, as a loop over states does, count as one.
func (m *model) sumGuards() {
	type key struct {
		transition, name string
		declared         source.Pos
		index            int // -1 for a Require
	}
	sums := map[key]*guard{}
	m.guardsOf = make([][]*guard, len(m.Graph.Edges))
	add := func(e *graph.Edge, index int, name string, pos source.Pos, held, failed int64) {
		k := key{e.Transition.Name, name, e.Transition.Pos, index}
		if sums[k] == nil {
			sums[k] = &guard{Transition: k.transition, Name: name, Pos: pos, Require: index < 0}
			m.guards = append(m.guards, sums[k])
		}
		g := sums[k]
		g.True, g.False = g.True+held, g.False+failed
		m.guardsOf[e.ID] = append(m.guardsOf[e.ID], g)
	}
	requires := m.Requires // in the order of their edges
	for _, e := range m.Graph.Edges {
		for i, g := range e.Transition.Guards {
			if held, failed := m.Guard(e, i); !m.off(e) {
				add(e, i, g.Name, g.Pos, held, failed)
			}
		}
		for ; len(requires) > 0 && requires[0].Edge == e.ID; requires = requires[1:] {
			add(e, -1, requires[0].Name, requires[0].Pos, requires[0].True, requires[0].False)
		}
	}
}

// A way is one outcome of an edge: an arrow in a picture.
type way struct {
	*graph.Edge
	outcome int
}

func (w way) to() *graph.State { return w.Arrivals[w.outcome].To }

// ways returns those that leave a state.
func ways(s *graph.State) []way {
	var all []way
	for _, e := range s.Edges {
		for i := range e.Arrivals {
			all = append(all, way{e, i})
		}
	}
	return all
}

// ending names a way's outcome. It is empty for the only one of a plain transition.
func (w way) ending() string {
	switch t := w.Transition; {
	case w.outcome > 0:
		return t.Label(w.outcome)
	case t.Expects != "":
		return "expects " + t.Expects
	case len(t.Outcomes) > 1:
		return "otherwise"
	}
	return ""
}

// steps returns how many went along a way, and how many failed before they had an
// outcome. Those are laid to the ordinary one.
func (m *model) steps(w way) (arrived, failed int64) {
	if w.outcome == 0 {
		failed = m.Slots[w.FailedSlot]
	}
	return m.Slots[w.Arrivals[w.outcome].Slot], failed
}
