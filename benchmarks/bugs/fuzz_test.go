package main

import (
	"slices"
	"testing"
	"time"

	"github.com/gombat/gombat/benchmarks/bugs/libraries"
	"github.com/gombat/gombat/benchmarks/bugs/planted"
	"github.com/gombat/gombat/benchmarks/bugs/trial"
)

// FuzzBug is the child process of the tool "fuzz".
func FuzzBug(f *testing.F) { trial.ServeFuzzer(f, slices.Concat(planted.Bugs(), libraries.Bugs())) }

func TestTheFuzzerEndsAtAFailureOrWithItsBudget(t *testing.T) {
	if testing.Short() {
		t.Skip("this builds an instrumented binary")
	}
	t.Cleanup(func() {
		if err := trial.CleanUp(); err != nil {
			t.Error(err)
		}
	})
	fuzz := trial.Tools[slices.IndexFunc(trial.Tools, func(t trial.Tool) bool { return t.Name == "fuzz" })]
	run := func(name string, budget trial.Budget) (trial.Outcome, error) {
		return fuzz.Run(trial.Bug{Name: name}, 1, budget)
	}
	if got, err := run("ring", trial.Budget{Tests: 10_000}); err != nil || !got.Found || got.Steps < got.Length || got.Replays > 0 {
		t.Errorf("got %+v and error %v, want a failure and no replay", got, err)
	}
	// The fuzzer finishes the test in which the budget ends.
	if got, err := run("lock", trial.Budget{Tests: 30}); err != nil || got.Found || got.Capped || got.Steps/trial.TestSteps != 30 {
		t.Errorf("got %+v and error %v, want about 3000 steps that pass", got, err)
	}
	if got, err := run("lock", trial.Budget{Tests: 10_000, Time: time.Nanosecond}); err != nil || !got.Capped {
		t.Errorf("got %+v and error %v, want a capped run", got, err)
	}
	if _, err := run("unlisted", trial.Budget{Tests: 1}); err == nil {
		t.Error("a bug that is in no list was run")
	}
}
