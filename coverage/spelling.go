package coverage

import (
	"fmt"
	"slices"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/graph"
)

// States are declared by being named, so a misspelt name makes a new one. What is here guesses
// at that. It gives no warning of its own, since both names may be meant.

// maxSpelt is the number of states above which names are computed, and not typed.
const maxSpelt = 200

// spellingHint returns a line that names the state which another may be meant for, or "".
func (s *survey) spellingHint(state *graph.State) string {
	if len(s.Graph.States) > maxSpelt {
		return ""
	}
	var names []string
	for _, other := range s.Graph.States {
		names = append(names, other.Name)
	}
	if other := text.Misspelt(state.Name, names); other != "" {
		return fmt.Sprintf("\nIs it meant to be the same state as %q?", other)
	}
	return ""
}

// spellingNotes points out a misspelt To that no warning would: the transitions without a From
// leave its state, so it is no dead end.
func (s *survey) spellingNotes() []string {
	open := len(slices.DeleteFunc(slices.Clone(s.Graph.States), func(state *graph.State) bool { return state.Final }))
	var notes []string
	for _, state := range s.Graph.States[1:] {
		named := slices.ContainsFunc(state.Edges, func(e *graph.Edge) bool { return len(e.Transition.From) < open })
		if state.Final || named || len(state.Edges) == 0 {
			continue
		}
		if hint := s.spellingHint(state); hint != "" {
			notes = append(notes, fmt.Sprintf("%s: no From names state %q. %s", state.Pos.Short(), state.Name, hint[1:]))
		}
	}
	return notes
}
