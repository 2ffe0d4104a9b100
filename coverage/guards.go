package coverage

import (
	"fmt"
	"slices"

	"github.com/gombat/gombat/internal/graph"
	"github.com/gombat/gombat/internal/tally"
)

// fewSamples is the number of evaluations below which one-sidedness is likely chance.
const fewSamples = 100

// guardWarnings warns of the conditions that went only one way. It returns the
// transitions whose idleness that explains.
func (s *survey) guardWarnings(explained []bool) (warnings []Warning, barred map[*graph.Transition]bool) {
	barred = map[*graph.Transition]bool{}
	conditions := s.conditions()
	for _, c := range conditions {
		if c.held == 0 && c.failed > 0 && !barred[c.transition] {
			barred[c.transition] = true
			warnings = append(warnings, s.alwaysFalse(c, explained))
		}
	}
	for _, c := range conditions {
		if c.failed == 0 && c.held > 0 {
			warnings = append(warnings, s.alwaysTrue(c))
		}
	}
	return warnings, barred
}

func (s *survey) about(kind Kind, c *condition, count int64, result string) Warning {
	what := "guard"
	if c.isRequire() {
		what = "Require"
	}
	w := Warning{Kind: kind, Model: s.Graph.Name, Transition: c.transition.Name, Guard: c.name, Pos: string(c.pos)}
	if edges := s.edges[c.transition.ID]; len(edges) == 1 {
		w.State = edges[0].From.Name
	}
	w.Message = fmt.Sprintf("%s %q of %q was always %s (true %d, false %d)", what, c.name, c.transition.Name, result, c.held, c.failed)
	if count < fewSamples {
		w.Message += "\nThat is few evaluations; more tests may show the other result."
	}
	return w
}

func (s *survey) alwaysFalse(c *condition, explained []bool) Warning {
	w := s.about(AlwaysFalse, c, c.failed, "false")
	var masked []string
	for _, g := range c.transition.Guards[min(c.index+1, len(c.transition.Guards)):] {
		masked = append(masked, g.Name)
	}
	if s.idle(c.transition) {
		w.Message += "\nSo the transition was never taken"
		if masked != nil {
			w.Message += "; never evaluated: " + quoted(masked)
		}
		w.Message += s.behind(c.transition, explained) + "."
	}
	w.Message += "\nWeaken the condition, or add a transition that makes it true."
	return w
}

func (s *survey) alwaysTrue(c *condition) Warning {
	w := s.about(AlwaysTrue, c, c.held, "true")
	t := c.transition
	same := func(g graph.Guard) bool {
		return g.Name == c.name || !c.isRequire() && g.Check == t.Guards[c.index].Check
	}
	if i := slices.IndexFunc(t.Guards[:c.index], same); i >= 0 {
		w.structural = true
		w.Message += fmt.Sprintf("\nIt is already checked earlier in the same transition, by guard %q at %s.\nRemove it, or make it an assertion.",
			t.Guards[i].Name, t.Guards[i].Pos.Short())
	} else if entering := s.checkedOnEntry(t, c.name, same); entering != nil {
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
	for _, e := range s.edges[t.ID] {
		if e.From.ID == 0 {
			return nil // an instance starts there unchecked
		}
		for _, in := range s.entries[e.From.ID] {
			entering := in.edge.Transition
			outcome := entering.Outcomes[in.outcome]
			required := slices.ContainsFunc(s.Requires, func(r tally.Require) bool { return r.Edge == in.edge.ID && r.Name == name })
			if !required && !slices.ContainsFunc(entering.Guards, same) && (in.outcome == 0 || outcome.Catch || !same(outcome.Guard)) {
				return nil
			}
			if !slices.Contains(names, entering.Name) {
				names = append(names, entering.Name)
			}
		}
	}
	return names
}
