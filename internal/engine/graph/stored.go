package graph

import (
	"errors"
	"fmt"
	"slices"
)

// Restore checks a model that came as JSON with a number of counters, and links it.
func (m *Model) Restore(counters int) error {
	if len(m.States) == 0 || slices.Contains(m.States, nil) || len(m.Transitions) == 0 || slices.Contains(m.Transitions, nil) {
		return errors.New("states or transitions are missing")
	}
	noState := func(id int) bool { return id < 0 || id >= len(m.States) }
	least := 0
	for _, t := range m.Transitions {
		if len(t.From) == 0 || slices.ContainsFunc(t.From, noState) {
			return fmt.Errorf("transition %q leaves a state that is not there", t.Name)
		}
		if len(t.Outcomes) == 0 || slices.ContainsFunc(t.Outcomes, func(o Outcome) bool { return o.To != Stay && noState(o.To) }) {
			return fmt.Errorf("transition %q leads to a state that is not there", t.Name)
		}
		// Before linking, whose tables can be the square of the JSON's size.
		least += len(t.From) * (len(t.Guards) + len(t.Outcomes))
		if least > counters {
			return fmt.Errorf("it has only %d counts, too few for its transitions", counters)
		}
	}
	m.link(nil)
	if m.Slots != counters {
		return fmt.Errorf("it has %d counts for %d counters", counters, m.Slots)
	}
	return nil
}
