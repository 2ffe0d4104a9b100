package tally

import (
	"cmp"
	"slices"

	"github.com/gombat/gombat/internal/engine/graph"
)

// A History records, for each counter of a model, the bucket of tests in which it first became
// nonzero. That is enough to reconstruct the coverage and the warnings at the end of any bucket,
// because both depend only on which counts are zero; only a warning's message needs the numbers.
// Histories can be added in any order, and do not grow with the number of tests.
type History struct {
	Slots    []Bucket       `json:"slots"`
	DeadEnds []Bucket       `json:"deadEnds"` // by state
	Requires []firstRequire `json:"requires,omitempty"`
	// Overlaps keeps every pair of edges that has been reported for a state, and not just one,
	// because an Accept may match only some of them.
	Overlaps []firstOverlap `json:"overlaps,omitempty"`
	Flaws    []firstFlaw    `json:"flaws,omitempty"`
	Counters []firstCounter `json:"counters,omitempty"`
}

type firstFlaw struct {
	Flaw
	Bucket Bucket `json:"era"`
}

type firstRequire struct {
	Edge  int    `json:"edge"`
	Name  string `json:"name"`
	True  Bucket `json:"true"`
	False Bucket `json:"false"`
}

type firstOverlap struct {
	Overlap
	Bucket Bucket `json:"era"`
}

// RecordFirsts records in c's histories that everything which the models have counted had happened
// by the end of a bucket. It does not add their counts to c, so the models may be c's own.
func (c *Counts) RecordFirsts(bucket Bucket, models ...*Model) {
	bucketIfCounted := func(count int64) Bucket { return bucket * Bucket(min(count, 1)) }
	for _, m := range models {
		h := c.findOrAdd(m).history()
		for i, n := range m.Slots {
			h.Slots[i] = Earlier(h.Slots[i], bucketIfCounted(n))
		}
		for _, d := range m.DeadEnds {
			h.DeadEnds[d.State] = Earlier(h.DeadEnds[d.State], bucket)
		}
		for _, r := range m.Requires {
			if r.True+r.False > 0 {
				h.addRequire(firstRequire{r.Edge, r.Name, bucketIfCounted(r.True), bucketIfCounted(r.False)})
			}
		}
		for _, v := range m.Overlaps {
			h.addOverlap(firstOverlap{v, bucket})
		}
		for _, f := range m.Flaws {
			h.addFlaw(firstFlaw{f, bucket})
		}
		for _, c := range m.Counters {
			if c.Count > 0 {
				h.addCounter(firstCounter{c.CounterKey, bucket})
			}
		}
	}
}

func (m *Model) history() *History {
	if m.History == nil {
		m.History = &History{Slots: make([]Bucket, len(m.Slots)), DeadEnds: make([]Bucket, len(m.Graph.States))}
	}
	return m.History
}

func (h *History) add(o *History) {
	for i, bucket := range o.Slots {
		h.Slots[i] = Earlier(h.Slots[i], bucket)
	}
	for i, bucket := range o.DeadEnds {
		h.DeadEnds[i] = Earlier(h.DeadEnds[i], bucket)
	}
	for _, r := range o.Requires {
		h.addRequire(r)
	}
	for _, v := range o.Overlaps {
		h.addOverlap(v)
	}
	for _, f := range o.Flaws {
		h.addFlaw(f)
	}
	for _, c := range o.Counters {
		h.addCounter(c)
	}
}

func (h *History) addFlaw(f firstFlaw) {
	h.Flaws = merge(h.Flaws, f, func(a, b firstFlaw) int { return compareFlaws(a.Flaw, b.Flaw) },
		func(sum *firstFlaw) { sum.Bucket = Earlier(sum.Bucket, f.Bucket) })
}

func (h *History) addRequire(r firstRequire) {
	h.Requires = merge(h.Requires, r, func(a, b firstRequire) int {
		return cmp.Or(a.Edge-b.Edge, cmp.Compare(a.Name, b.Name))
	}, func(sum *firstRequire) { sum.True, sum.False = Earlier(sum.True, r.True), Earlier(sum.False, r.False) })
}

func (h *History) addOverlap(v firstOverlap) {
	h.Overlaps = merge(h.Overlaps, v, func(a, b firstOverlap) int {
		return cmp.Or(a.State-b.State, a.First-b.First, a.Second-b.Second)
	}, func(sum *firstOverlap) { sum.Bucket = Earlier(sum.Bucket, v.Bucket) })
}

// AsOf returns the counts as they were at the end of a bucket, with 1 in place of every nonzero count.
func (c *Counts) AsOf(bucket Bucket) *Counts {
	var then Counts
	for _, m := range c.models {
		h := cmp.Or(m.History, &History{})
		past := &Model{Graph: m.Graph, Root: m.Root, Disabled: m.Disabled, Slots: make([]int64, len(m.Slots))}
		for i, first := range h.Slots {
			past.Slots[i] = first.countAsOf(bucket)
		}
		for state, first := range h.DeadEnds {
			if first.countAsOf(bucket) > 0 {
				past.DeadEnds = append(past.DeadEnds, DeadEnd{State: state, Count: 1})
			}
		}
		for _, r := range h.Requires {
			pick := slices.ContainsFunc(m.Requires, func(o Require) bool { return o.Pick && o.Edge == r.Edge && o.Name == r.Name })
			past.Requires = append(past.Requires, Require{Edge: r.Edge, Name: r.Name, Pick: pick, True: r.True.countAsOf(bucket), False: r.False.countAsOf(bucket)})
		}
		for _, v := range h.Overlaps {
			if v.Bucket.countAsOf(bucket) > 0 {
				past.Overlaps = append(past.Overlaps, v.Overlap)
			}
		}
		for _, f := range h.Flaws {
			if f.Bucket.countAsOf(bucket) > 0 {
				past.Flaws = append(past.Flaws, f.Flaw)
			}
		}
		for _, c := range h.Counters {
			past.addCounter(Counter{CounterKey: c.CounterKey, Count: c.Bucket.countAsOf(bucket)})
		}
		if m.Declared || past.Slots[graph.LaunchSlot] > 0 {
			then.Add(past)
		}
	}
	return &then
}
