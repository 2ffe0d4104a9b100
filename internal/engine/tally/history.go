package tally

import (
	"cmp"

	"github.com/gombat/gombat/internal/engine/graph"
)

// A History says in which era each thing that a model counts first happened. That is
// enough to tell its coverage and its warnings at the end of any era: both depend on which
// counts are zero, and only the warnings' wording on more. Histories add up in any order,
// and do not grow with the number of tests.
type History struct {
	Slots    []Bucket       `json:"slots"`
	DeadEnds []Bucket       `json:"deadEnds"` // by state
	Requires []firstRequire `json:"requires,omitempty"`
	// Overlaps has every pair that stood for its state, since Accept may match only some.
	Overlaps []firstOverlap `json:"overlaps,omitempty"`
	Flaws    []firstFlaw    `json:"flaws,omitempty"`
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

// RecordFirsts notes that all that some models have counted had happened by the end of an era. It
// does not add their counts, and they may be c's own.
func (c *Counts) RecordFirsts(era Bucket, models ...*Model) {
	when := func(count int64) Bucket { return era * Bucket(min(count, 1)) }
	for _, m := range models {
		h := c.counterpart(m).history()
		for i, n := range m.Slots {
			h.Slots[i] = earlier(h.Slots[i], when(n))
		}
		for _, d := range m.DeadEnds {
			h.DeadEnds[d.State] = earlier(h.DeadEnds[d.State], era)
		}
		for _, r := range m.Requires {
			if r.True+r.False > 0 {
				h.addRequire(firstRequire{r.Edge, r.Name, when(r.True), when(r.False)})
			}
		}
		for _, v := range m.Overlaps {
			h.addOverlap(firstOverlap{v, era})
		}
		for _, f := range m.Flaws {
			h.addFlaw(firstFlaw{f, era})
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
	for i, era := range o.Slots {
		h.Slots[i] = earlier(h.Slots[i], era)
	}
	for i, era := range o.DeadEnds {
		h.DeadEnds[i] = earlier(h.DeadEnds[i], era)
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
}

func (h *History) addFlaw(f firstFlaw) {
	h.Flaws = merge(h.Flaws, f, func(a, b firstFlaw) int { return compareFlaws(a.Flaw, b.Flaw) },
		func(sum *firstFlaw) { sum.Bucket = earlier(sum.Bucket, f.Bucket) })
}

func (h *History) addRequire(r firstRequire) {
	h.Requires = merge(h.Requires, r, func(a, b firstRequire) int {
		return cmp.Or(a.Edge-b.Edge, cmp.Compare(a.Name, b.Name))
	}, func(sum *firstRequire) { sum.True, sum.False = earlier(sum.True, r.True), earlier(sum.False, r.False) })
}

func (h *History) addOverlap(v firstOverlap) {
	h.Overlaps = merge(h.Overlaps, v, func(a, b firstOverlap) int {
		return cmp.Or(a.State-b.State, a.First-b.First, a.Second-b.Second)
	}, func(sum *firstOverlap) { sum.Bucket = earlier(sum.Bucket, v.Bucket) })
}

// AsOf returns the counts at the end of an era, with 1 in place of any that was not zero.
func (c *Counts) AsOf(era Bucket) *Counts {
	var then Counts
	for _, m := range c.models {
		h := cmp.Or(m.History, &History{})
		past := &Model{Graph: m.Graph, Root: m.Root, Disabled: m.Disabled, Slots: make([]int64, len(m.Slots))}
		for i, first := range h.Slots {
			past.Slots[i] = first.by(era)
		}
		for state, first := range h.DeadEnds {
			if first.by(era) > 0 {
				past.DeadEnds = append(past.DeadEnds, DeadEnd{State: state, Count: 1})
			}
		}
		for _, r := range h.Requires {
			past.Requires = append(past.Requires, Require{Edge: r.Edge, Name: r.Name, True: r.True.by(era), False: r.False.by(era)})
		}
		for _, v := range h.Overlaps {
			if v.Bucket.by(era) > 0 {
				past.Overlaps = append(past.Overlaps, v.Overlap)
			}
		}
		for _, f := range h.Flaws {
			if f.Bucket.by(era) > 0 {
				past.Flaws = append(past.Flaws, f.Flaw)
			}
		}
		if m.Declared || past.Slots[graph.LaunchSlot] > 0 {
			then.Add(past)
		}
	}
	return &then
}
