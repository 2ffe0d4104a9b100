package graph

import (
	"errors"
	"fmt"
	"slices"
)

// Restore validates a model that was decoded from JSON, and rebuilds its derived fields.
// counters is the number of counts that were stored with it.
func (m *Model) Restore(counters int) error {
	if len(m.States) == 0 || slices.Contains(m.States, nil) || len(m.Transitions) == 0 || slices.Contains(m.Transitions, nil) {
		return errors.New("states or transitions are missing")
	}
	noState := func(id int) bool { return id < 0 || id >= len(m.States) }
	minCounters := 0
	for _, t := range m.Transitions {
		if len(t.From) == 0 || slices.ContainsFunc(t.From, noState) {
			return fmt.Errorf("transition %q leaves a state that is not there", t.Name)
		}
		if len(t.Outcomes) == 0 || slices.ContainsFunc(t.Outcomes, func(o Outcome) bool { return o.To != Stay && noState(o.To) }) {
			return fmt.Errorf("transition %q leads to a state that is not there", t.Name)
		}
		// This is checked before linking, which can allocate the square of the JSON's size.
		minCounters += len(t.From) * (len(t.Guards) + len(t.Outcomes))
		if minCounters > counters {
			return fmt.Errorf("it has only %d counts, too few for its transitions", counters)
		}
	}
	m.link(nil)
	if m.Slots != counters {
		return fmt.Errorf("it has %d counts for %d counters", counters, m.Slots)
	}
	return nil
}
