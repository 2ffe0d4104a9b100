package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/runner"
)

// maxRows is the most rows of a table about a model.
const maxRows = 500

// A table is the rows that are shown, and the number of those that are not.
type table[R any] struct {
	Rows []R
	More int
}

// Len returns the number of all rows.
func (t table[R]) Len() int { return len(t.Rows) + t.More }

// tableOf keeps the rows in order if all fit. Otherwise it keeps those for which notable is highest.
func tableOf[R any](rows []R, notable func(R) int) table[R] {
	if len(rows) <= maxRows {
		return table[R]{Rows: rows}
	}
	rows = slices.SortedStableFunc(slices.Values(rows), func(a, b R) int { return notable(b) - notable(a) })
	return table[R]{rows[:maxRows], len(rows) - maxRows}
}

// rowPriority ranks rows by their CSS class. Warnings come before what was never covered, since
// that may be most of a large model.
var rowPriority = map[string]int{"warn": 2, "bad": 1}

// A modelSection is the part of the page about one model of a run.
type modelSection struct {
	*model
	Shares []share
	Whole  picture
	// Parts show the first findings of a large model.
	Parts         []picture
	findingStates []*graph.State

	Guards      table[*guard]
	States      table[row]
	Transitions table[row]
	// Faults and Overlaps are those of the whole run, and stand with its root model.
	Faults, Overlaps table[coverage.Item]
}

// A share is how much of a metric is covered.
type share struct {
	Name         string
	Covered, All int64
}

// A row describes a state, or one outcome of an edge.
type row struct {
	State, Transition, Ending, To string
	Count                         int64
	Finding                       string
	Class                         string
	// ID is empty unless a warning may link to the row.
	ID    string
	place place
}

// Findings returns the number of places that Parts could show.
func (m *modelSection) Findings() int { return len(m.findingStates) }

// HasFailedSteps reports whether the graph marks a step that failed before it had an outcome.
func (m *modelSection) HasFailedSteps() bool {
	return slices.ContainsFunc(m.Graph.Edges, func(e *graph.Edge) bool { return m.Slots[e.FailedSlot] > 0 })
}

// HasBrokenChecks reports whether the graph marks a step after which a check failed.
func (m *modelSection) HasBrokenChecks() bool { return len(m.broken) > 0 }

func newModelSection(m *model) *modelSection {
	s := &modelSection{model: m}
	for _, metric := range runner.Metrics() {
		sh := share{Name: metricName(metric)}
		if metric == coverage.Pairs { // there may be too many to list
			sh.Covered, sh.All = m.CountPairs()
		} else {
			for _, item := range m.ownCoverage.Items(metric) {
				sh.Covered, sh.All = sh.Covered+min(item.Count, 1), sh.All+1
			}
		}
		s.Shares = append(s.Shares, sh)
	}
	uncovered := func(item coverage.Item) int { return -int(min(item.Count, 1)) }
	s.Faults, s.Overlaps = tableOf(m.ownCoverage.Items(coverage.Faults), uncovered), tableOf(m.ownCoverage.Items(coverage.OverlappingPairs), uncovered)
	var states, transitions []row
	for _, state := range m.Graph.States {
		states = append(states, m.stateRow(state))
		for _, w := range outcomeEdges(state) {
			transitions = append(transitions, m.outcomeRow(w))
		}
	}
	notable := func(r row) int {
		if r.ID != "" {
			return rowPriority["warn"] + 1
		}
		return rowPriority[r.Class]
	}
	s.Guards = tableOf(m.guards, func(g *guard) int { return rowPriority[g.Class()] })
	for i, g := range s.Guards.Rows {
		g.ID = fmt.Sprintf("%s-guard-%d", m.ID, i+1)
	}
	s.States, s.Transitions = tableOf(states, notable), tableOf(transitions, notable)
	// A row is the target until a picture shows its place.
	for _, r := range slices.Concat(s.States.Rows, s.Transitions.Rows) {
		if r.ID != "" {
			m.targets[r.place] = r.ID
		}
	}
	return s
}

func metricName(metric coverage.Metric) string {
	if metric == coverage.Guards {
		return "guard results"
	}
	return string(metric)
}

func (m *model) stateRow(s *graph.State) row {
	r := row{State: s.Name, Count: m.Visits[s.ID], place: place{state: s}}
	r.ID = m.idOf(r.place, "row")
	switch {
	case m.Excluded[s.ID]:
		r.Finding = "left out"
	case m.deadEnds[s.ID] > 0:
		r.Finding, r.Class = fmt.Sprintf("dead end (%d)", m.deadEnds[s.ID]), "warn"
	case r.Count == 0:
		r.Finding, r.Class = "never reached", "bad"
	}
	return r
}

func (m *model) outcomeRow(o outcomeEdge) row {
	arrived, failed := m.steps(o)
	r := row{State: o.From.Name, Transition: o.Transition.Name, Ending: o.ending(), To: o.to().Name, Count: arrived + failed}
	if o.outcome == 0 {
		r.place = place{o.From, o.Edge}
		r.ID = m.idOf(r.place, "row")
	}
	switch {
	case !m.Includes(o.Edge):
		r.Finding = "disabled"
	case failed > 0:
		r.Finding, r.Class = fmt.Sprintf("failed (%d)", failed), "warn"
	case m.broken[o] != nil:
		r.Finding, r.Class = "broke "+strings.Join(m.broken[o], ", "), "warn"
	case r.Count == 0:
		r.Finding, r.Class = "never taken", "bad"
	}
	return r
}
