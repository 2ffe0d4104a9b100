// Package tally holds the counts behind a coverage report. It adds them up, stores them as JSON,
// and sums them by state and by guard.
package tally

import (
	"cmp"
	"slices"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/engine/graph"
)

// Counts holds the coverage counts of a set of tests. Adding is commutative and associative.
// Its fields are unexported because the public coverage.Report is the same struct.
type Counts struct {
	models []*Model // roots first, then by name
}

// A Model holds the counts of one model, over all its instances.
type Model struct {
	Graph    *graph.Model `json:"graph"`
	Root     bool         `json:"root,omitzero"`
	Slots    []int64      `json:"slots"`              // laid out by Graph
	Disabled []bool       `json:"disabled,omitempty"` // by transition; nil if none is
	Requires []Require    `json:"requires,omitempty"`
	DeadEnds []DeadEnd    `json:"deadEnds,omitempty"`
	Overlaps []Overlap    `json:"overlaps,omitempty"`
	Flaws    []Flaw       `json:"flaws,omitempty"`
	Counters []Counter    `json:"counters,omitempty"`
	// Declared marks a model that shows in a report even if it was never launched.
	Declared bool     `json:"declared,omitzero"`
	History  *History `json:"history,omitzero"` // only a campaign keeps one
}

// A Require counts the calls of Require under one name on one edge.
type Require struct {
	Edge  int        `json:"edge"`
	Name  string     `json:"name"`
	Pos   source.Pos `json:"pos"`
	True  int64      `json:"true"`
	False int64      `json:"false"`
	// Pick marks the Require that a PickIf stands for.
	Pick bool `json:"pick,omitzero"`
}

// A DeadEnd counts the instances that were stuck in one state, and describes the
// shortest test in which one was.
type DeadEnd struct {
	State   int      `json:"state"`
	Count   int64    `json:"count"`
	Length  int      `json:"length"`            // of the test
	Path    []string `json:"path,omitempty"`    // its last steps
	Reasons []string `json:"reasons,omitempty"` // why each edge of the state was not enabled
}

// An Overlap names two edges that were enabled at once in an exclusive state.
type Overlap struct {
	State  int `json:"state"`
	First  int `json:"first"` // First and Second index the state's Edges
	Second int `json:"second"`
}

// Models returns the counts of each model.
func (c *Counts) Models() []*Model { return c.models }

// HasAllPairs reports whether no model is too large to have its pairs counted. c may be nil.
func (c *Counts) HasAllPairs() bool {
	return c == nil || !slices.ContainsFunc(c.models, func(m *Model) bool { return !m.Graph.CountsPairs })
}

// Add adds the counts of some models to c. It neither modifies nor retains the models.
func (c *Counts) Add(models ...*Model) {
	for _, m := range models {
		c.findOrAdd(m).add(m)
	}
}

// findOrAdd returns c's counts for the same model as m, and first adds empty ones if it has none.
func (c *Counts) findOrAdd(m *Model) *Model {
	i, found := slices.BinarySearchFunc(c.models, m, compareModels)
	if !found {
		c.models = slices.Insert(c.models, i, &Model{
			Graph: m.Graph, Root: m.Root, Slots: make([]int64, len(m.Slots)), Disabled: slices.Clone(m.Disabled),
		})
	}
	return c.models[i]
}

func compareModels(a, b *Model) int {
	if a.Root != b.Root {
		if a.Root {
			return -1
		}
		return 1
	}
	return cmp.Or(cmp.Compare(a.Graph.Name, b.Graph.Name), cmp.Compare(a.Graph.Signature, b.Graph.Signature))
}

func (m *Model) add(o *Model) {
	for i, n := range o.Slots {
		m.Slots[i] += n
	}
	m.Declared = m.Declared || o.Declared
	if o.History != nil {
		m.history().add(o.History)
	}
	// A transition is disabled in the sum only if it was in every part.
	for i := range m.Disabled {
		m.Disabled[i] = m.Disabled[i] && o.Disabled != nil && o.Disabled[i]
	}
	for _, r := range o.Requires {
		if r.True+r.False > 0 {
			m.Requires = merge(m.Requires, r, func(a, b Require) int {
				return cmp.Or(a.Edge-b.Edge, cmp.Compare(a.Name, b.Name))
			}, func(sum *Require) {
				sum.True, sum.False, sum.Pos = sum.True+r.True, sum.False+r.False, min(sum.Pos, r.Pos)
				sum.Pick = sum.Pick || r.Pick
			})
		}
	}
	for _, d := range o.DeadEnds {
		m.DeadEnds = merge(m.DeadEnds, d, func(a, b DeadEnd) int { return a.State - b.State }, func(sum *DeadEnd) {
			count := sum.Count + d.Count
			if cmp.Or(d.Length-sum.Length, slices.Compare(d.Path, sum.Path), slices.Compare(d.Reasons, sum.Reasons)) < 0 {
				*sum = d
			}
			sum.Count = count
		})
	}
	for _, c := range o.Counters {
		m.addCounter(c)
	}
	for _, f := range o.Flaws {
		m.Flaws = merge(m.Flaws, f, compareFlaws, func(sum *Flaw) {
			sum.Pos, sum.Message = min(sum.Pos, f.Pos), min(sum.Message, f.Message)
		})
	}
	for _, v := range o.Overlaps {
		m.Overlaps = merge(m.Overlaps, v, func(a, b Overlap) int { return a.State - b.State }, func(sum *Overlap) {
			if cmp.Or(v.First-sum.First, v.Second-sum.Second) < 0 {
				*sum = v
			}
		})
	}
}

// merge inserts e into a sorted list. If an equal element is there, it calls combine on that instead.
func merge[E any](list []E, e E, compare func(a, b E) int, combine func(*E)) []E {
	i, found := slices.BinarySearchFunc(list, e, compare)
	if !found {
		return slices.Insert(list, i, e)
	}
	combine(&list[i])
	return list
}

// Reset sets every count to zero.
func (m *Model) Reset() {
	clear(m.Slots)
	for i := range m.Requires {
		m.Requires[i].True, m.Requires[i].False = 0, 0
	}
	m.Counters = m.Counters[:0]
	m.DeadEnds, m.Overlaps, m.Flaws = m.DeadEnds[:0], m.Overlaps[:0], m.Flaws[:0]
}

// Taken returns the number of steps along an edge.
func (m *Model) Taken(e *graph.Edge) int64 {
	n := m.Slots[e.FailedSlot]
	for _, a := range e.Arrivals {
		n += m.Slots[a.Slot]
	}
	return n
}

// Guard returns how often the i-th guard of an edge was true and false.
func (m *Model) Guard(e *graph.Edge, i int) (held, failed int64) {
	return m.Slots[e.GuardSlot+2*i+1], m.Slots[e.GuardSlot+2*i]
}

// IsDisabled reports whether the Disable option switched a transition off.
func (m *Model) IsDisabled(t *graph.Transition) bool { return m.Disabled != nil && m.Disabled[t.ID] }

// OfProperty reports whether the counts, which may be nil, are those of a property.
func (c *Counts) OfProperty() bool {
	return c != nil && len(c.models) > 0 && c.models[0].Graph.Property
}
