// Package history decides whether the calls on one object are linearizable: whether some order of them
// keeps each call that returned before those that began later, and fits a sequential specification.
//
// The check is incremental, and keeps every state that the calls so far may have led to. So a long
// test costs no more for each call than a short one, and a caller can ask what holds in all orders.
// It is Lowe's just-in-time linearization ("Testing for linearizability", 2017): a call is put in the
// order only when it returns, or when one that returns needs it to come first.
package history

import (
	"cmp"
	"slices"
)

// A State is a state of the specification. It is never changed once it has been made.
type State = any

// A Spec compares states. Equal states should have the same hash.
type Spec interface {
	Equal(a, b State) bool
	Hash(State) uint64
}

// An Effect is what a call does when it runs alone, given its results.
type Effect interface {
	// Apply appends the states to which the call may lead from a state: none if it does not fit there.
	// It returns false if there are too many to list.
	Apply(from State, to []State) ([]State, bool)
}

// An Op is one call. Times are ticks of a clock that never gives the same one twice.
type Op struct {
	Effect Effect
	// Optional says that the call may have had no effect. It is set before History.Return.
	Optional bool

	returned bool
}

// A Verdict is the result of a check.
type Verdict uint8

// The verdicts.
const (
	// Fits says that there is an order of the calls that have returned.
	Fits Verdict = iota
	// Waits says that there is none, unless a call that has yet to return has taken effect.
	Waits
	// Violated says that there is no order.
	Violated
	// TooLarge says that there are too many orders to try. It is final.
	TooLarge
)

// A History holds the calls on one object.
type History struct {
	spec Spec
	// events is sorted by time, up to those that have been added since the last check.
	events []event
	latest point
	// unreturned has, for each call that had not returned at the last check, the point of its release.
	unreturned []mark
	running    int
	overlapped bool
	tooLarge   bool
	search
}

type event struct {
	time int64
	op   *Op
	kind eventKind
}

type eventKind uint8

const (
	released eventKind = iota // the call may begin from here on
	began
	ended
)

// A point is the result of checking the events before one of them.
type point struct {
	next    int
	configs []config
	pending []*Op // the calls that have begun and not ended, by slot; nil for a free slot
	// violation is set if there are no configs.
	violation *Violation
}

type mark struct {
	op *Op
	point
}

// A Violation says where the search for an order has ended.
type Violation struct {
	// State is what the longest order that fits leads to.
	State State
	// Next has the calls that could follow that order in time, but do not fit. The first has to.
	Next []*Op

	last *link
}

// Order returns the longest order that fits.
func (v *Violation) Order() (order []*Op) {
	for l := v.last; l != nil; l = l.before {
		order = append(order, l.op)
	}
	slices.Reverse(order)
	return order
}

// New returns a history with no calls.
func New(spec Spec, initial State) *History {
	return &History{spec: spec, latest: point{configs: []config{{state: initial}}}}
}

// Release adds a call that may begin from a time on, which must be later than all times before it.
func (h *History) Release(op *Op, time int64) {
	h.events = append(h.events, event{time, op, released})
	h.running++
}

// Return says when a call has run, and that its effect can now be applied.
func (h *History) Return(op *Op, begin, end int64) {
	h.events, op.returned = append(h.events, event{begin, op, began}, event{end, op, ended}), true
	h.running--
}

// Overlapped reports whether a check has met a call that ran at the same time as another.
func (h *History) Overlapped() bool { return h.overlapped }

// Check looks for an order of the calls that have returned.
func (h *History) Check() Verdict {
	at := h.latest
	// The events since a call's release were checked without it, so its return reopens them.
	if i := slices.IndexFunc(h.unreturned, func(m mark) bool { return m.op.returned }); i >= 0 {
		at, h.unreturned = h.unreturned[i].point, h.unreturned[:i]
	}
	if at.violation == nil {
		slices.SortFunc(h.events[at.next:], func(a, b event) int { return cmp.Compare(a.time, b.time) })
	}
	for ; at.next < len(h.events) && at.violation == nil && !h.tooLarge; at.next++ {
		switch e := h.events[at.next]; {
		case e.kind == began:
			h.begin(&at, e.op)
		case e.kind == ended:
			h.end(&at, e)
		case !e.op.returned:
			h.unreturned = append(h.unreturned, mark{e.op, at})
			at.pending = slices.Clone(at.pending)
		}
	}
	h.latest = at
	switch {
	case h.tooLarge:
		return TooLarge
	case at.violation == nil:
		return Fits
	case len(h.unreturned) > 0:
		return Waits
	}
	return Violated
}

func (h *History) begin(at *point, op *Op) {
	h.overlapped = h.overlapped || len(h.unreturned) > 0 || slices.ContainsFunc(at.pending, func(o *Op) bool { return o != nil })
	slot := slices.Index(at.pending, nil)
	if slot < 0 {
		slot, at.pending = len(at.pending), append(at.pending, nil)
	}
	at.pending[slot], h.tooLarge = op, slot >= maxPending
}

// Violation returns the reason for a verdict of Waits or Violated.
func (h *History) Violation() *Violation { return h.latest.violation }

// Ambiguity returns the number of states that the calls may have led to, as of the last check.
func (h *History) Ambiguity() int { return len(h.latest.configs) }

// State returns one of those states.
func (h *History) State(i int) State { return h.latest.configs[i].state }
