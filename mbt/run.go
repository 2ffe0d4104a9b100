package mbt

import (
	"cmp"
	"context"
	"testing"
	"time"

	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/host/gotest"
)

// Run tests a model, and reports to t.
//
// It first replays the trace files in testdata/mbt/<test name>, and then generates
// tests. A failure is shrunk, printed, and saved there. If there is none, Run logs
// the coverage and the warnings. Without -v, where go test hides that log, it prints
// a line for each warning on standard error. A run that executes no step fails, and
// so does one that -timeout stops before the end of a trace file. A malformed model
// or option ends t at once.
//
// Under -short the budget is a tenth. Run stops in time to report before go test's
// -timeout. These environment variables override the options, and are logged:
// MBT_SEED, MBT_TESTS, MBT_DURATION, MBT_STEPS, MBT_WORKERS, MBT_MAX_FAILURES,
// MBT_STEP_TIMEOUT and MBT_SHRINK_TIME. MBT_STEPS can lower a [Steps] given in code, but not
// raise it. MBT_TESTS=0 replays the trace files, generates nothing, and checks no gate.
//
// Under mbtrun, the campaign makes the run and reports it. Run then returns an empty
// Result, or does not return.
func Run(t *testing.T, m Runnable, opts ...Option) *Result {
	t.Helper()
	return resultOf(gotest.Run(t, jobOf(m, opts)))
}

// Fuzz lets go test -fuzz steer the walk by the code coverage of the SUT. A failure
// is shrunk and saved as a trace file, as by [Run]. Without -fuzz, it replays the
// trace files and a few fixed inputs.
//
// Options that set a budget, a search or a gate have no effect: the fuzzer decides.
// [Replay] is refused. The default [StepTimeout] is 2 seconds, to come before the
// fuzzer's own.
func Fuzz(f *testing.F, m Runnable, opts ...Option) {
	f.Helper()
	gotest.Fuzz(f, jobOf(m, opts))
}

func jobOf(m Runnable, opts []Option) gotest.Job {
	settings, err := settingsOf(m, opts)
	return gotest.Job{Model: builderOf(m), Settings: settings, Problem: err}
}

// Explore tests a model without a testing.T. It reads no environment variable and
// touches no file. Failures are in the result; the error is for a malformed model or
// option. When ctx ends, Explore returns promptly, with what it has and ctx.Err().
func Explore(ctx context.Context, m Runnable, opts ...Option) (*Result, error) {
	return explore(ctx, m, opts, nil)
}

// explore is Explore with the function that makes synctest bubbles, which may be nil.
func explore(ctx context.Context, m Runnable, opts []Option, bubble func(func())) (*Result, error) {
	settings, err := settingsOf(m, opts)
	if err != nil {
		return nil, err
	}
	plan, err := runner.NewPlan(m.builder(), settings, runner.Host{Env: &tb.Env{Name: m.builder().Name()}, Bubble: bubble})
	if err != nil {
		return nil, err
	}
	run := plan.Start()
	for _, t := range plan.Replay { // one that ctx stops makes the error below
		run.ReplayTrace(ctx, t)
	}
	if plan.Replay == nil {
		run.Search(ctx, time.Time{})
		for _, f := range run.Sum.Findings {
			run.Minimize(ctx, f, &runner.Shrinking{})
		}
		run.GroupFindings(ctx, time.Time{})
	}
	return resultOf(run), cmp.Or(run.Sum.Err, ctx.Err())
}
