package coverage

import (
	"fmt"
	"slices"

	"github.com/gombat/gombat/internal/engine/graph"
)

// flawWarnings returns the warnings that come from the model's source or from a test's direct
// observation, and not from counts. They are listed first, since they can cause the other warnings.
func (s *survey) flawWarnings() []Warning {
	var warnings []Warning
	// Making the state a pointer fixes every action, so only the first one is reported.
	if i := slices.IndexFunc(s.Graph.Transitions, func(t *graph.Transition) bool { return t.LostWrite != "" }); i >= 0 {
		t := s.Graph.Transitions[i]
		warnings = append(warnings, Warning{
			Kind: CopiedState, Model: s.Graph.Name, Transition: t.Name, Pos: string(t.LostWrite), structural: true,
			Message: fmt.Sprintf("the action of %q changes a copy of the state, which is no pointer, so the change is lost\n"+
				"Make the state a pointer: mbt.New[*S], with a Setup that returns &S{…}.", t.Name),
		})
	}
	for _, f := range s.Flaws {
		warnings = append(warnings, Warning{
			Kind: Kind(f.Kind), Model: s.Graph.Name, Transition: f.Transition, Guard: f.Guard, Pos: string(f.Pos),
			Message: f.Message, structural: true,
		})
	}
	return warnings
}
