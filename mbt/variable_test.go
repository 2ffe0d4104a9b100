package mbt_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/gombat/gombat/mbt"
)

func mentionsAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func TestOldIsASnapshotOfTheSUTsOwnSliceAndMap(t *testing.T) {
	type store struct {
		cells []int
		index map[int][]int
	}
	m := mbt.New[*store]("store")
	m.Setup(func(*mbt.T) *store { return &store{[]int{0}, map[int][]int{0: {0}}} })
	cells := mbt.Observe(m, "cells", func(s *store) []int { return s.cells })
	index := mbt.Observe(m, "index", func(s *store) map[int][]int { return s.index })
	var kept, wantKept [][]int
	m.Transition("bump").Do(func(s *store, t *mbt.T) {
		before := s.cells[0]
		s.cells[0]++
		s.index[0][0]++
		cells.Old(t)[0], index.Old(t)[0][0] = -1, -1
		mbt.Equal(t, "cells", cells.Old(t), []int{before})
		mbt.Equal(t, "index", index.Old(t), map[int][]int{0: {before}})
		mbt.Equal(t, "now", cells.Now(t), []int{before + 1})
		kept, wantKept = append(kept, cells.Old(t)), append(wantKept, []int{before})
	})
	res := explore(t, m, mbt.Tests(2), mbt.Steps(3))
	if len(res.Failures) > 0 || len(kept) != 6 || !slices.EqualFunc(kept, wantKept, slices.Equal) {
		t.Errorf("old values after later steps: %v, want %v; failures: %v", kept, wantKept, res.Failures)
	}
}

func TestWantFailsAtTheOraclesLine(t *testing.T) {
	m := zeroed[[]int]("list")
	seq := mbt.Observe(m, "seq", func(s *[]int) []int { return *s })
	m.Transition("append").Do(func(s *[]int, t *mbt.T) {
		v := t.Int("v", 1, 9)
		*s = append(*s, v)[:min(len(*s)+1, 2)]
		seq.Want(t, append(seq.Old(t), v))
	})
	mentionsAll(t, soleFailure(t, m).String(), "variable_test.go:", "seq: got [1, 1], want [1, 1, 1]", "seq = []", "seq: [] → [1]", "seq: [1] → [1, 1]")
}

func TestAssignsIsAFrame(t *testing.T) {
	build := func(mayChange ...string) mbt.Runnable {
		m := mbt.New[map[string]int]("frame")
		m.Setup(func(*mbt.T) map[string]int { return map[string]int{"a": 0} })
		vars := map[string]mbt.AnyVar{
			"size":    mbt.Observe(m, "size", func(s map[string]int) int { return len(s) }),
			"entries": mbt.Observe(m, "entries", func(s map[string]int) map[string]int { return s }),
		}
		maps.DeleteFunc(vars, func(name string, _ mbt.AnyVar) bool { return !slices.Contains(mayChange, name) })
		m.Transition("look").Assigns()
		m.Transition("bump").Assigns(slices.Collect(maps.Values(vars))...).Do(func(s map[string]int, _ *mbt.T) { s["a"]++ })
		return m
	}
	if res := explore(t, build("entries"), mbt.Tests(5)); len(res.Failures) > 0 {
		t.Errorf("a listed variable may change: %v", res.Failures)
	}
	for _, m := range []mbt.Runnable{build(), build("size")} {
		mentionsAll(t, soleFailure(t, m).Message, `bump changed variable "entries"`, `now {"a": 1}, was {"a": 0}`)
	}
}

func TestChildrenAndMonitorsReadTheVariablesAboveThem(t *testing.T) {
	m, child, grandchild, monitor := mbt.New[*int]("root"), mbt.New[*int]("child"), mbt.New[*int]("grandchild"), mbt.New[string]("monitor")
	count := mbt.Observe(m, "count", func(n *int) int { return *n })
	bumps := map[string]int{}
	for name, model := range map[string]*mbt.Model[*int]{"root": m, "child": child, "grandchild": grandchild} {
		model.Transition("bump").Do(func(n *int, t *mbt.T) { *n++; bumps[name]++; count.Want(t, count.Old(t)+1) })
	}
	child.Transition("launch").Do(func(n *int, t *mbt.T) { *n++; grandchild.Launch(t, n) })
	monitor.Transition("watch").Do(func(_ string, t *mbt.T) { bumps["monitor"]++; count.Want(t, count.Old(t)+1) })
	m.Setup(func(t *mbt.T) *int {
		n := new(0)
		child.Launch(t, n)
		monitor.Monitor(t, "")
		return n
	})
	if res := explore(t, m, mbt.Tests(20)); len(res.Failures) > 0 || len(bumps) != 4 {
		t.Errorf("steps: %v; failures: %v", bumps, res.Failures)
	}
}

