package planted_test

import (
	"testing"

	"github.com/gombat/gombat/benchmarks/bugs/planted"
	"github.com/gombat/gombat/benchmarks/bugs/trial"
)

func TestGombatFindsAndShrinksEachBug(t *testing.T) {
	for _, bug := range planted.Bugs() {
		t.Run(bug.Name, func(t *testing.T) {
			for seed := uint64(1); seed <= 3; seed++ {
				meter := trial.NewMeter(trial.Budget{Tests: 10_000})
				result, err := bug.Explore(seed, meter)
				if err != nil {
					t.Fatal(err)
				}
				if len(result.Failures) != 1 {
					t.Fatalf("seed %d: %d failures, want 1", seed, len(result.Failures))
				}
				f := result.Failures[0]
				if f.Kind != "error" || f.Flaky || len(f.Trace.Steps) != bug.Shortest {
					t.Errorf("seed %d: want the planted error in %d steps, got\n%v", seed, bug.Shortest, f)
				}
				if got := meter.Outcome().Length; got != len(f.Trace.Steps) {
					t.Errorf("seed %d: the meter counted %d steps in a trace of %d", seed, got, len(f.Trace.Steps))
				}
			}
		})
	}
}

func TestTwinsPassUnderEveryTool(t *testing.T) {
	for _, twin := range planted.Twins() {
		for _, tool := range trial.Tools {
			if !tool.Runs(twin) || tool.InChild { // a child would take the twin's name for the bug's
				continue
			}
			t.Run(twin.Name+"/"+tool.Name, func(t *testing.T) {
				// Gombat gets enough to reach each bug's place; the slower tools, a sample.
				budget := trial.Budget{Tests: 30}
				if tool.Name == "gombat" {
					budget.Tests = 2000
				}
				got, err := tool.Run(twin, 1, budget)
				if err != nil || got.Found || got.Steps == 0 {
					t.Errorf("got %+v and error %v, want steps and no failure", got, err)
				}
			})
		}
	}
}
