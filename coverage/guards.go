package coverage

import (
	"fmt"
	"slices"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tally"
)

// fewSamples is the number of evaluations below which a guard may well have had only one result by chance.
const fewSamples = 100

// guardWarnings warns of the conditions that were always true or always false. blocked holds the
// transitions with a condition that was always false, which need no warning of their own.
func (s *survey) guardWarnings(explained []bool) (warnings []Warning, blocked map[*graph.Transition]bool) {
	blocked = map[*graph.Transition]bool{}
	conditions := s.Conditions()
	for _, c := range conditions {
		if c.Held == 0 && c.Failed > 0 && !blocked[c.Transition] {
			blocked[c.Transition] = true
			warnings = append(warnings, s.alwaysFalse(c, explained))
		}
	}
	for _, c := range conditions {
		if c.Failed == 0 && c.Held > 0 && !c.Pick { // a PickIf is needed for its element, even if it always finds one
			warnings = append(warnings, s.alwaysTrue(c))
		}
	}
	return warnings, blocked
}

func (s *survey) conditionWarning(kind Kind, c *tally.Condition, count int64, result string) Warning {
	what := "guard"
	if c.IsRequire() {
		what = "Require"
	}
	w := Warning{Kind: kind, Model: s.Graph.Name, Transition: c.Transition.Name, Guard: c.Name, Pos: string(c.Pos)}
	if edges := s.Edges[c.Transition.ID]; len(edges) == 1 {
		w.State = edges[0].From.Name
	}
	w.Message = fmt.Sprintf("%s %q of %q was always %s (true %d, false %d)", what, c.Name, c.Transition.Name, result, c.Held, c.Failed)
	if count < fewSamples {
		w.Message += "\nThat is few evaluations; more tests may show the other result."
	}
	return w
}

func (s *survey) alwaysFalse(c *tally.Condition, explained []bool) Warning {
	w := s.conditionWarning(AlwaysFalse, c, c.Failed, "false")
	var neverEvaluated []string
	for _, g := range c.Transition.Guards[min(c.Index+1, len(c.Transition.Guards)):] {
		neverEvaluated = append(neverEvaluated, g.Name)
	}
	if s.neverTaken(c.Transition) {
		w.Message += "\nSo the transition was never taken"
		if neverEvaluated != nil {
			w.Message += "; never evaluated: " + quoted(neverEvaluated)
		}
		w.Message += s.explainStatesAfter(c.Transition, explained) + "."
	}
	w.Message += "\nWeaken the condition, or add a transition that makes it true."
	return w
}

func (s *survey) alwaysTrue(c *tally.Condition) Warning {
	w := s.conditionWarning(AlwaysTrue, c, c.Held, "true")
	t := c.Transition
	same := func(g graph.Guard) bool {
		return g.Name == c.Name || !c.IsRequire() && g.Check == t.Guards[c.Index].Check
	}
	if i := slices.IndexFunc(t.Guards[:c.Index], same); i >= 0 {
		w.structural = true
		w.Message += fmt.Sprintf("\nIt is already checked earlier in the same transition, by guard %q at %s.\nRemove it, or make it an assertion.",
			t.Guards[i].Name, t.Guards[i].Pos.Short())
	} else if entering := s.checkedOnEntry(t, c.Name, same); entering != nil {
		w.Message += fmt.Sprintf("\nIt is already checked by every transition that enters the state: %s.\nRemove it, or make it an assertion.", quoted(entering))
	} else {
		w.Message += "\nIt is probably an invariant, established in Setup or kept by every action.\nState it with Invariant, or add a transition that makes it false."
	}
	return w
}

// checkedOnEntry returns the transitions that enter the states of t, if each of
// them checks the same condition.
func (s *survey) checkedOnEntry(t *graph.Transition, name string, same func(graph.Guard) bool) []string {
	var names []string
	for _, e := range s.Edges[t.ID] {
		if e.From.ID == 0 {
			return nil // an instance starts there unchecked
		}
		for _, in := range s.Entries[e.From.ID] {
			entering := in.Edge.Transition
			outcome := entering.Outcomes[in.Outcome]
			required := slices.ContainsFunc(s.Requires, func(r tally.Require) bool { return r.Edge == in.Edge.ID && r.Name == name })
			if !required && !slices.ContainsFunc(entering.Guards, same) && (in.Outcome == 0 || outcome.Catch || !same(outcome.Guard)) {
				return nil
			}
			if !slices.Contains(names, entering.Name) {
				names = append(names, entering.Name)
			}
		}
	}
	return names
}
