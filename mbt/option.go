package mbt

import (
	"errors"
	"fmt"
	"time"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/runner"
)

// An Option changes how a model is run. Of two that set the same thing, the later
// wins. A value that makes no sense is reported before any test.
type Option interface{ apply(*runner.Settings) error }

type option func(*runner.Settings) error

func (o option) apply(s *runner.Settings) error { return o(s) }

// newOption returns an option that sets something or, if there is a problem, blames
// the line that called for it.
func newOption(problem error, set func(*runner.Settings)) Option {
	if problem != nil {
		problem = fmt.Errorf("%s: %w", source.Caller().Short(), problem)
	}
	return option(func(s *runner.Settings) error {
		set(s)
		return problem
	})
}

func positive[N int | time.Duration](name string, n N) error {
	if n <= 0 {
		return fmt.Errorf("%s(%v): the value must be above 0", name, n)
	}
	return nil
}

func settingsOf(m Runnable, opts []Option) (runner.Settings, error) {
	var s runner.Settings
	var problems []error
	refuse := func(message string) {
		problems = append(problems, fmt.Errorf("%s: %s", source.Caller().Short(), message))
	}
	if builderOf(m) == nil {
		refuse("the model is nil")
	}
	for _, o := range opts {
		if o == nil {
			refuse("an option is nil")
		} else {
			problems = append(problems, o.apply(&s))
		}
	}
	if s.Exhaustive && (s.RandomWalk || s.AbortProbability > 0) {
		refuse("Exhaustive cannot be combined with RandomWalk or AbortProbability")
	}
	return s, errors.Join(problems...)
}

// Seed fixes the seed. The default is a fresh one for each run; 0 is a seed like any other.
func Seed(s uint64) Option { return newOption(nil, func(o *runner.Settings) { o.Seed = &s }) }

// Tests sets the number of tests. With neither this nor [Duration], a run ends after
// 1,000 tests or 10 seconds; with both, at whichever comes first.
func Tests(n int) Option {
	return newOption(positive("Tests", n), func(o *runner.Settings) { o.Tests = int64(n) })
}

// Steps sets the most steps in one test. The default is 100.
func Steps(n int) Option {
	return newOption(positive("Steps", n), func(o *runner.Settings) { o.Steps, o.MaxSteps = n, n })
}

// Duration sets how long the search goes on. Shrinking comes on top.
func Duration(d time.Duration) Option {
	return newOption(positive("Duration", d), func(o *runner.Settings) { o.Duration = d })
}

// ShrinkTime sets how long one failure may be shrunk. The default is 30 seconds under go test, where
// the next run goes on from there; 5 minutes under mbtrun; and no limit for [Explore]. A failure
// that it cuts short says so.
func ShrinkTime(d time.Duration) Option {
	return newOption(positive("ShrinkTime", d), func(o *runner.Settings) { o.ShrinkTime = d })
}

// Workers sets how many tests run at once, in the search and in the shrinking of a slow SUT. The
// default is 1, because SUTs often share globals. It changes no result.
func Workers(n int) Option {
	return newOption(positive("Workers", n), func(o *runner.Settings) { o.Workers = n })
}

// StepTimeout sets how long a step, Setup or a cleanup may take before it fails as
// hung. The default is 10 seconds; 0 means no limit. Go cannot end a hung goroutine,
// so it stays behind, while the test's context ends and its cleanups run.
func StepTimeout(d time.Duration) Option {
	var problem error
	if d != 0 {
		problem = positive("StepTimeout", d)
	}
	return newOption(problem, func(o *runner.Settings) { o.StepTimeout = &d })
}

// MaxFailures sets how many distinct failures are collected before the run ends. The default is 1.
// Three hung tests also end a run. Above 1, several of the tests that failed at each line are
// shrunk, and the result has one entry for each bug that their traces show, up to n.
func MaxFailures(n int) Option {
	return newOption(positive("MaxFailures", n), func(o *runner.Settings) { o.MaxFailures = n })
}