func TestOldInAnInvariant(t *testing.T) {
	var seen [][2]int
	m := mbt.New[*int]("counter")
	m.Setup(func(*mbt.T) *int { return new(5) })
	count := mbt.Observe(m, "count", func(n *int) int { return *n })
	m.Transition("bump").Do(func(n *int, _ *mbt.T) { *n++ })
	m.Invariant("watch", func(_ *int, t *mbt.T) { seen = append(seen, [2]int{count.Old(t), count.Now(t)}) })
	explore(t, m, mbt.Tests(2), mbt.Steps(2))
	if want := slices.Repeat([][2]int{{5, 5}, {5, 6}, {6, 7}}, 2); !slices.Equal(seen, want) {
		t.Errorf("got %v, want %v", seen, want)
	}
}

func TestMisuseOfAVariableIsAClearFailure(t *testing.T) {
	early := mbt.New[*int]("early")
	count := mbt.Observe(early, "count", func(n *int) int { return *n })
	early.Setup(func(t *mbt.T) *int { return new(count.Old(t)) })
	early.Transition("idle")
	unrelated := zeroed[int]("unrelated")
	mbt.Observe(unrelated, "count", func(n *int) int { return *n })
	unrelated.Transition("peek").Do(func(_ *int, t *mbt.T) { count.Now(t) })
	for m, want := range map[mbt.Runnable]string{early: "is called in Setup", unrelated: `belongs neither to this "unrelated" model`} {
		f := soleFailure(t, m)
		mentionsAll(t, f.Kind+" "+f.Pos+" "+f.Message, "misuse", "variable_test.go", `variable "count"`, want)
	}
}

func TestATraceShowsOnlyWhatChangedAndCutsLargeValues(t *testing.T) {
	m := zeroed[[1000]int]("large")
	mbt.Observe(m, "cells", func(s *[1000]int) []int { return s[:] })
	mbt.Observe(m, "constant", func(*[1000]int) int { return 42 })
	m.Transition("set").Do(func(s *[1000]int, _ *mbt.T) { s[500] = 7 })
	m.Transition("check").Do(func(s *[1000]int, t *mbt.T) { mbt.Equal(t, "cell", s[500], 0) })
	text := soleFailure(t, m).String()
	mentionsAll(t, text, "→ […, 0, 0, 0, 7, 0, 0, 0, …] (len 1000)")
	if strings.Count(text, "constant") != 1 || strings.Count(text, "cells") != 2 || len(text) > 600 {
		t.Errorf("want each variable after Setup, and then one change:\n%s", text)
	}
}

func TestScalarVariablesCostNoAllocationPerStep(t *testing.T) {
	type state struct {
		n    int
		name string
	}
	m := zeroed[state]("scalars")
	n := mbt.Observe(m, "n", func(s *state) int { return s.n })
	even := mbt.Observe(m, "even", func(s *state) bool { return s.n%2 == 0 })
	half := mbt.Observe(m, "half", func(s *state) float64 { return float64(s.n) / 2 })
	mbt.Observe(m, "name", func(s *state) string { return s.name })
	m.Transition("bump").Assigns(n, even, half).Do(func(s *state, t *mbt.T) {
		s.n++
		n.Want(t, n.Old(t)+1)
		even.Want(t, !even.Old(t))
		half.Want(t, half.Old(t)+0.5)
	})
	var res *mbt.Result
	allocations := testing.AllocsPerRun(1, func() { res = explore(t, m, mbt.Tests(5), mbt.Steps(20_000)) })
	if len(res.Failures) > 0 || allocations > float64(res.Steps)/100 {
		t.Errorf("%v allocations in %d steps; failures: %v", allocations, res.Steps, res.Failures)
	}
}
