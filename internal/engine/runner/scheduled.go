package runner

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/schedule"
	"github.com/gombat/gombat/internal/engine/shrink"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// Under a scheduler a trace repeats exactly, but its schedule seldom fits once a step is gone. So a
// candidate is first tried with what is left of the schedule, and then with random ones. Those have
// fixed seeds, so the result is still a function of the finding.

const (
	// scheduleBudget bounds the steps of all tries, in the unit of stepBudget.
	scheduleBudget = 1_500_000
	// schedulesPerCandidate bounds the tries of one candidate.
	schedulesPerCandidate = 1500
	// otherSchedules is how many failing schedules of the shrunk steps are found afresh, since one may need fewer preemptions.
	otherSchedules = 12
	// mostSavedTries bounds what a trace file costs once its bug is fixed.
	mostSavedTries = 20_000
)

// minimizeScheduled shrinks a finding together with its schedule. It returns false if that does not repeat.
func (r *repeater) minimizeScheduled(models []*graph.Model) bool {
	r.budget = scheduleBudget
	best, _, failed := r.try(r.Trace, 1, walk.Shrinking)
	if !failed {
		return false
	}
	subject := func(tries int) shrink.Subject {
		shortest := best
		return shrink.Subject{Spent: r.isSpent, Models: models, Hasty: tries > 1, Replay: func(t *trace.Trace) (*trace.Trace, bool) {
			actual, failed := r.tryAndSimplify(t, min(tries, 1+stepsPerCandidate/(t.Len()+stepsPerTry)))
			if failed && actual.Len() < shortest.Len() {
				shortest = actual
			}
			if r.Progress != nil {
				r.Progress(shortest, r.Replays)
			}
			return actual, failed
		}}
	}
	// Few tries make the large cuts cheaply, and more are needed only for a failure that is rare.
	best = shrink.Shrink(r.simplifySchedule(best), subject(1))
	rate := 1.0
	for tries := fewestTries; best.Instrumented != nil && !r.isSpent() && !r.isSlow(); {
		best = shrink.Shrink(best, subject(tries))
		best, rate = r.resample(best)
		needed := int(math.Min(thoroughTries/rate, schedulesPerCandidate))
		if needed <= tries {
			break
		}
		tries = min(max(needed, 2*tries), 8*tries, schedulesPerCandidate)
	}
	best = shrink.Shrink(best, subject(1))
	if r.sequential {
		return true
	}
	r.Unfinished = r.outOfTime()
	r.concludeScheduled(best, rate)
	return true
}

// tryAndSimplify is try for a candidate, whose random schedule must not make it seem worse than it is.
func (r *repeater) tryAndSimplify(t *trace.Trace, tries int) (actual *trace.Trace, failed bool) {
	actual, n, failed := r.try(t, tries, walk.Shrinking)
	if failed && n > 1 {
		actual = r.simplifySchedule(actual)
	}
	return actual, failed
}

func (r *repeater) simplifySchedule(t *trace.Trace) *trace.Trace {
	return shrink.Schedule(t, shrink.Subject{Spent: r.isSpent, Replay: func(t *trace.Trace) (*trace.Trace, bool) {
		actual, _, failed := r.try(t, 1, walk.Shrinking)
		return actual, failed
	}})
}

// resample tries the steps of a trace with random schedules. It returns the simplest failing trace, and
// the share of the schedules that fail.
func (r *repeater) resample(best *trace.Trace) (simplest *trace.Trace, rate float64) {
	steps := best.WithDepartures(func(_ int, d *schedule.Departure) bool { return d.Kind == schedule.Await })
	hits, tries := 0, 0
	for most := 2 * stepsPerCandidate / (best.Len() + stepsPerTry); hits < otherSchedules && tries < most && !r.isSpent(); {
		steps.Seed++
		actual, n, failed := r.try(steps, min(most-tries, schedulesPerCandidate), walk.Shrinking)
		if failed && n == 1 { // it needs no departure, so every edit of its steps is likely to fail or pass at once
			return shrink.Simpler(best, actual), 1
		}
		tries += n
		if failed {
			best, hits = shrink.Simpler(best, r.simplifySchedule(actual)), hits+1
		}
	}
	return best, max(float64(hits), 0.5) / float64(max(tries, 1))
}

func (r *repeater) concludeScheduled(best *trace.Trace, rate float64) {
	original := r.Trace
	actual, _, failed := r.try(best, fewestTries, walk.Explaining)
	if !failed && r.isSlow() { // the short wait has let the shrinker remove too much
		best = original
		actual, _, failed = r.try(best, 1, walk.Explaining)
	}
	if failed {
		best = actual.WithStableElements(func() (again *trace.Trace) {
			if !r.isSlow() && slices.ContainsFunc(actual.Steps, hasPick) {
				again, _, _ = r.try(actual, 1, walk.Explaining)
			}
			return again
		})
		r.Failure = *r.failures[actual]
	} else if r.failures[best] != nil {
		r.Failure = *r.failures[best]
	}
	r.Trace = best
	r.Trace.Failure, r.Trace.Divergence = r.Headline(), ""
	hits, tries := 0, 0
	for ; tries < confirmations && !r.isSlow() && !r.outOfTime(); tries++ {
		if _, _, failed := r.try(best, 1, walk.Shrinking); failed {
			hits++
		}
	}
	if hits < tries {
		r.Flaky = fmt.Sprintf("this trace failed in %d of %d replays, although its schedule was followed; something else is random, or is not instrumented", hits, tries)
	}
	if rate < 1 || hits < tries {
		r.Trace.Tries = int(math.Min(math.Ceil(regressionTries/rate), mostSavedTries))
	}
}

// ScheduleNote says why a trace did not get its schedule or its tries, and what was done instead. It is ""
// if it did. actual is the trace's replay, and may be nil.
func (p *Plan) ScheduleNote(t, actual *trace.Trace) string {
	if actual == nil {
		return ""
	}
	tries := text.Count(max(actual.Tries, 1), "time")
	if missing := slices.DeleteFunc(slices.Clone(t.Instrumented), func(path string) bool { return slices.Contains(p.Walk.Instrumented, path) }); len(missing) > 0 {
		return fmt.Sprintf("its schedule needs an instrumented build and Synctest, so it was only tried %s; to replay it exactly, give go test %s, or mbtrun --instrument",
			tries, OverlayFlag(t.Instrumented))
	}
	if actual.Divergence != "" {
		return fmt.Sprintf("the replay diverged from its schedule at %s; so it was tried %s, with schedules close to that and with random ones", actual.Divergence, tries)
	}
	if actual.Failure == "" && max(actual.Tries, 1) < t.Tries {
		return fmt.Sprintf("it asks for %d tries, but was tried only %s in %v, which may have missed its failure", t.Tries, tries, longestFileTime)
	}
	return ""
}

// UnusedScheduler returns a sentence for a run whose calls Go has ordered in an instrumented build, or "".
func (p *Plan) UnusedScheduler(report *coverage.Report) string {
	if rewritten, _ := schedule.Packages(); rewritten == nil || p.Synctest || len(report.Items(coverage.OverlappingPairs)) == 0 {
		return ""
	}
	return "the build is instrumented, but Go has ordered the goroutines, since the run lacks the option mbt.Synctest()"
}

// OverlayFlag returns the flag of go test that instruments some packages, as a shell reads it.
func OverlayFlag(patterns []string) string {
	var words []string
	for _, pattern := range patterns {
		words = append(words, text.ShellWord(pattern))
	}
	return `-overlay "$(mbtrun instrument ` + strings.Join(words, " ") + `)"`
}
