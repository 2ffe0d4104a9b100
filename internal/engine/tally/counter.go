package tally

import (
	"cmp"
	"slices"

	"github.com/gombat/gombat/internal/base/source"
)

// maxCounters is how many Counters a model keeps, in case the names of faults are computed.
const maxCounters = 1 << 12

// A Counter counts something that a model's graph does not foresee. Those of children are kept with
// the model that was run.
type Counter struct {
	CounterKey
	Count int64      `json:"count"`
	Pos   source.Pos `json:"pos,omitzero"`
}

// A CounterKey says what a Counter counts.
type CounterKey struct {
	Kind  CounterKind `json:"kind"`
	Name  string      `json:"name,omitzero"`
	Other string      `json:"other,omitzero"`
}

// A CounterKind says what the names of a CounterKey stand for. A child's transition is "model.transition".
type CounterKind string

// The kinds of counter.
const (
	// FaultAsked counts the calls of Fault with a Name, up to the cleanups.
	FaultAsked CounterKind = "fault"
	// FaultFired counts those that returned true.
	FaultFired CounterKind = "fault-fired"
	// Called counts the calls of transition Name that are known to have returned or to be blocked.
	Called CounterKind = "call"
	// CutOff counts its other calls, which were taken as blocked at the end of a test in real time.
	CutOff CounterKind = "call-cut-off"
	// Overlapped counts the steps of Name or Other that began during a call of the other. Name sorts first.
	Overlapped CounterKind = "overlap"
	// TooManyOrders counts the tests in which the history of reference Name could not be checked.
	TooManyOrders CounterKind = "too-many-orders"
	// EndChecked counts the tests with calls whose AtEnd checks ran, and EndUnchecked those in which a
	// blocked call kept them or an invariant from running.
	EndChecked   CounterKind = "end-checked"
	EndUnchecked CounterKind = "end-unchecked"
)

func (k CounterKey) compare(o CounterKey) int {
	return cmp.Or(cmp.Compare(k.Kind, o.Kind), cmp.Compare(k.Name, o.Name), cmp.Compare(k.Other, o.Other))
}

func (m *Model) addCounter(c Counter) {
	if c.Count > 0 {
		m.Counters = merge(m.Counters, c, func(a, b Counter) int { return a.compare(b.CounterKey) }, func(sum *Counter) {
			sum.Count, sum.Pos = sum.Count+c.Count, min(sum.Pos, c.Pos)
		})
		m.Counters = m.Counters[:min(len(m.Counters), maxCounters)]
	}
}

// Version returns the oldest version of a checkpoint that can hold the counts, which may be nil.
func (c *Counts) Version() int {
	if c != nil && slices.ContainsFunc(c.Models(), func(m *Model) bool { return m.Graph.Property || m.Graph.Clients > 1 || len(m.Counters) > 0 }) {
		return 2
	}
	return 1
}

// CountersOf returns the counters of a kind that are not zero.
func (m *Model) CountersOf(kind CounterKind) (counters []Counter) {
	for _, c := range m.Counters {
		if c.Kind == kind && c.Count > 0 {
			counters = append(counters, c)
		}
	}
	return counters
}

// Counted returns the count of a key.
func (m *Model) Counted(key CounterKey) int64 {
	for i := range m.Counters {
		if m.Counters[i].CounterKey == key {
			return m.Counters[i].Count
		}
	}
	return 0
}

type firstCounter struct {
	CounterKey
	Bucket Bucket `json:"era"`
}

func (h *History) addCounter(c firstCounter) {
	h.Counters = merge(h.Counters, c, func(a, b firstCounter) int { return a.compare(b.CounterKey) },
		func(sum *firstCounter) { sum.Bucket = Earlier(sum.Bucket, c.Bucket) })
	h.Counters = h.Counters[:min(len(h.Counters), maxCounters)]
}
