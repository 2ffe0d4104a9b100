package coverage

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gombat/gombat/internal/engine/graph"
)

// An Item is one thing to cover. The fields that do not apply to its metric are
// empty.
type Item struct {
	Model string
	// State is the state itself, the one that a transition leaves, or the one
	// between the two steps of a pair.
	State      string
	Transition string
	// Outcome is "if NAME", "caught NAME" or "otherwise"; for Guards, "true" or "false".
	// A pair may also say here which state its first step left.
	Outcome string
	Guard   string
	Next    string // the second transition of a pair
	Fault   string
	Count   int64
	// ByState splits the count of a guard's result or of an outcome by the state
	// that the transition left.
	ByState map[string]int64

	overlap  bool   // the pair's steps overlap
	oneState bool   // the model has only one state, so String omits it
	from     string // the transition's source state, if another transition has the same name and guard
}

// String names the item within its model.
func (i Item) String() string {
	s := strconv.Quote(i.Transition)
	switch {
	case i.Fault != "":
		return fmt.Sprintf("fault %q", i.Fault)
	case i.overlap:
		return fmt.Sprintf("%s with %q", s, i.Next)
	case i.Transition == "":
		return fmt.Sprintf("state %q", i.State)
	case i.Guard != "":
		if i.from != "" {
			s += fmt.Sprintf(" (from %q)", i.from)
		}
		return fmt.Sprintf("guard %q of %s being %s", i.Guard, s, i.Outcome)
	case i.Outcome != "":
		s += " (" + i.Outcome + ")"
	}
	if i.Next != "" {
		s += fmt.Sprintf(" then %q", i.Next)
	}
	if i.State != "" && !i.oneState {
		s += fmt.Sprintf(" in state %q", i.State)
	}
	return s
}

func (s *survey) eachItem(metric Metric, visit func(Item)) {
	if s.Graph.Property && metric != Faults {
		return
	}
	add := func(item Item) {
		item.Model, item.oneState = s.Graph.Name, len(s.Graph.States) == 1
		visit(item)
	}
	switch metric {
	case States:
		for _, state := range s.Graph.States {
			if !s.Excluded[state.ID] {
				add(Item{State: state.Name, Count: s.Visits[state.ID]})
			}
		}
	case Transitions:
		for _, e := range s.Graph.Edges {
			if s.Includes(e) {
				add(Item{State: e.From.Name, Transition: e.Transition.Name, Count: s.Taken(e)})
			}
		}
	case Outcomes:
		s.outcomeItems(add)
	case Pairs:
		s.pairItems(add)
	case Guards:
		s.guardItems(add)
	case Faults:
		s.faultItems(add)
	case OverlappingPairs:
		s.overlapItems(add)
	}
}

func (s *survey) guardItems(add func(Item)) {
	conditions, sameName := s.Conditions(), map[[2]string]int{}
	for _, c := range conditions {
		sameName[[2]string{c.Transition.Name, c.Name}]++
	}
	for _, c := range conditions {
		held := Item{Transition: c.Transition.Name, Guard: c.Name, Outcome: "true", Count: c.Held, ByState: map[string]int64{}}
		if sameName[[2]string{c.Transition.Name, c.Name}] > 1 {
			held.from = c.Parts[0].Edge.From.Name
		}
		failed := held
		failed.Outcome, failed.Count, failed.ByState = "false", c.Failed, map[string]int64{}
		for _, p := range c.Parts {
			held.ByState[p.Edge.From.Name], failed.ByState[p.Edge.From.Name] = p.Held, p.Failed
		}
		add(held)
		add(failed)
	}
}

func (s *survey) outcomeItems(add func(Item)) {
	for _, t := range s.Graph.Transitions {
		if len(t.Outcomes) == 1 || len(s.Edges[t.ID]) == 0 {
			continue
		}
		for i := range t.Outcomes {
			byState := map[string]int64{}
			for _, e := range s.Edges[t.ID] {
				byState[e.From.Name] = s.Slots[e.Arrivals[i].Slot]
			}
			add(Item{Transition: t.Name, Outcome: outcomeName(t, i), Count: sum(byState), ByState: byState})
		}
	}
}

func (s *survey) pairItems(add func(Item)) {
	for _, e := range s.Graph.Edges {
		if !s.Graph.CountsPairs || !s.Includes(e) {
			continue
		}
		for i, a := range e.Arrivals {
			outcome := pairOutcome(e, i)
			for _, next := range a.To.Edges {
				if s.Includes(next) {
					add(Item{
						State: a.To.Name, Transition: e.Transition.Name, Outcome: outcome,
						Next: next.Transition.Name, Count: s.Slots[a.Row+next.Column],
					})
				}
			}
		}
	}
}

// pairOutcome describes the first step of a pair by its source state and its outcome, where the
// transition's name alone would be ambiguous.
func pairOutcome(e *graph.Edge, outcome int) string {
	var parts []string
	if len(e.Transition.From) > 1 && e.Arrivals[outcome].To != e.From {
		parts = append(parts, fmt.Sprintf("from %q", e.From.Name))
	}
	if len(e.Arrivals) > 1 {
		parts = append(parts, outcomeName(e.Transition, outcome))
	}
	return strings.Join(parts, ", ")
}

func outcomeName(t *graph.Transition, outcome int) string {
	if outcome == 0 {
		return "otherwise"
	}
	return t.Label(outcome)
}

func sum(byState map[string]int64) int64 {
	var total int64
	for _, n := range byState {
		total += n
	}
	return total
}
