// Package gotest fits a run into go test: its flags, deadline, environment, trace
// files and output.
package gotest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/host/wire"
	"github.com/gombat/gombat/internal/host/worker"
)

// A Job is a call of mbt.Run or mbt.Fuzz.
type Job struct {
	Model    *graph.Builder
	Settings runner.Settings
	Problem  error // with the options
}

// A session is a run within a Go test.
type session struct {
	*runner.Run
	t         testing.TB
	name      string
	overrides []string // the MBT_ variables that are set
	ownTests  int64    // how many tests are sure to run without them
	partial   bool     // a trace file could not be read or finished, or the Go test failed by itself
	direct    bool     // see wire.Config.Direct

	skippedTraces []string // a sentence on each that was not replayed as it was saved
}

// Run makes a run, and reports it to t.
func Run(t *testing.T, job Job) *runner.Run {
	t.Helper()
	config := worker.Config()
	if config == nil {
		return run(t, job, nil).Run
	}
	if config.Direct != nil && job.Model != nil && config.Call.Test == t.Name() && config.Call.Model == job.Model.Name() {
		return runDirect(t, job, config)
	}
	outside, _, err := environment()
	job.Settings.Apply(outside)
	worker.HandleCall(t, config, job.Model, job.Settings, host(t), cmp.Or(job.Problem, err))
	return (&runner.Plan{Settings: runner.Settings{Overrides: runner.Overrides{Seed: new(uint64)}}}).Start()
}

// run is Run in a process that go test has started, or in a direct run of mbtrun.
func run(t *testing.T, job Job, direct *wire.Config) *session {
	t.Helper()
	// Where runs overlap, it may be another one that has failed the Go test.
	surroundings, failedBefore, files := host(t), true, &traceFolder{}
	surroundings.Failed = func() bool { return !failedBefore && t.Failed() && !files.overlapped.Load() }
	surroundings.FailOnRace = true
	s := newSession(t, job, surroundings, direct)
	times := deadlinesOf(t)
	ctx := times.context(t)
	traces := s.Replay
	if traces == nil {
		files = folderOf(t)
		defer files.enter()()
		traces, s.partial = files.claim(job.Model.Name()), files.broken
	}
	failedBefore = t.Failed()
	s.replayTraces(ctx, traces)
	if s.searches() && !s.Over() && !surroundings.Failed() && ctx.Err() == nil {
		s.Search(ctx, times.searchEnd)
		s.checkFinished(ctx)
	}
	raced := slices.ContainsFunc(s.Sum.Findings, func(f *runner.Finding) bool { return f.Kind == tb.Race })
	if surroundings.Failed() && !raced && !s.partial {
		t.Log(tb.HostFailed)
		// A Goexit came from the Go test's Fatal, whose message every replay would print again.
		s.Sum.Findings = slices.DeleteFunc(s.Sum.Findings, func(f *runner.Finding) bool { return f.Goexit })
		s.partial = true
	}
	s.reportFindings(ctx, times.shrinkEnd)
	s.reportRun(times.searchEnd)
	return s
}

// searches reports whether the run generates tests.
func (s *session) searches() bool { return s.Replay == nil && !s.FilesOnly }

// runDirect makes one call of a direct run, and ends the Go test if the call fails.
func runDirect(t *testing.T, job Job, config *wire.Config) *runner.Run {
	t.Helper()
	fmt.Fprint(os.Stderr, wire.DirectBegins)
	s := run(t, job, config)
	if len(s.Sum.Findings) > 0 || s.partial {
		t.FailNow()
	}
	fmt.Fprint(os.Stderr, wire.DirectPassed)
	return s.Run
}

// replayTraces replays some traces, and says which of them did not run to their end.
func (s *session) replayTraces(ctx context.Context, traces []*trace.Trace) {
	s.t.Helper()
	for i := 0; i < len(traces) && s.Sum.Err == nil; i++ {
		name := relative(cmp.Or(traces[i].File, "a trace"))
		followed := s.ReplayTrace(ctx, traces[i])
		if followed.Schedule != "" {
			s.skippedTraces = append(s.skippedTraces, name+": "+followed.Schedule)
		}
		switch {
		case followed.Stopped:
			fail(s.t, name+" was not replayed to its end, because go test's -timeout drew near; raise that")
			s.partial = true
		case followed.Defaulted != nil && followed.Disabled == "":
			s.t.Logf("%s: %s; mbtrun replay --update writes that into the file", name, text.Line(strings.Join(followed.Defaulted, "; ")))
		case followed.Disabled != "":
			s.t.Logf("%s was replayed only up to %q, which is disabled", name, followed.Disabled)
		case followed.Skip != nil:
			s.skippedTraces = append(s.skippedTraces, name+" was not replayed, because "+runner.Skipper(s.Walk.Model.Property)+" skipped it: "+followed.Skip.Headline())
		}
	}
}

// checkFinished fails the Go test if a generated test was still running when its context ended.
// That test has no verdict, and may have been waiting for ever.
func (s *session) checkFinished(ctx context.Context) {
	if ctx.Err() != nil && len(s.Sum.Findings) == 0 {
		fail(s.t, "a test was still running as go test's -timeout drew near, and was stopped; raise -timeout, or set a StepTimeout to see where it waits")
		s.partial = true
	}
}

// newSession plans a job, or ends the Go test with what is wrong with it.
func newSession(t testing.TB, job Job, host runner.Host, direct *wire.Config) *session {
	t.Helper()
	s := &session{t: t, name: t.Name(), ownTests: job.Settings.Tests}
	if job.Settings.Duration > 0 {
		s.ownTests = 0
	} else if s.ownTests == 0 {
		s.ownTests = runner.DefaultTests
	}
	if testing.Short() {
		shorten(&job.Settings)
	}
	outside, overrides, err := environment()
	err = cmp.Or(job.Problem, err)
	if err != nil {
		refuse(t, err)
	}
	job.Settings.Apply(outside)
	job.Settings.ShrinkTime = cmp.Or(job.Settings.ShrinkTime, defaultShrinkTime)
	if direct != nil {
		s.direct = true
		direct.ApplyDirect(&job.Settings)
	}
	plan, err := runner.NewPlan(job.Model, job.Settings, host)
	if err != nil {
		refuse(t, err)
	}
	for _, note := range misspeltVariables() {
		t.Log(note)
	}
	if len(overrides) > 0 {
		t.Logf("from the environment: %s", strings.Join(overrides, " "))
	}
	s.Run, s.overrides = plan.Start(), overrides
	return s
}

// host returns the surroundings that a Go test gives a run.
func host(t *testing.T) runner.Host {
	return runner.Host{
		Bubble: func(f func()) { synctest.Test(t, func(*testing.T) { f() }) },
		Env:    &tb.Env{Name: t.Name(), Host: t, CheckSerial: sync.OnceValue(func() error { return checkSerial(t) })},
	}
}

// checkSerial asks package testing, which tells only by a panic, whether a test is
// parallel. Setting a variable to its own value changes nothing.
func checkSerial(t *testing.T) (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("it cannot be used in a parallel test")
		}
	}()
	t.Setenv("PATH", os.Getenv("PATH"))
	return nil
}

func shorten(s *runner.Settings) {
	s.FillBudget()
	s.Tests, s.Duration, s.MinTests = tenth(s.Tests), tenth(s.Duration), tenth(s.MinTests)
}

// tenth rounds up, because a budget of 0 would mean no limit.
func tenth[N ~int64](n N) N { return n/10 + min(n%10, 1) }
