package mbt_test

import (
	"fmt"
	"testing"

	"github.com/gombat/gombat/mbt"
)

func TestExhaustiveTriesEveryTest(t *testing.T) {
	seen := map[string]bool{}
	child := mbt.New[*string]("child")
	child.Transition("c").Do(func(path *string, _ *mbt.T) { *path += " c" })
	m := mbt.New[*string]("paths")
	m.Setup(func(t *mbt.T) *string {
		path := new(fmt.Sprint(t.Bool("setup")))
		child.Launch(t, path)
		t.Cleanup(func() { seen[*path] = true })
		return path
	})
	m.Transition("int").Do(func(path *string, t *mbt.T) {
		v := t.Int("v", -1, 2)
		t.Require("not zero", v != 0)
		*path += fmt.Sprint(" ", v)
	})
	m.Transition("string").Do(func(path *string, t *mbt.T) { *path += " s" + t.String("v", "xy", 0, 2) })
	m.Transition("never").When("never", func(*string) bool { return false })
	res := explore(t, m, mbt.Exhaustive(), mbt.Steps(3))
	const ways = 1 + 3 + 7
	if want := 2 * (1 + ways + ways*ways + ways*ways*ways); len(seen) != want || !res.Exhausted {
		t.Errorf("%d different tests, want %d; exhausted: %v", len(seen), want, res.Exhausted)
	}
}

func TestExhaustiveEndsWithAFiniteModel(t *testing.T) {
	m := zeroed[int]("short")
	m.Initial("a")
	m.Final("b")
	m.Transition("go").From("a").To("b").Do(func(_ *int, t *mbt.T) { t.Int("v", 1, 1024) })
	if res := explore(t, m, mbt.Exhaustive()); !res.Exhausted || res.Tests > 2*1024 {
		t.Errorf("exhausted: %v, after %d tests", res.Exhausted, res.Tests)
	}
}

func TestExhaustiveSaysWhenItWasNotComplete(t *testing.T) {
	draws := 0
	for name, c := range map[string]struct {
		bad    func(*mbt.T) bool
		budget mbt.Option
	}{
		"wide integer":     {func(t *mbt.T) bool { return t.Int("v", 0, 1024) < 0 }, mbt.Steps(2)},
		"float":            {func(t *mbt.T) bool { return t.Float64("v", 0, 1) < 0 }, mbt.Steps(2)},
		"bytes":            {func(t *mbt.T) bool { return len(t.Bytes("v", 0, 2)) > 2 }, mbt.Steps(2)},
		"too few tests":    {func(t *mbt.T) bool { return t.Int("v", 0, 9) < 0 }, mbt.Steps(3)},
		"a failure":        {func(t *mbt.T) bool { return t.Int("v", 0, 9) == 4 }, mbt.Steps(2)},
		"a Yield":          {func(t *mbt.T) bool { t.Yield("here"); return false }, mbt.Steps(2)},
		"a changing range": {func(t *mbt.T) bool { draws++; return t.Int("v", 0, 1+draws%3) < 0 }, mbt.Steps(2)},
	} {
		if res := explore(t, failsIf(c.bad), mbt.Exhaustive(), mbt.Tests(500), c.budget); res.Exhausted || res.Tests == 0 {
			t.Errorf("%s: exhausted: %v, after %d tests", name, res.Exhausted, res.Tests)
		}
	}
}

func TestExhaustiveFindsAShortestFailure(t *testing.T) {
	m := zeroed[int]("arithmetic")
	m.Transition("increment").Do(func(n *int, _ *mbt.T) { *n++ })
	m.Transition("triple").Do(func(n *int, _ *mbt.T) { *n *= 3 })
	m.Invariant("not 28", func(n *int, t *mbt.T) { mbt.Equal(t, "hit", *n == 28, false) })
	shrinksTo(t, m, "increment triple triple triple increment", mbt.Exhaustive())
}
