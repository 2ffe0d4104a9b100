// Package gotest fits a run into go test: its flags, deadline, environment, trace
// files and output.
package gotest

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/walk"
	"github.com/gombat/gombat/internal/host/store"
	"github.com/gombat/gombat/internal/host/worker"
)

// maxReserve is the most time before go test's deadline that is kept for shrinking
// and reporting.
const maxReserve = time.Minute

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
	dir       string   // of the trace files
	overrides []string // the MBT_ variables that are set
	ownTests  int64    // how many tests are sure to run without them
	partial   bool     // a trace file could not be read, or the Go test failed by itself
}

// Run makes a run, and reports it to t.
func Run(t *testing.T, job Job) *runner.Run {
	t.Helper()
	if orders := worker.Orders(); orders != nil {
		outside, _, err := environment()
		job.Settings.Apply(outside)
		worker.Take(t, orders, job.Model, job.Settings, host(t), cmp.Or(job.Problem, err))
		return (&runner.Plan{Settings: runner.Settings{Overrides: runner.Overrides{Seed: new(uint64)}}}).Start()
	}
	// Where runs overlap, it may be another one that has failed the Go test.
	surroundings, failedBefore, files := host(t), true, &folder{}
	surroundings.Failed = func() bool { return !failedBefore && t.Failed() && !files.overlapped.Load() }
	s := newSession(t, job, surroundings)
	ctx, searchEnd, shrinkEnd := timetable(t)
	traces := s.Replay
	if traces == nil {
		files = folderOf(t, s.dir)
		defer files.enter()()
		traces, s.partial = files.claim(job.Model.Name()), files.broken
	}
	failedBefore = t.Failed()
	for _, tr := range traces {
		if disabled := s.Follow(ctx, tr); disabled != "" {
			t.Logf("%s was replayed only up to %q, which is disabled", relative(cmp.Or(tr.File, "a trace")), disabled)
		}
		if s.Sum.Skip != nil || s.Sum.Err != nil {
			break
		}
	}
	if s.Replay == nil && !s.Over() && !surroundings.Failed() {
		s.Search(ctx, searchEnd)
	}
	if surroundings.Failed() {
		t.Log(tb.HostFailed)
		// Every replay would print the message of its Fatal again.
		s.Sum.Findings = slices.DeleteFunc(s.Sum.Findings, func(f *runner.Finding) bool { return strings.Contains(f.Stack, "testing.(*common).FailNow") })
		s.partial = true
	}
	if s.Sum.Err != nil {
		refuse(t, s.Sum.Err)
	}
	if s.Sum.Skip != nil && len(s.Sum.Findings) == 0 {
		t.Skip(text.Printable(s.Sum.Skip.Message))
	}
	s.reportFindings(ctx, shrinkEnd)
	s.reportRun()
	return s.Run
}

// newSession plans a job, or ends the Go test with what is wrong with it.
func newSession(t testing.TB, job Job, host runner.Host) *session {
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
	if err = cmp.Or(job.Problem, err); err != nil {
		refuse(t, err)
	}
	job.Settings.Apply(outside)
	plan, err := runner.NewPlan(job.Model, job.Settings, host)
	if err == nil {
		// A test may change the working directory, and hang before it changes back.
		s.dir, err = filepath.Abs(store.Dir(s.name))
	}
	if err != nil {
		refuse(t, err)
	}
	for _, slip := range misspeltVariables() {
		t.Log(slip)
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
		Env:    &tb.Env{Name: t.Name(), Host: t, Alone: sync.OnceValue(func() error { return checkSerial(t) })},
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
	s.Tests, s.Duration = tenth(s.Tests), tenth(s.Duration)
}

// tenth rounds up, so that a budget stays one.
func tenth[N ~int64](n N) N { return n/10 + min(n%10, 1) }

// timetable divides the time that go test has left: the search ends, then the
// shrinking, and then the context, which gives up a step that is still running.
func timetable(t *testing.T) (ctx context.Context, searchEnd, shrinkEnd time.Time) {
	deadline, ok := t.Deadline()
	if !ok {
		return t.Context(), time.Time{}, time.Time{}
	}
	left := time.Until(deadline)
	reserve := min(max(left/4, min(left/2, 2*time.Second)), maxReserve)
	ctx, cancel := context.WithDeadlineCause(t.Context(), deadline.Add(-reserve*6/10), walk.ErrOutOfTime)
	t.Cleanup(cancel)
	return ctx, deadline.Add(-reserve), deadline.Add(-reserve * 7 / 10)
}
