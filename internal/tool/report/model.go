package report

import (
	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tally"
)

// A model is one model of a run, with what is to be marked in it.
type model struct {
	*tally.Survey
	alone *coverage.Report
	// counted is false if the run has no coverage, so that nothing is marked as missed.
	counted  bool
	stuck    []int64 // by state: how often it was a dead end
	guards   []*guard
	guardsOf [][]*guard // by edge
	warnings []coverage.Warning
	named    map[string]*graph.State
}

// A guard is a guard or a Require as the page shows it.
type guard struct{ *tally.Condition }

// Finding says how the guard is one-sided, if it is.
func (g *guard) Finding() string {
	switch {
	case g.Held == 0 && g.Failed == 0:
		return "never evaluated"
	case g.Failed == 0:
		return "always true"
	case g.Held == 0:
		return "always false"
	}
	return ""
}

// Class is that of the guard's row in its table.
func (g *guard) Class() string {
	switch {
	case g.Finding() == "":
		return ""
	case g.Held+g.Failed == 0:
		return "bad"
	}
	return "warn"
}

func modelsOf(r *Run) []*model {
	var models []*model
	for _, counts := range r.Counts.Models() {
		var alone tally.Counts
		alone.Add(counts)
		g := counts.Graph
		m := &model{
			Survey: tally.NewSurvey(counts), alone: (*coverage.Report)(&alone), counted: r.counted(),
			stuck: make([]int64, len(g.States)), guardsOf: make([][]*guard, len(g.Edges)), named: map[string]*graph.State{},
		}
		for _, s := range g.States {
			m.named[s.Name] = s
		}
		for _, d := range counts.DeadEnds {
			m.stuck[d.State] = d.Count
		}
		for _, w := range r.Warnings {
			if w.Model == g.Name {
				m.warnings = append(m.warnings, w)
			}
		}
		for _, c := range m.Conditions() {
			c.Pos = r.Roots.Pos(c.Pos)
			m.guards = append(m.guards, &guard{c})
			for _, p := range c.Parts {
				m.guardsOf[p.Edge.ID] = append(m.guardsOf[p.Edge.ID], &guard{c})
			}
		}
		models = append(models, m)
	}
	return models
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