// Disable switches transitions off, to look behind a known bug or to do without a
// feature that the SUT lacks. A name is
// "transition" or "model.transition"; a child that [Model.Children] does not declare
// needs the second form. It raises no warning, and a trace file is replayed only up
// to a disabled step.
func Disable(names ...string) Option {
	pos := source.Caller()
	return newOption(nil, func(o *runner.Settings) {
		for _, name := range names {
			o.Disable = append(o.Disable, runner.Name{Text: text.Name(name), Pos: pos})
		}
	})
}

// AbortProbability ends a test after each step with probability p, for a mix of short
// and long tests.
func AbortProbability(p float64) Option {
	var problem error
	if !(0 <= p && p <= 1) {
		problem = fmt.Errorf("AbortProbability(%v): a probability lies between 0 and 1", p)
	}
	return newOption(problem, func(o *runner.Settings) { o.AbortProbability = p })
}

// LoopLimit lets an instance come back to a state at most n times in a test. After
// that, transitions whose To is that state are passed over. A test that ends so has
// not met a dead end.
func LoopLimit(n int) Option {
	return newOption(positive("LoopLimit", n), func(o *runner.Settings) { o.LoopLimit = n })
}

// RandomWalk replaces the default search by plain walks, which follow the weights
// exactly and draw values uniformly. A step is drawn from the enabled transitions of all
// instances together, so it evaluates the guards of them all.
func RandomWalk() Option { return newOption(nil, func(o *runner.Settings) { o.RandomWalk = true }) }

// Exhaustive replaces the default search by one that tries every test of one step,
// then of two, and so on up to [Steps]. [Result.Exhausted] says whether it got through
// them all within the budget, which by default is 10 seconds. Of a choice with more
// than 1,024 values it tries only a few, and so never gets through. It uses one worker.
func Exhaustive() Option { return newOption(nil, func(o *runner.Settings) { o.Exhaustive = true }) }

// Until ends the run early, once it has covered a percentage of a metric, as for
// [MinCoverage]; if given several times, once it has met every goal. If the budget, by
// default 10 seconds, ends first, the run fails and names what is missing. It uses one worker.
func Until(metric coverage.Metric, percent float64) Option {
	goal := runner.Goal{Metric: metric, Percent: percent}
	return newOption(goalProblem("Until", goal), func(o *runner.Settings) { o.Until = append(o.Until, goal) })
}

// MinCoverage fails a run that has covered less than a percentage of a metric, which is
// above 1 and up to 100. It may be given for several metrics.
func MinCoverage(metric coverage.Metric, percent float64) Option {
	goal := runner.Goal{Metric: metric, Percent: percent}
	return newOption(goalProblem("MinCoverage", goal), func(o *runner.Settings) { o.MinCoverage = append(o.MinCoverage, goal) })
}

func goalProblem(name string, goal runner.Goal) error {
	if err := goal.Check(); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	} else if goal.Percent <= 1 {
		return fmt.Errorf("%s: %v looks like a fraction, not a percentage; for %.4g%%, write %.4[3]g", name, goal.Percent, 100*goal.Percent)
	}
	return nil
}

// MinTests fails a run in which fewer than n tests ran, as when a slow SUT has used up the time. Tests
// that were skipped or discarded do not count. Under -short, n is a tenth, like the budget.
func MinTests(n int) Option {
	return newOption(positive("MinTests", n), func(o *runner.Settings) { o.MinTests = int64(n) })
}

// FailOnWarnings fails a run that has a warning which [Model.Accept] does not cover.
func FailOnWarnings() Option {
	return newOption(nil, func(o *runner.Settings) { o.FailOnWarnings = true })
}

// Synctest runs each test in a [testing/synctest] bubble, where time is fake and
// time.Sleep costs nothing. The test must stop its goroutines, in a cleanup at the
// latest. It works with [Run] and [Fuzz], not with [Explore].
//
// In a build made by "mbtrun instrument", Gombat also decides which goroutine runs, which case of a
// select wins, a map's order, and when timers fire. A test then repeats exactly.
func Synctest() Option { return newOption(nil, func(o *runner.Settings) { o.Synctest = true }) }

// Replay runs one trace in place of the search and the trace files: that of a
// [Failure], one from [ReadTrace], or one written in Go. It fails if the trace does
// not fit the model. It may be given several times.
func Replay(t Trace) Option {
	return newOption(nil, func(o *runner.Settings) { o.Replay = append(o.Replay, t.script()) })
}
