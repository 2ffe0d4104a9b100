package runner

import (
	"fmt"
	"math"
	"slices"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/shrink"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// A failure that depends on Go's scheduling shows in only some replays. So each candidate is tried as
// often as the rate of the best trace calls for, and that rate is estimated all along.

const (
	// stepBudget is how many steps all the tries may take together, counting stepsPerTry more for each try.
	stepBudget, stepsPerTry = 6_000_000, 4
	// stepsPerCandidate bounds the tries of one candidate, in the same unit.
	stepsPerCandidate = 30_000
	// At a rate p, n/p tries miss a failure with a chance of e^-n. The first round of shrinking can afford
	// to miss some, and a regression test must not.
	hastyTries, thoroughTries, regressionTries = 2, 5, 20
	// fewestTries is for a failure that does not show every time, since a candidate may show it more rarely.
	fewestTries = 16
	// A rate is measured until there are measuredHits.
	measuredHits = 20
)

// A repeater shrinks one failure that depends on Go's scheduling.
type repeater struct {
	*minimizer
	budget, stepsSpent int
	// meanTries estimates the tries that the best trace takes to fail.
	meanTries float64
	failures  map[*trace.Trace]*tb.Failure // of the replays that have failed
	// sequential is set once a candidate has shown the failure with no overlap.
	sequential bool
}

// minimizeByRepeating shrinks the finding. If that turns out to fail without overlapping calls, it changes
// the finding to that failure instead, and returns true.
func (m *minimizer) minimizeByRepeating(models []*graph.Model) (ordinary bool) {
	r := &repeater{minimizer: m, failures: map[*trace.Trace]*tb.Failure{}}
	if m.Trace.Instrumented != nil && r.minimizeScheduled(models) {
		return r.sequential
	}
	r.budget = stepBudget
	r.try(shrink.Sequential(m.Trace), 1, walk.Shrinking)
	best, hits, tries := r.measure(m.Trace, 3)
	if hits == 0 { // a shorter trace gets more tries, and may show it all the same
		best = m.Trace
	}
	for round, factor := 0, hastyTries; round < 4 && !r.isSpent(); round, factor = round+1, thoroughTries {
		before, triesBefore := best, r.triesFor(best, factor)
		best = r.shrink(best, factor, models)
		if r.failures[best] == nil {
			break
		}
		_, hits, tries = r.measure(best, measuredHits)
		if hits == tries && round > 0 || best == before && triesBefore*2 >= r.triesFor(best, thoroughTries) {
			break
		}
	}
	if r.sequential {
		return true
	}
	m.Unfinished = m.outOfTime()
	if r.failures[best] == nil {
		m.Trace = m.Trace.Completed()
		if !m.Unfinished {
			m.Flaky = fmt.Sprintf("it did not repeat in %d replays", m.Replays)
		}
		return false
	}
	r.conclude(best, hits, tries)
	return false
}

func (r *repeater) isSpent() bool {
	return r.sequential || r.stepsSpent >= r.budget || r.spent >= replayBudget || r.outOfTime()
}

// try replays a trace until it fails, at most some number of times. It returns the last replay, which may
// be nil, and how many there were.
func (r *repeater) try(t *trace.Trace, most int, detail walk.Detail) (actual *trace.Trace, tries int, failed bool) {
	repeated := *t
	repeated.Tries = most
	failure, actual := r.replay(&repeated, detail, (r.isSlow() || r.Kind == tb.Stuck) && detail != walk.Explaining)
	tries = most
	if actual != nil {
		actual = new(*actual)
		tries, actual.Tries = max(actual.Tries, 1), 0
	}
	r.Replays, r.stepsSpent = r.Replays+tries, r.stepsSpent+tries*(t.Len()+stepsPerTry)
	r.spendOn(failure)
	failed = r.same(failure)
	if actual == nil {
		return nil, tries, false
	}
	if failed && tries == 1 && !actual.DependsOnScheduling() && !r.sequential {
		r.Failure, r.Trace, r.sequential = *failure, actual, true
	}
	if failed {
		r.failures[actual] = failure
	}
	return actual, tries, failed
}

// measure replays a trace until it has failed some times, or has had its share of the budget.
func (r *repeater) measure(t *trace.Trace, wanted int) (failing *trace.Trace, hits, tries int) {
	if r.isSlow() {
		wanted = min(wanted, 5)
	}
	most := 4 * stepsPerCandidate / (t.Len() + stepsPerTry)
	for requests := 0; hits < wanted && tries < most && requests < 2*wanted && !r.sequential && (requests == 0 || !r.outOfTime()); requests++ {
		reseeded := *t
		reseeded.Seed = uint64(requests)
		actual, n, failed := r.try(&reseeded, (most-tries+1)/2, walk.Shrinking)
		tries += n
		if failed {
			failing, hits = actual, hits+1
		}
	}
	r.meanTries = float64(tries) / float64(max(hits, 1))
	return failing, hits, tries
}

// triesFor returns how often a candidate must pass to count as passing.
func (r *repeater) triesFor(t *trace.Trace, factor int) int {
	if r.meanTries < 1.05 {
		return factor
	}
	return min(max(int(float64(factor)*r.meanTries), factor*fewestTries/hastyTries), max(stepsPerCandidate/(t.Len()+stepsPerTry), fewestTries))
}

func (r *repeater) shrink(best *trace.Trace, factor int, models []*graph.Model) *trace.Trace {
	shortest := best
	return shrink.Shrink(best, shrink.Subject{
		Replay: func(t *trace.Trace) (*trace.Trace, bool) {
			actual, tries, failed := r.try(t, r.triesFor(t, factor), walk.Shrinking)
			if failed {
				r.meanTries += (float64(tries) - r.meanTries) / 4
				if actual.Len() < shortest.Len() {
					shortest = actual
				}
			}
			if r.Progress != nil {
				r.Progress(shortest, r.Replays)
			}
			return actual, failed
		},
		Spent:  r.isSpent,
		Models: models,
		Hasty:  factor == hastyTries,
	})
}

// conclude gives the finding its shrunk trace, with results and a rate. This is done even if time has run out.
func (r *repeater) conclude(best *trace.Trace, hits, tries int) {
	rate := float64(max(hits, 1)) / float64(max(tries, 1))
	needed := int(math.Min(math.Ceil(regressionTries/rate), trace.MaxTries))
	original, failure := r.Trace, r.failures[best]
	actual, _, failed := r.try(best, needed, walk.Explaining)
	switch {
	case failed:
		again := func() *trace.Trace {
			if r.isSlow() || r.outOfTime() || !slices.ContainsFunc(actual.Steps, hasPick) {
				return nil
			}
			second, _, _ := r.try(actual, needed, walk.Explaining)
			return second
		}
		best, failure = actual.WithStableElements(again), r.failures[actual]
	case r.isSlow() && !r.outOfTime():
		// With the short timeout, a call that is only slow counts as stuck, so the shrinker may have removed too much.
		best, failure, hits = original.Completed(), &r.Failure, 0
	}
	r.Failure, r.Trace = *failure, best
	r.Trace.Failure = r.Headline()
	switch {
	case hits == 0:
		r.Flaky = "it repeats only rarely"
	case hits < tries:
		r.Flaky = fmt.Sprintf("this trace failed in %d of %d replays", hits, tries)
	default:
		r.Rate = fmt.Sprintf("this trace failed in all of %d replays", tries)
	}
	if r.Flaky != "" {
		r.Trace.Tries, r.Trace.Concurrent = needed, true
	}
}

func hasPick(s *trace.Step) bool {
	return slices.ContainsFunc(s.Choices, func(c trace.Choice) bool { return c.IsPick() })
}
