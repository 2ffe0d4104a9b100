package mbt_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/gombat/gombat/mbt"
)

// summaries returns each failure's kind and trace, sorted.
func summaries(res *mbt.Result) []string {
	var lines []string
	for _, f := range res.Failures {
		lines = append(lines, f.Kind+": "+spelled(f.Trace))
	}
	slices.Sort(lines)
	return lines
}

func mustBeSmall(t *mbt.T, v int) {
	t.Helper()
	if v >= 50 {
		t.Fatalf("%d is large", v)
	}
}

func TestFailuresAreGroupedByKindAndLine(t *testing.T) {
	counts := map[string]int64{}
	const tests = 300
	setups := 0
	m := mbt.New[int]("bugs")
	m.Setup(func(*mbt.T) int { setups++; return 0 })
	draw := func(t *mbt.T, name string) int {
		v := t.Int("v", 0, 99)
		if v >= 50 && setups <= tests {
			counts[name]++
		}
		return v
	}
	m.Transition("a").Do(func(_ int, t *mbt.T) { mustBeSmall(t, draw(t, "a")) })
	m.Transition("b").Do(func(_ int, t *mbt.T) { mustBeSmall(t, draw(t, "b")) })
	m.Transition("c").Do(func(_ int, t *mbt.T) { _ = make([]int, 50)[draw(t, "c")] })
	m.Transition("d").Try(func(_ int, t *mbt.T) error { return []error{nil, errors.New("large")}[draw(t, "d")/50] })
	res := explore(t, m, mbt.MaxFailures(9), mbt.Tests(tests))
	want := []string{"assertion: a(v=50)", "assertion: b(v=50)", "error: d(v=50)", "panic: c(v=50)"}
	if got := summaries(res); !slices.Equal(got, want) || res.Tests != tests {
		t.Fatalf("got %q in %d tests, want %q", got, res.Tests, want)
	}
	for _, f := range res.Failures {
		if name := f.Trace.Steps[0].Transition; f.Count != counts[name] {
			t.Errorf("%s: Count is %d, want %d", name, f.Count, counts[name])
		}
	}
}

func TestOneLineIsOneFailureFromAnyTransition(t *testing.T) {
	m := zeroed[int]("shared")
	for _, name := range []string{"a", "b"} {
		m.Transition(name).Do(func(_ *int, t *mbt.T) { t.Errorf("%s drew %d", name, t.Int("v", 0, 99)) })
	}
	if f := soleFailure(t, m, mbt.MaxFailures(9), mbt.Tests(50)); f.Count != 50 {
		t.Errorf("Count is %d, want 50", f.Count)
	}
}

// threeWaysToBreak has an invariant that each of three transitions breaks.
func threeWaysToBreak() mbt.Runnable {
	m := zeroed[bool]("vase")
	m.Transition("dust").Weight(20)
	for _, name := range []string{"drop", "kick", "sit"} {
		m.Transition(name).Do(func(broken *bool, _ *mbt.T) { *broken = true })
	}
	m.Invariant("whole", func(broken *bool, t *mbt.T) { mbt.Equal(t, "broken", *broken, false) })
	return m
}

func TestABrokenInvariantIsGroupedByTheTransition(t *testing.T) {
	want := []string{"assertion: drop", "assertion: kick", "assertion: sit"}
	if got := summaries(explore(t, threeWaysToBreak(), mbt.MaxFailures(9))); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMaxFailuresEndsTheRunWhateverTheWorkers(t *testing.T) {
	one, many := explore(t, threeWaysToBreak(), mbt.MaxFailures(2)), explore(t, threeWaysToBreak(), mbt.MaxFailures(2), mbt.Workers(3))
	if len(one.Failures) != 2 || one.Tests > 50 || !slices.Equal(summaries(one), summaries(many)) || one.Tests != many.Tests {
		t.Errorf("one worker: %q in %d tests; three: %q in %d", summaries(one), one.Tests, summaries(many), many.Tests)
	}
}

func TestDisableShowsTheBugBehindAKnownOne(t *testing.T) {
	m := zeroed[int]("layers")
	m.Initial("near")
	m.Transition("known").From("near").To("far").Weight(1e9).Do(func(_ *int, t *mbt.T) { t.Fatal("known") })
	m.Transition("round").From("near").To("far")
	m.Transition("hidden").From("far").Do(func(_ *int, t *mbt.T) { t.Fatal("hidden") })
	shrinksTo(t, m, "known", mbt.RandomWalk(), mbt.MaxFailures(2), mbt.Tests(20))
	shrinksTo(t, m, "round hidden", mbt.RandomWalk(), mbt.MaxFailures(2), mbt.Tests(20), mbt.Disable("known"))
}
