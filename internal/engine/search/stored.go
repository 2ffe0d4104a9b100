package search

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// CheckMemory says why Restore would refuse a saved memory, if it would.
func CheckMemory(saved json.RawMessage) error {
	_, err := readMemory(saved)
	return err
}

func readMemory(saved json.RawMessage) (*memory, error) {
	var m memory
	err := json.Unmarshal(saved, &m)
	if err == nil {
		err = m.check()
	}
	if err != nil {
		return nil, fmt.Errorf("the search's memory: %w", err)
	}
	return &m, nil
}

// check makes sure that every index in the memory points at something. Those into the
// model need no check, since a restart takes only steps that the walker offers it.
func (m *memory) check() error {
	if len(m.Signals) == 0 || slices.Contains(m.Signals, nil) || slices.Contains(m.Models, nil) {
		return errors.New("signals are missing")
	}
	noSignal := func(id int32) bool { return id < 0 || int(id) >= len(m.Signals) }
	noEntry := func(id int32) bool { return id < 0 || int(id) >= len(m.Corpus) }
	if slices.ContainsFunc(m.Listed, noSignal) || slices.ContainsFunc(m.Models, func(t *modelSignals) bool {
		return noSignal(t.States) || slices.ContainsFunc(t.Variables, noSignal) || len(t.ByState) != len(t.Covered) ||
			slices.ContainsFunc(t.ByState, func(entry int32) bool { return entry != 0 && noEntry(entry-1) })
	}) {
		return errors.New("it refers to a signal or a corpus entry that is not there")
	}
	listed := make([]bool, len(m.Signals))
	for _, id := range m.Listed {
		listed[id] = true
	}
	for id, t := range m.Signals {
		broken := int(t.ID) != id || t.ByValue == nil || t.Distinct < 0 || slices.ContainsFunc(t.Open, noEntry) ||
			// Only what is listed is cleared for the next batch.
			t.Listed != listed[id] || !t.Listed && len(t.Open)+len(t.ByValue) > 0
		for _, entry := range t.ByValue {
			broken = broken || noEntry(entry)
		}
		if broken {
			return fmt.Errorf("signal %d does not fit the rest", id)
		}
	}
	for id, l := range m.Corpus {
		if noSignal(l.Signal) || l.Start < 0 || l.Cut < 1 || int(l.Start)+int(l.Cut) > len(m.Prefixes.Steps) || l.Instance < 0 {
			return fmt.Errorf("corpus entry %d does not fit the rest", id)
		}
	}
	if len(m.Seeds) > 0 && len(m.Seeds) != len(m.Prefixes.Steps) {
		return errors.New("the seeds do not fit the steps")
	}
	var before int32
	for i, s := range m.Prefixes.Steps {
		if s.Choices < before || int(s.Choices) > len(m.Prefixes.Choices) || s.Instance < 0 {
			return fmt.Errorf("step %d does not fit the rest", i)
		}
		before = s.Choices
	}
	return nil
}
