package mbt

import (
	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/host/console"
)

// A Result is what a run found.
type Result struct {
	Seed uint64
	// Tests and Steps count what was executed while searching and replaying trace
	// files. Shrinking is not counted.
	Tests, Steps int64
	// Failures has an entry for each bug, in the order of their first tests.
	Failures []Failure
	Coverage *coverage.Report
	// Unmet describes each goal of [Until], [MinCoverage], [MinTests] or [FailOnWarnings] that a
	// run without failures did not meet. It also says if a property discarded nearly all its tests.
	Unmet []string
	// Exhausted says that an [Exhaustive] search tried every test.
	Exhausted bool
	// Skipped says that the Setup of every test called Skip.
	Skipped bool
	// SkippedTests is how many of the Tests were skipped by their Setup.
	SkippedTests int64

	_ struct{}
}

// A Failure stands for all the tests that show one bug; see [MaxFailures].
type Failure struct {
	// Kind is "assertion", "error" (not declared), "panic", "timeout", "not-linearizable", "stuck",
	// "misuse" (of this package), "misfit" (of a trace that was replayed) or, from Run under -race, "race".
	Kind string
	Pos  string // file:line in the user's code
	// Message has the headline on its first line. A panic's or a hang's stack follows,
	// and how a flaky failure behaved on replay.
	Message string
	Trace   Trace // shrunk
	// Others are further ways to reach the same bug, by other transitions. None is shorter than Trace.
	Others []Trace
	// Flaky says that the failure did not repeat every time. If it never did, Message
	// and Trace are those of the test that found it.
	Flaky bool
	// PartlyShrunk says that time ran out before shrinking did; see [ShrinkTime].
	PartlyShrunk bool
	Count        int64 // how many tests failed this way

	finding *runner.Finding
}

// String returns the failure as [Run] prints it.
func (f Failure) String() string {
	if f.finding == nil {
		return f.Message
	}
	return console.Failure(f.finding)
}

func resultOf(run *runner.Run) *Result {
	r := &Result{
		Seed: *run.Seed, Tests: run.Sum.Tests, Steps: run.Sum.Steps, Coverage: run.Report(),
		Unmet: run.Unmet(), Exhausted: run.Exhausted(), Skipped: run.Sum.Skipped(), SkippedTests: run.Sum.Skips,
	}
	for _, f := range run.Sum.Findings {
		var others []Trace
		for _, other := range f.Others {
			others = append(others, traceOf(other.Trace))
		}
		r.Failures = append(r.Failures, Failure{
			Kind: string(f.Kind), Pos: string(f.Pos), Message: messageOf(f), Trace: traceOf(f.Trace), Others: others,
			Flaky: f.Flaky != "", PartlyShrunk: f.Unfinished, Count: f.Count, finding: f,
		})
	}
	return r
}

func messageOf(f *runner.Finding) string {
	message := f.Message
	if f.During != tb.InAction {
		message += "\nin " + string(f.During)
	}
	if f.Stack != "" {
		message += "\n" + f.Stack
	}
	if note := console.Repeatability(f); note != "" {
		message += "\n" + note
	}
	return message
}
