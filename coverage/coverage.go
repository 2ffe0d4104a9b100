// Package coverage says how much of a model a run has exercised, and what that
// reveals about the model itself.
//
// Beside states and transitions it counts both results of every guard. A guard
// that only ever has one result is a flaw. If it is always false, its transition is
// useless. If it is always true, it is really an invariant. See [Report.Warnings].
package coverage

import (
	"slices"

	"github.com/gombat/gombat/internal/engine/tally"
)

// A Report is the coverage of some tests. It does not change once it is made. A
// nil or zero Report is the coverage of no tests.
type Report tally.Counts

func (r *Report) models() []*tally.Model {
	if r == nil {
		return nil
	}
	return (*tally.Counts)(r).Models()
}

// A survey gives a model's counts the methods that turn them into items and warnings.
type survey struct{ *tally.Survey }

func newSurvey(m *tally.Model) *survey { return &survey{tally.NewSurvey(m)} }

// A Metric is a kind of thing to cover. What is disabled, or can be reached only
// through something disabled, is left out of every metric. A property has nothing
// that they count but Faults.
type Metric string

// The metrics.
const (
	// States counts the instances that started or arrived in each state.
	States Metric = "states"
	// Transitions counts the steps of each transition, from each of its states.
	Transitions Metric = "transitions"
	// Outcomes counts, for a transition with NextIf or Catch, each way it can end.
	Outcomes Metric = "outcomes"
	// Pairs counts each outcome of a transition followed, in the same instance, by
	// each transition that can follow. A model with over a million has none counted:
	// it has no items, and makes [Report.Percent] 0.
	Pairs Metric = "pairs"
	// Guards counts the true and the false results of each guard and Require.
	Guards Metric = "guards"
	// Faults counts how often each name given to Fault has fired. A name is known once it has been given.
	Faults Metric = "faults"
	// OverlappingPairs counts, for every two transitions that make calls, the steps of one that began
	// during a call of the other. It also lists the transitions without calls that have begun during one.
	OverlappingPairs Metric = "overlapping-pairs"
)

// Items returns everything that a metric counts, covered or not.
func (r *Report) Items(metric Metric) []Item {
	var items []Item
	for _, m := range r.models() {
		newSurvey(m).eachItem(metric, func(item Item) { items = append(items, item) })
	}
	return items
}

// Missing returns the items of a metric that were not covered.
func (r *Report) Missing(metric Metric) []Item {
	var missing []Item
	for _, m := range r.models() {
		s := newSurvey(m)
		covered, all := s.count(metric)
		missing = slices.Grow(missing, int(all-covered))
		s.eachItem(metric, func(item Item) {
			if item.Count == 0 {
				missing = append(missing, item)
			}
		})
	}
	return missing
}

// Percent returns how much of a metric is covered, from 0 to 100. If there is
// nothing to cover, it is 100. If the metric was not counted, it is 0; see [Pairs].
func (r *Report) Percent(metric Metric) float64 {
	if metric == Pairs && !(*tally.Counts)(r).HasAllPairs() {
		return 0
	}
	var covered, all int64
	for _, m := range r.models() {
		c, a := newSurvey(m).count(metric)
		covered, all = covered+c, all+a
	}
	if all == 0 {
		return 100
	}
	return float64(100*covered) / float64(all)
}

// count returns how many of a metric's items are covered, and how many there are.
func (s *survey) count(metric Metric) (covered, all int64) {
	if metric == Pairs && !s.Graph.Property {
		return s.CountPairs()
	}
	s.eachItem(metric, func(item Item) { covered, all = covered+min(item.Count, 1), all+1 })
	return covered, all
}
