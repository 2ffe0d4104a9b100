package report

import (
	"slices"
	"strings"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tally"
)

// A model is one model of a run, with what is to be marked in it.
type model struct {
	*tally.Survey
	// ID is that of the model's section, and begins every id within it.
	ID          string
	ownCoverage *coverage.Report
	// counted is false if the run has no coverage, so that nothing is marked as missed.
	counted      bool
	deadEnds     []int64 // by state: how often it was a dead end
	guards       []*guard
	guardsOf     [][]*guard // by edge
	warnings     []coverage.Warning
	statesByName map[string]*graph.State
	// targets has the places that warnings link to, each with the id of the best element that shows it.
	targets map[place]string
	// broken names the checks that failed after a step, by the step's outcome. The zero outcome stands for Setup.
	broken map[outcomeEdge][]string
}

// A guard is a guard or a Require as the page shows it.
type guard struct {
	*tally.Condition
	// Source is the text of its condition, if that is known.
	Source string
	// ID is that of its row. It is empty if the row is not shown.
	ID string
}

// Finding says which of its two results the guard never had.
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

// fullyCovered reports whether the guard has been both true and false.
func (g *guard) fullyCovered() bool { return g.Held != 0 && g.Failed != 0 }

// Class returns the CSS class of the guard's row in its table.
func (g *guard) Class() string {
	switch {
	case g.fullyCovered():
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
			Survey: tally.NewSurvey(counts), ownCoverage: (*coverage.Report)(&alone), counted: r.counted(),
			deadEnds: make([]int64, len(g.States)), guardsOf: make([][]*guard, len(g.Edges)), statesByName: map[string]*graph.State{},
			targets: map[place]string{}, broken: map[outcomeEdge][]string{},
		}
		for _, s := range g.States {
			m.statesByName[s.Name] = s
		}
		for _, d := range counts.DeadEnds {
			m.deadEnds[d.State] = d.Count
		}
		for _, w := range r.Warnings {
			if w.Model == g.Name {
				m.warnings = append(m.warnings, w)
			}
		}
		for _, c := range m.Conditions() {
			c.Pos = r.Roots.PortablePos(c.Pos)
			shown := &guard{Condition: c, Source: r.Conditions.Text(c.Pos, c.Name)}
			m.guards = append(m.guards, shown)
			for _, p := range c.Parts {
				m.guardsOf[p.Edge.ID] = append(m.guardsOf[p.Edge.ID], shown)
			}
		}
		models = append(models, m)
	}
	for _, f := range r.Failures {
		for _, way := range f.Ways() {
			markBroken(models, &Failure{Finding: way})
		}
	}
	return models
}

// markBroken records the step after which an invariant or a monitor failed. The counters do not
// show it, since the step itself had an ordinary outcome.
func markBroken(models []*model, f *Failure) {
	check := string(f.During)
	if !strings.HasPrefix(check, "invariant ") && !strings.HasPrefix(check, "monitor ") {
		return
	}
	m, outcome := locate(models, f.Trace.Steps[f.Trace.LastStep()])
	if root := slices.IndexFunc(models, func(m *model) bool { return m.Root }); f.Trace.LastStep() == 0 && root >= 0 {
		m = models[root]
	}
	if m != nil && !slices.Contains(m.broken[outcome], check) {
		m.broken[outcome] = append(m.broken[outcome], check)
	}
}

// An outcomeEdge is one outcome of an edge. It is drawn as one arrow.
type outcomeEdge struct {
	*graph.Edge
	outcome int
}

func (o outcomeEdge) to() *graph.State { return o.Arrivals[o.outcome].To }

// outcomeEdges returns every outcome of every edge that leaves a state.
func outcomeEdges(s *graph.State) []outcomeEdge {
	var all []outcomeEdge
	for _, e := range s.Edges {
		for i := range e.Arrivals {
			all = append(all, outcomeEdge{e, i})
		}
	}
	return all
}

// ending returns the label of the outcome. It is empty for the only outcome of a plain transition.
func (o outcomeEdge) ending() string {
	switch t := o.Transition; {
	case o.outcome > 0:
		return t.Label(o.outcome)
	case t.Expects != "":
		return "expects " + t.Expects
	case len(t.Outcomes) > 1:
		return "otherwise"
	}
	return ""
}

// steps returns how many steps had this outcome, and how many failed before they had any. The
// latter are counted under the ordinary outcome.
func (m *model) steps(o outcomeEdge) (arrived, failed int64) {
	if o.outcome == 0 {
		failed = m.Slots[o.FailedSlot]
	}
	return m.Slots[o.Arrivals[o.outcome].Slot], failed
}
