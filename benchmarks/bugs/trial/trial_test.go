package trial_test

import (
	"slices"
	"testing"
	"time"

	"github.com/gombat/gombat/benchmarks/bugs/trial"
)

// inProcess has the tools that can run a subject which a test has made.
var inProcess = slices.DeleteFunc(slices.Clone(trial.Tools), func(t trial.Tool) bool { return t.InChild })

// A ledger counts what a meter should, by itself.
type ledger struct{ setups, closes, steps, setupsAtFailure, stepsAtFailure int }

// subject fails at its third "up", unless that is disabled.
func (l *ledger) subject() trial.Bug {
	add := func(by int) func(*int, trial.Values) error {
		return func(n *int, _ trial.Values) error {
			*n += by
			return nil
		}
	}
	spec := &trial.Spec[*int]{
		Name: "three",
		Setup: func(trial.Values) *int {
			l.setups++
			return new(int)
		},
		Shadow:  func(trial.Values) *int { return new(int) },
		Close:   func(*int) { l.closes++ },
		Actions: []trial.Action[*int]{{Name: "up", Do: add(1)}, {Name: "wait", Do: add(0)}},
		Invariant: func(n *int) error {
			l.steps++
			if *n == 3 && l.stepsAtFailure == 0 {
				l.setupsAtFailure, l.stepsAtFailure = l.setups, l.steps
			}
			return trial.Expect("three", *n == 3, false)
		},
	}
	return spec.Bug(3)
}

func TestEveryToolIsMeteredAlike(t *testing.T) {
	for _, tool := range inProcess {
		t.Run(tool.Name, func(t *testing.T) {
			var l ledger
			got, err := tool.Run(l.subject(), 1, trial.Budget{Tests: 100})
			want := trial.Outcome{Found: true, Steps: l.stepsAtFailure, Time: got.Time, Replays: l.setups - l.setupsAtFailure, Length: 3}
			if err != nil || got != want {
				t.Errorf("got %+v and error %v, want %+v", got, err, want)
			}
			if l.closes != l.setups {
				t.Errorf("%d Setups, but %d Closes", l.setups, l.closes)
			}
		})
	}
}

func TestEveryToolGetsTheSameBudget(t *testing.T) {
	const tests, steps = 200, 200 * trial.TestSteps
	for _, tool := range inProcess {
		t.Run(tool.Name, func(t *testing.T) {
			bug := new(ledger).subject()
			bug.Disabled = []string{"up"}
			// rapid finishes the test in which the budget ends.
			got, err := tool.Run(bug, 1, trial.Budget{Tests: tests})
			if err != nil || got.Found || got.Capped || got.Steps < steps*95/100 || got.Steps > steps*105/100 {
				t.Errorf("got %+v and error %v, want about %d steps that pass", got, err, steps)
			}
			got, err = tool.Run(bug, 1, trial.Budget{Tests: 100_000, Time: time.Nanosecond})
			if err != nil || !got.Capped {
				t.Errorf("got %+v and error %v, want a capped run", got, err)
			}
		})
	}
}

func TestWithoutShrinkingEveryToolStopsAtTheSameFailure(t *testing.T) {
	for _, tool := range inProcess {
		t.Run(tool.Name, func(t *testing.T) {
			whole := trial.Must(tool.Run(new(ledger).subject(), 1, trial.Budget{Tests: 100}))
			got, err := tool.Run(new(ledger).subject(), 1, trial.Budget{Tests: 100, NoShrinking: true})
			// Gombat replays a failure a few times in order to describe it.
			if err != nil || !got.Found || got.Steps != whole.Steps || got.Replays > 3 {
				t.Errorf("got %+v and error %v, want a failure after %d steps and hardly a replay", got, err, whole.Steps)
			}
		})
	}
}

func TestAPanicIsAFailureUnderEveryTool(t *testing.T) {
	spec := &trial.Spec[int]{
		Name:    "panic",
		Setup:   func(trial.Values) int { return 0 },
		Actions: []trial.Action[int]{{Name: "panic", Do: func(int, trial.Values) error { panic("at once") }}},
	}
	for _, tool := range inProcess {
		if got, err := tool.Run(spec.Bug(1), 1, trial.Budget{Tests: 10}); err != nil || !got.Found || got.Steps != 1 {
			t.Errorf("%s: got %+v and error %v, want a failure in the first step", tool.Name, got, err)
		}
	}
}
