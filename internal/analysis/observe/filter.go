package observe

import (
	"regexp"
	"slices"
)

// KeepStates removes the ordinary states whose label does not match, and reports whether any state
// matches. If none does, the machine is left unchanged.
func (m *Machine) KeepStates(pattern *regexp.Regexp) (matched bool) {
	matches := func(s *State) bool { return s.Kind != Start && pattern.MatchString(s.Label) }
	if !slices.ContainsFunc(m.States, matches) {
		return false
	}
	// An exception is shown with the states that it comes from.
	m.keep(func(e *Edge) bool {
		return e.To.Kind > Ordinary && (matches(e.From) || matches(e.To)) || matches(e.To) && (e.From.Kind == Start || matches(e.From))
	}, matches)
	m.Gaps = slices.DeleteFunc(m.Gaps, func(g Gap) bool { return !matches(g.State) })
	return true
}

// KeepTransitions removes the edges of the transitions whose name does not match, and reports
// whether any does.
func (m *Machine) KeepTransitions(pattern *regexp.Regexp) (matched bool) {
	m.keep(func(e *Edge) bool {
		matches := pattern.MatchString(e.Transition)
		matched = matched || matches
		return matches || e.From.Kind == Start
	}, func(*State) bool { return false })
	m.Gaps = slices.DeleteFunc(m.Gaps, func(g Gap) bool { return !pattern.MatchString(g.Transition) || !slices.Contains(m.States, g.State) })
	return matched
}

// keep removes the edges for which edge is false, and then the states that are left without an
// edge, unless they are wanted.
func (m *Machine) keep(edge func(*Edge) bool, wanted func(*State) bool) {
	before, used := len(m.Edges), map[*State]bool{}
	m.Edges = slices.DeleteFunc(m.Edges, func(e *Edge) bool { return !edge(e) })
	for _, e := range m.Edges {
		used[e.From], used[e.To] = true, true
	}
	m.States = slices.DeleteFunc(m.States, func(s *State) bool { return !used[s] && !wanted(s) })
	m.Hidden += before - len(m.Edges)
}
