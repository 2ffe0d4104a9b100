package tally

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// maxCount is more than any campaign can count, and small enough to be added without overflow.
const maxCount = 1 << 60

// ValidCounts reports whether all the numbers are in the range of a count.
func ValidCounts(counts ...int64) bool {
	return !slices.ContainsFunc(counts, func(n int64) bool { return n < 0 || n > maxCount })
}

// MarshalJSON writes the counts with the graphs that they belong to. It never writes
// null, which would be read back as no Counts at all.
func (c *Counts) MarshalJSON() ([]byte, error) { return json.Marshal(append([]*Model{}, c.models...)) }

// UnmarshalJSON reads what MarshalJSON wrote, and refuses counts that do not fit their graph.
func (c *Counts) UnmarshalJSON(data []byte) error {
	var models []*Model
	if err := json.Unmarshal(data, &models); err != nil {
		return err
	}
	for _, m := range models {
		if m == nil || m.Graph == nil {
			return errors.New("some counts have no model")
		}
		if err := m.restore(); err != nil {
			return fmt.Errorf("model %q: %w", m.Graph.Name, err)
		}
	}
	slices.SortFunc(models, compareModels)
	c.models = models
	return nil
}

func (m *Model) restore() error {
	g := m.Graph
	if err := g.Restore(len(m.Slots)); err != nil {
		return err
	}
	within := func(i, length int) bool { return 0 <= i && i < length }
	invalidOverlap := func(v Overlap) bool {
		return !within(v.State, len(g.States)) || !within(v.First, v.Second) || v.Second >= len(g.States[v.State].Edges)
	}
	switch h := m.History; {
	case !ValidCounts(m.Slots...) || slices.ContainsFunc(m.Counters, func(c Counter) bool { return !ValidCounts(c.Count) }):
		return errors.New("a count is out of range")
	case m.Disabled != nil && len(m.Disabled) != len(g.Transitions):
		return fmt.Errorf("it says of %d transitions whether they are disabled, but has %d", len(m.Disabled), len(g.Transitions))
	case slices.ContainsFunc(m.Requires, func(r Require) bool { return !within(r.Edge, len(g.Edges)) || !ValidCounts(r.True, r.False) }):
		return errors.New("the counts of a Require do not fit it")
	case slices.ContainsFunc(m.DeadEnds, func(d DeadEnd) bool {
		return !within(d.State, len(g.States)) || !ValidCounts(d.Count) || len(d.Reasons) > len(g.States[d.State].Edges)
	}):
		return errors.New("a dead end does not fit it")
	case slices.ContainsFunc(m.Overlaps, invalidOverlap):
		return errors.New("an overlap does not fit it")
	case h != nil && (len(h.Slots) != len(m.Slots) || len(h.DeadEnds) != len(g.States) ||
		slices.ContainsFunc(h.Requires, func(r firstRequire) bool { return !within(r.Edge, len(g.Edges)) }) ||
		slices.ContainsFunc(h.Overlaps, func(v firstOverlap) bool { return invalidOverlap(v.Overlap) })):
		return errors.New("its history does not fit it")
	}
	return nil
}

// Check validates a histogram that was decoded from JSON, given the total number of tests.
func (h Histogram) Check(tests int64) error {
	left := tests
	for _, n := range h {
		left -= n
		if n < 0 || left < 0 || len(h) > len(bucketEnds) {
			return fmt.Errorf("the census does not fit %d tests", tests)
		}
	}
	return nil
}
