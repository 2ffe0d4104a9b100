package libraries_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/emirpasic/gods/lists"
	"github.com/emirpasic/gods/lists/arraylist"
	"github.com/emirpasic/gods/lists/singlylinkedlist"

	"github.com/gombat/gombat/benchmarks/bugs/libraries"
	"github.com/gombat/gombat/benchmarks/bugs/libraries/boltdb"
	"github.com/gombat/gombat/benchmarks/bugs/libraries/godslist"
	"github.com/gombat/gombat/benchmarks/bugs/libraries/lrucache"
	"github.com/gombat/gombat/benchmarks/bugs/libraries/memfs"
	"github.com/gombat/gombat/benchmarks/bugs/trial"
	"github.com/gombat/gombat/mbt"
)

var budget = trial.Budget{Tests: 10_000}

func lastTransition(f mbt.Failure) string { return f.Trace.Steps[len(f.Trace.Steps)-1].Transition }

// Every seed must find the bug. Shrinking may stop in a local minimum, which the
// comparison counts. Here three seeds run, and then more, up to ten, until one has reached
// the shortest trace. None may beat it.
func TestGombatFindsAndShrinksEachBug(t *testing.T) {
	failsIn := map[string]string{
		"gods-insert":       "insert",
		"afero-remove":      "remove",
		"afero-write-at":    "write at",
		"afero-empty-write": "write",
		"bbolt-next":        "next after delete",
		"bbolt-prev":        "prev",
		// lru-callback shows in any transition that evicts.

		"iradix-lower-bound": "seek lower bound",
		"bitset-shift-left":  "shift left",
		"bitset-shift-right": "shift right",
		"roaring-or":         "or",
		"workiva-avl":        "read",
		// The others show in several transitions.
	}
	for _, bug := range libraries.Bugs() {
		t.Run(bug.Name, func(t *testing.T) {
			t.Parallel()
			var lengths []int
			for seed := uint64(1); seed <= 3 || seed <= 10 && slices.Min(lengths) > bug.Shortest; seed++ {
				meter := trial.NewMeter(budget)
				result, err := bug.Explore(seed, meter)
				if err != nil {
					t.Fatal(err)
				}
				if len(result.Failures) != 1 {
					t.Fatalf("seed %d: %d failures, want 1", seed, len(result.Failures))
				}
				f := result.Failures[0]
				if want, ok := failsIn[bug.Name]; f.Kind != "assertion" && f.Kind != "error" || f.Flaky || ok && lastTransition(f) != want {
					t.Errorf("seed %d: found another failure:\n%v", seed, f)
				}
				if got := meter.Outcome(); got.Length != len(f.Trace.Steps) {
					t.Errorf("seed %d: the meter saw %+v of a trace of %d steps", seed, got, len(f.Trace.Steps))
				}
				lengths = append(lengths, len(f.Trace.Steps))
			}
			if slices.Min(lengths) != bug.Shortest {
				t.Errorf("shrunk to %v steps; the shortest is %d", lengths, bug.Shortest)
			}
		})
	}
}

func TestOneRunSeparatesAferosBugs(t *testing.T) {
	// The fourth is that ReadAt returns no error with a short read, which io.ReaderAt forbids.
	want := map[string]int{"remove": 3, "write at": 2, "write": 3, "read at": 3}
	// A bug may get two entries, as that one does after a write and after a truncation.
	result, err := mbt.Explore(t.Context(), memfs.Model(memfs.InMemory), mbt.Seed(1), mbt.Tests(300), mbt.MaxFailures(2*len(want)))
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]int{}
	for _, f := range result.Failures {
		t.Log(f)
		if last := lastTransition(f); got[last] == 0 || len(f.Trace.Steps) < got[last] {
			got[last] = len(f.Trace.Steps)
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("steps by failing transition: got %v, want %v", got, want)
	}
}

func TestModelsPassWhereTheBugsAreAbsent(t *testing.T) {
	for _, c := range []struct {
		name     string
		model    mbt.Runnable
		disabled []string
	}{
		{"array list", godslist.Model(func() lists.List { return arraylist.New() }), nil},
		{"singly linked list", godslist.Model(func() lists.List { return singlylinkedlist.New() }), nil},
		{"cache without replacing", lrucache.Model(), []string{"add"}},
		{"disk against disk", memfs.Model(memfs.OnDisk), nil},
		{"the rest of MemMapFs", memfs.Model(memfs.InMemory), []string{"remove", "write", "write at", "read at"}},
		{"the rest of bbolt", boltdb.Model(), []string{"prev", "next after delete"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			result, err := mbt.Explore(t.Context(), c.model, mbt.Seed(1), mbt.Tests(50), mbt.Disable(c.disabled...))
			if err != nil {
				t.Fatal(err)
			}
			if len(result.Failures) > 0 || result.Steps == 0 {
				t.Errorf("%d steps; failures: %v", result.Steps, result.Failures)
			}
		})
	}
}

// Each described subject must pass without the actions that set off or show its bugs, so that
// a failure in the comparison is the listed bug and no flaw of the description.
func TestDescriptionsPassAwayFromTheirBugs(t *testing.T) {
	without := map[string][]string{
		"iradix-lower-bound":  {"seek lower bound"},
		"radix-delete-prefix": {"delete prefix"},
		"billy-rename":        {"rename"},
		"bitset-shift-left":   {"shift left"},
		"roaring-xor":         {"xor"},
		"workiva-avl":         {"delete"},
		"workiva-yfast":       {"predecessor", "iterate"},
		// rate-zero-limit comes from a value, and no action avoids it.
	}
	for _, bug := range libraries.Bugs() {
		if more, ok := without[bug.Name]; ok {
			bug.Disabled = slices.Concat(bug.Disabled, more)
			result, err := bug.Explore(1, trial.NewMeter(trial.Budget{Tests: 50}))
			if err != nil {
				t.Fatal(err)
			}
			if len(result.Failures) > 0 || result.Steps == 0 {
				t.Errorf("%s: %d steps; failures: %v", bug.Name, result.Steps, result.Failures)
			}
		}
	}
}

// A walk is a function of the seed and of the model's transitions, guards and ranges. So
// if Gombat takes as many steps to fail on the peers' description as on the model, the
// two describe the same subject, and their steps are counted alike.
func TestPeersGetTheSameModel(t *testing.T) {
	for _, bug := range libraries.Bugs() {
		t.Run(bug.Name, func(t *testing.T) {
			t.Parallel()
			described := bug
			described.Model = bug.Machine.Model
			var steps [2]int
			for i, b := range []trial.Bug{bug, described} {
				meter := trial.NewMeter(trial.Budget{Tests: budget.Tests, NoShrinking: true})
				if _, err := b.Explore(1, meter); err != nil || !meter.Outcome().Found {
					t.Fatalf("got %+v and error %v, want a failure", meter.Outcome(), err)
				}
				steps[i] = meter.Outcome().Steps
			}
			if steps[0] != steps[1] {
				t.Errorf("the model fails after %d steps, the peers' description after %d", steps[0], steps[1])
			}
		})
	}
}
