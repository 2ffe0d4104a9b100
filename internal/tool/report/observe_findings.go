package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/analysis/observe"
	"github.com/gombat/gombat/internal/base/text"
)

// maxListed is how many transitions or states a finding names.
const maxListed = 6

// A stepFailure is one way in which steps fail. Every machine has edges for it.
type stepFailure struct {
	Message string
	// Shortest is the edge with the shortest witness.
	Shortest *observe.Edge
	// OnlyFrom names the states that it was seen in, for each machine in which that is not all of them.
	OnlyFrom []string
	calls    []string
}

// Calls names the transitions that fail, with the choices that are always the same.
func (f *stepFailure) Calls() string { return text.List(f.calls, maxListed) }

// StepFailures returns each distinct failure once. The exception machine, which comes first, has
// them all, unless a filter has removed some of its edges.
func (o *Observation) StepFailures() (failures []*stepFailure) {
	byMessage, owner := map[string]*stepFailure{}, map[*stepFailure]*Abstraction{}
	for _, a := range o.Machines {
		from := map[*stepFailure][]*observe.State{}
		for _, e := range a.Failures() {
			f := byMessage[e.To.Label]
			if f == nil && a.Variables != nil && o.Machines[0].Hidden == 0 {
				continue // this machine has only some of a failure's steps, and so gave it another label
			} else if f == nil {
				f = &stepFailure{Message: e.To.Label, Shortest: e}
				byMessage[f.Message], owner[f], failures = f, a, append(failures, f)
			}
			if e.Witness.Len() < f.Shortest.Witness.Len() {
				f.Shortest = e
			}
			if owner[f] == a && !slices.Contains(f.calls, e.Call()) {
				f.calls = append(f.calls, e.Call())
			}
			if e.From.Kind == observe.Ordinary && !slices.Contains(from[f], e.From) {
				from[f] = append(from[f], e.From)
			}
		}
		for f, states := range from {
			if len(states) < len(a.ordinaryStates()) {
				f.OnlyFrom = append(f.OnlyFrom, text.List(states, maxListed))
			}
		}
	}
	return failures
}

func (a *Abstraction) ordinaryStates() []*observe.State {
	return slices.DeleteFunc(slices.Clone(a.States), func(s *observe.State) bool { return s.Kind != observe.Ordinary })
}

// validityName matches the names that a check of validity tends to have. The machine alone cannot
// tell such a check from, say, isEmpty, which also starts as true and becomes false.
var validityName = regexp.MustCompile(`(OK|Ok)$|(?i:\bok$|_ok$|valid|invariant|consistent|well.?formed|healthy|balanced|sorted)`)

// departures returns hints about the edges that lead from true to false, if the variable is a check
// of validity. For any other variable that has two values, it returns each edge that is the only
// way to its value.
func (a *Abstraction) departures() (hints []Hint) {
	if len(a.Variables) != 1 {
		return nil
	}
	if validityName.MatchString(a.Variables[0]) {
		for _, e := range a.Edges {
			held := e.From.Kind == observe.Start || strings.HasSuffix(e.From.Label, " = true")
			if held && e.To.Kind == observe.Ordinary && strings.HasSuffix(e.To.Label, " = false") {
				hints = append(hints, Hint{breaks, e.String(), e})
			}
		}
	}
	if hints != nil || len(a.ordinaryStates()) != 2 || a.Hidden > 0 {
		return hints
	}
	for _, state := range a.ordinaryStates() {
		entering := slices.DeleteFunc(slices.Clone(a.Edges), func(e *observe.Edge) bool { return e.To != state || e.From == state })
		if len(entering) == 1 && entering[0].From.Kind != observe.Start {
			hints = append(hints, Hint{only, fmt.Sprintf("%v; no other edge leads there", entering[0]), entering[0]})
		}
	}
	return hints
}

// BrokenBy names the transitions that make the machine's check of validity false, or is "".
func (a *Abstraction) BrokenBy() string {
	var calls []string
	for _, h := range a.departures() {
		if h.Kind == breaks {
			calls = append(calls, h.Edge.Call())
		}
	}
	if calls == nil {
		return ""
	}
	return text.List(calls, maxListed)
}

// HasFindings reports whether some step fails its test, or breaks a check of validity.
func (o *Observation) HasFindings() bool {
	return slices.ContainsFunc(o.Machines, func(a *Abstraction) bool { return len(a.Failures()) > 0 || a.BrokenBy() != "" })
}
