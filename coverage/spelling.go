package coverage

import (
	"fmt"
	"slices"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/graph"
)

// States are declared by being named, so a misspelt name makes a new one. This file looks for that.

// maxStatesForSpelling is the most states that a model may have for its names to be checked. The names
// in a larger model are probably generated, and so have no typos.
const maxStatesForSpelling = 200

// similarState returns a state of whose name the given state's may be a misspelling, or nil.
func (s *survey) similarState(state *graph.State) *graph.State {
	if len(s.Graph.States) > maxStatesForSpelling {
		return nil
	}
	var names []string
	for _, other := range s.Graph.States {
		names = append(names, other.Name)
	}
	if i := slices.Index(names, text.Misspelt(state.Name, names)); i >= 0 {
		return s.Graph.States[i]
	}
	return nil
}

// spellingHint returns a line that suggests the similarState, or "" if there is none.
func (s *survey) spellingHint(state *graph.State) string {
	if other := s.similarState(state); other != nil {
		return fmt.Sprintf("\nIs it meant to be the same state as %q?", other.Name)
	}
	return ""
}

// spellingWarnings warns of a misspelt To that no other warning would reveal. Such a state is not a
// dead end, because the transitions without a From leave it. A correct model may mention a state
// only once, so the warning also requires that the name is very close to another state's.
func (s *survey) spellingWarnings() []Warning {
	if len(s.Graph.States) > maxStatesForSpelling {
		return nil
	}
	notFinal := len(slices.DeleteFunc(slices.Clone(s.Graph.States), func(state *graph.State) bool { return state.Final }))
	mentions := make([]int, len(s.Graph.States))
	enteredBy := make([]*graph.Transition, len(s.Graph.States))
	for _, t := range s.Graph.Transitions {
		for _, o := range t.Outcomes {
			if o.To != graph.Stay && s.First[t.ID] == t {
				mentions[o.To]++
				enteredBy[o.To] = t
			}
		}
		if len(t.From) < notFinal { // the states of a transition without a From are not mentioned
			for _, from := range t.From {
				mentions[from] += 2
			}
		}
	}
	var warnings []Warning
	warned := map[*graph.State]bool{}
	for _, state := range slices.Backward(s.Graph.States[1:]) {
		if state.Final || len(state.Edges) == 0 || mentions[state.ID] != 1 {
			continue
		}
		// If the other state cannot be reached, its own warning has the hint.
		if other := s.similarState(state); other != nil && s.Connected[other.ID] && !warned[other] {
			warned[state] = true
			t := enteredBy[state.ID]
			warnings = append(warnings, Warning{
				Kind: MisspelledState, Model: s.Graph.Name, State: state.Name, Transition: t.Name, Pos: string(state.Pos), structural: true,
				Message: fmt.Sprintf("%q leads to state %q, which nothing else mentions; did you mean %q?\n"+
					"Correct the name or, if both states are meant, name this one in a From.", t.Name, state.Name, other.Name),
			})
		}
	}
	return warnings
}
