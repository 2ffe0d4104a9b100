package coverage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tally"
)

// This file has what is counted of calls and faults. It all belongs to the model that was run, where a
// child's transition is named "model.transition".

func (s *survey) faultItems(add func(Item)) {
	for _, c := range s.CountersOf(tally.FaultAsked) {
		add(Item{Fault: c.Name, Count: s.Counted(tally.CounterKey{Kind: tally.FaultFired, Name: c.Name})})
	}
}

// overlapItems lists every two transitions that make calls, and the other pairs that have overlapped.
// A model with one instance, and no child that makes calls, has none.
func (s *survey) overlapItems(add func(Item)) {
	overlapped := s.CountersOf(tally.Overlapped)
	if s.Graph.Clients < 2 && len(overlapped) == 0 {
		return
	}
	counts, callers := map[[2]string]int64{}, s.callers()
	ofSoleInstance := func(name string) bool {
		return s.Graph.Clients < 2 && slices.ContainsFunc(s.Graph.Transitions, func(t *graph.Transition) bool { return t.Name == name })
	}
	for i, first := range callers {
		for _, second := range callers[i:] {
			if !ofSoleInstance(first) || !ofSoleInstance(second) {
				counts[[2]string{first, second}] = 0
			}
		}
	}
	for _, c := range overlapped {
		counts[[2]string{c.Name, c.Other}] = c.Count
	}
	for _, pair := range slices.SortedFunc(maps.Keys(counts), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		add(Item{Transition: pair[0], Next: pair[1], Count: counts[pair], overlap: true})
	}
}

// callers returns the transitions that have made calls, sorted.
func (s *survey) callers() (names []string) {
	for _, c := range slices.Concat(s.CountersOf(tally.Called), s.CountersOf(tally.CutOff)) {
		names = append(names, c.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// faultSummary returns a line that says how often each fault has fired, or "".
func (s *survey) faultSummary() string {
	const most = 40
	var faults []string
	s.faultItems(func(item Item) { faults = append(faults, fmt.Sprintf("%q %d", item.Fault, item.Count)) })
	if faults == nil {
		return ""
	}
	return "  faults fired: " + text.List(faults, most) + "\n"
}

func (s *survey) callWarnings() (warnings []Warning) {
	warn := func(kind Kind, c tally.Counter, lines ...string) *Warning {
		warnings = append(warnings, Warning{Kind: kind, Model: s.Graph.Name, Pos: string(cmp.Or(c.Pos, s.Graph.Pos)), Message: strings.Join(lines, "\n")})
		return &warnings[len(warnings)-1]
	}
	for _, c := range s.CountersOf(tally.FaultAsked) {
		if s.Counted(tally.CounterKey{Kind: tally.FaultFired, Name: c.Name}) == 0 {
			warn(NeverFired, c, fmt.Sprintf("fault %q never fired, in %s", c.Name, text.Count(c.Count, "call")),
				"Run more tests, or make the operation more frequent. No fault fires in Setup, AtEnd, a cleanup or an invariant.").Guard = c.Name
		}
	}
	if s.Root && s.Graph.Clients > 1 && s.Launched() && len(s.CountersOf(tally.Overlapped)) == 0 {
		advice := "Steps overlap only in the function that an action gives to Call, and no action has made one."
		if len(s.callers()) > 0 {
			advice = "Run more tests, or check that the guards let a client move while another is in a call."
		}
		warn(NeverOverlapped, tally.Counter{}, fmt.Sprintf("the model has %d clients, but no two steps ever overlapped", s.Graph.Clients), advice)
	}
	for _, c := range s.CountersOf(tally.TooManyOrders) {
		warn(Unchecked, c, fmt.Sprintf("the calls on reference %q are unchecked in %s, where they had too many orders to try", c.Name, text.Count(c.Count, "test")),
			"Use fewer clients, a smaller state, fewer calls of Bool in effects, or a reference for each key.").Guard = c.Name
	}
	for _, c := range s.CountersOf(tally.CutOff) {
		if s.Counted(tally.CounterKey{Kind: tally.Called, Name: c.Name}) == 0 {
			warn(Unchecked, c, fmt.Sprintf("no call of %q returned before its test ended, so its checks were always ignored", c.Name),
				"If it is only slow, make it on a Reference, whose calls are waited for.").Transition = c.Name
		}
	}
	if skipped := s.Counted(tally.CounterKey{Kind: tally.EndUnchecked}); skipped > 0 && s.Counted(tally.CounterKey{Kind: tally.EndChecked}) == 0 {
		warn(Unchecked, tally.Counter{}, "every test ended with a blocked call, so AtEnd never ran, and no invariant saw the last steps",
			"Without Synctest, they run only when no call is in flight. Use Synctest, or let the calls time out.")
	}
	return warnings
}

func (s *survey) callNotes() []string {
	if skipped := s.Counted(tally.CounterKey{Kind: tally.EndUnchecked}); skipped > 0 {
		return []string{fmt.Sprintf("%s ended with a blocked call, and so without AtEnd or a last check of the invariants", text.Count(skipped, "test"))}
	}
	return nil
}
