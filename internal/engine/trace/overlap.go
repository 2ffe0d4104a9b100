package trace

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// A Fault is a call of T.Fault that returned true: the Nth with its name, from 1, since its step began.
type Fault struct {
	Name string `json:"name"`
	Nth  int    `json:"nth"`
	// Elsewhere says that the call of an earlier step has met it, whose notes then show it. A replay ignores that.
	Elsewhere bool `json:"elsewhere,omitzero"`
}

func (f Fault) String() string {
	if f.Nth == 1 {
		return fmt.Sprintf("fault %q", f.Name)
	}
	return fmt.Sprintf("fault %q, the %s time", f.Name, ordinal(f.Nth))
}

func ordinal(n int) string {
	if last := n % 10; n%100/10 != 1 && 1 <= last && last <= 3 {
		return fmt.Sprint(n, [...]string{"st", "nd", "rd"}[last-1])
	}
	return fmt.Sprint(n, "th")
}

// Never is the end of a call that was still blocked when its test ended.
const Never = math.MaxInt64

// A Timing says when a step ran, in ticks that only give the order of events. For a step with a call,
// they are those of the call. They are 0 for a step before the test's first call.
type Timing struct {
	Began int64 `json:"began,omitzero"`
	Ended int64 `json:"ended,omitzero"`
	// Failed marks the step that failed, where that need not be the last.
	Failed bool `json:"failed,omitzero"`
}

// RanDuring reports whether the step was running when another began.
func (s *Step) RanDuring(other *Step) bool { return s.Began < other.Began && other.Began < s.Ended }

// IsPlain reports whether the step needs no second client, no overlap and no fault.
func (s *Step) IsPlain() bool {
	return s.By.Client == 0 && !s.Overlaps && !s.Held && len(s.Faults) == 0
}

func (s *Step) usesConcurrency() bool { return !s.IsPlain() || len(s.Schedule) > 0 }

// DependsOnScheduling reports whether replays of the trace may differ by the order of its goroutines.
func (t *Trace) DependsOnScheduling() bool {
	return t.Concurrent || t.Tries > 1 || t.Instrumented != nil || slices.ContainsFunc(t.Steps, func(s *Step) bool { return s.Overlaps })
}

// FailedStep returns the index of the entry that failed.
func (t *Trace) FailedStep() int {
	if i := slices.IndexFunc(t.Steps, func(s *Step) bool { return s.Failed }); i >= 0 {
		return i
	}
	return t.Len()
}

// ByTime returns the indices of the steps in the order in which they ran, and whether any overlapped.
func (t *Trace) ByTime() (order []int, overlapped bool) {
	began := make([]int64, len(t.Steps))
	for i := 1; i < len(t.Steps); i++ {
		order, began[i] = append(order, i), cmp.Or(t.Steps[i].Began, began[i-1])
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(began[a], began[b]) })
	for k := 1; k < len(order); k++ {
		overlapped = overlapped || t.Steps[order[k-1]].RanDuring(t.Steps[order[k]])
	}
	return order, overlapped
}

// Actor names the instance that makes a step.
func (t *Trace) Actor(s *Step) string {
	if s.By.Number == 0 && (t.Clients > 1 || s.By.Client > 0) {
		return fmt.Sprint("client ", s.By.Client)
	}
	return s.By.String()
}
