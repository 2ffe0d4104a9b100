package infer_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/gombat/gombat/internal/analysis/infer"
	"github.com/gombat/gombat/mbt"
)

// counted infers from a model whose variable x, and whose result, is a function of the number of ticks.
func counted[V any](t *testing.T, of func(n int) V) []string {
	m := mbt.New[*int]("m")
	m.Setup(func(*mbt.T) *int { return new(int) })
	mbt.Observe(m, "x", func(n *int) V { return of(*n) })
	m.Transition("tick").Do(func(n *int, _ *mbt.T) { *n++ })
	m.Transition("look").Do(func(n *int, t *mbt.T) { mbt.Record(t, "result", of(*n)) })
	return properties(study(t, m, infer.Request{Tests: 16, All: true}), false)
}

type link struct {
	next *link
	n    int
}

type failure struct{}

func (*failure) Error() string { return "failure" }

// In each of these, a tick changes x where it is hard to see.
func TestOddValues(t *testing.T) {
	type inner struct{ P *int }
	type outer struct {
		inner
		_ int
		V any
	}
	either := func(n int, a, b any) any { return []any{a, b}[n%2] }
	for name, found := range map[string][]string{
		"dynamic type": counted(t, func(n int) any { return either(n, 3, "three") }),
		"nil or not":   counted(t, func(n int) *int { return []*int{nil, new(3)}[n%2] }),
		"NaN":          counted(t, func(n int) float64 { return []float64{math.NaN(), 1}[n%2] }),
		"infinities":   counted(t, func(n int) float64 { return math.Inf(-(n % 2)) }),
		"huge":         counted(t, func(n int) uint64 { return math.MaxUint64 - uint64(n) }),
		"complex":      counted(t, func(n int) complex128 { return complex(0, float64(n)) }),
		"time":         counted(t, func(n int) time.Time { return time.Unix(int64(n), 0).UTC() }),
		"long text":    counted(t, func(n int) string { return strings.Repeat("a", 5000) + fmt.Sprint(n%2) }),
		"long list":    counted(t, func(n int) []int { return append(make([]int, 1000), n) }),
		"rows":         counted(t, func(n int) [][]int { return [][]int{append(make([]int, 40), n)} }),
		"float keys":   counted(t, func(n int) map[float64]int { return map[float64]int{math.NaN(): n, 1: 1} }),
		"fields":       counted(t, func(n int) outer { return outer{inner: inner{[]*int{new(1), nil}[n%2]}, V: either(n, 1, true)} }),
		"cycle": counted(t, func(n int) *link {
			last := &link{n: n}
			last.next = &link{next: &link{next: &link{next: &link{next: &link{next: &link{next: last}}}}}}
			return last.next
		}),
	} {
		t.Run(name, func(t *testing.T) {
			for _, p := range found {
				assert.NotRegexp(t, `^tick: (x|x\.V|x\.inner\.P) == old\(x\)[.\w]*$|^m: x[.\w]* == \S+$|NaN|Inf|%!|\._|.{120}`, p)
			}
			if name != "long list" {
				assert.Contains(t, found, "look: x == old(x)")
				assert.NotContains(t, strings.Join(found, "\n"), "look: x == nil", "that is implied")
			}
		})
	}
}

func TestNil(t *testing.T) {
	assert.NotContains(t, counted(t, func(int) complex128 { return 1i }), "m: x != nil")
	assert.Contains(t, counted(t, func(int) *failure { return nil }), "m: x == nil")
	assert.Contains(t, counted(t, func(int) error { return errors.ErrUnsupported }), "m: x != nil")
}

// appended infers from a list to which one of some values is appended.
func appended[E any](t *testing.T, values ...E) []string {
	m := mbt.New[*[]E]("m")
	m.Setup(func(*mbt.T) *[]E { return new([]E) })
	mbt.Observe(m, "items", func(s *[]E) []E { return *s })
	m.Transition("add").Do(func(s *[]E, t *mbt.T) { *s = append(*s, mbt.Pick(t, "v", values)) })
	return properties(study(t, m, infer.Request{Tests: 16, All: true}), false)
}

func TestOddElements(t *testing.T) {
	const want = "add: items == append(old(items), v)"
	assert.Contains(t, appended(t, &link{n: 1}, &link{n: 2}, &link{n: 3}), want)
	assert.Contains(t, appended(t, link{n: 1}, link{n: 2}, link{n: 3}), want)
	assert.Contains(t, appended(t, []byte("a"), []byte("b"), []byte("c")), want)
	assert.NotContains(t, appended(t, []int{1}, []int{2}), "add requires v not in items")
}

func TestStructKeys(t *testing.T) {
	type cell struct{ x, y int }
	var cells []cell
	for i := range 9 {
		cells = append(cells, cell{i / 3, i % 3})
	}
	m := mbt.New[map[cell][]byte]("m")
	m.Setup(func(*mbt.T) map[cell][]byte { return map[cell][]byte{} })
	mbt.Observe(m, "grid", func(g map[cell][]byte) map[cell][]byte { return g })
	m.Transition("put").Do(func(g map[cell][]byte, t *mbt.T) { g[mbt.Pick(t, "at", cells)] = t.Bytes("v", 1, 3) })
	r := study(t, m, infer.Request{Tests: 300})
	assert.Subset(t, properties(r, false), []string{"put: grid == old(grid), except at at", "put: grid[at] == v"})
	assert.Empty(t, selected(r))
}

func TestNamesAreToldApart(t *testing.T) {
	child := mbt.New[*int]("child")
	mbt.Observe(child, "n", func(n *int) int { return *n })
	child.Transition("work").Do(func(n *int, _ *mbt.T) { *n += 2 })
	m := mbt.New[*int]("m")
	m.Setup(func(t *mbt.T) *int {
		child.Launch(t, new(int))
		return new(int)
	})
	m.Initial("a")
	mbt.Observe(m, "n", func(n *int) int { return *n })
	mbt.Observe(m, "state", func(n *int) bool { return *n%2 == 1 })
	m.Transition("there").From("a").To("b").Do(func(n *int, t *mbt.T) { *n++; mbt.Record(t, "100%d\nsure", *n) })
	m.Transition("back").From("b").To("a").Do(func(n *int, _ *mbt.T) { *n++ })
	assert.Subset(t, properties(study(t, m, infer.Request{Tests: 300}), false), []string{
		"work: n == old(n) + 2", "work: parent.n == old(parent.n)", `m: state <=> t.State() != "a"`, "there: `100%d\nsure` == n",
	})
}

func TestChildrenOfOneNameMayDiffer(t *testing.T) {
	m := mbt.New[*int]("m")
	m.Setup(func(*mbt.T) *int { return new(int) })
	m.Transition("launch").Do(func(_ *int, t *mbt.T) {
		child := mbt.New[*int]("child")
		for i := range t.Int("variables", 0, 3) {
			mbt.Observe(child, fmt.Sprint("v", i), func(n *int) int { return *n })
		}
		child.Transition("work").Do(func(n *int, _ *mbt.T) { *n++ })
		child.Launch(t, new(int))
	})
	assert.Contains(t, properties(study(t, m, infer.Request{Tests: 100}), false), "work: v0 == old(v0) + 1")
}

func TestManyVariablesLeaveRoomForResults(t *testing.T) {
	type state struct {
		counts [30]int
		lists  [6][]int
	}
	m := mbt.New[*state]("m")
	m.Setup(func(*mbt.T) *state { return &state{} })
	for i := range 30 {
		mbt.Observe(m, fmt.Sprint("n", i), func(s *state) int { return s.counts[i] })
	}
	for i := range 6 {
		mbt.Observe(m, fmt.Sprint("list", i), func(s *state) []int { return s.lists[i] })
	}
	m.Transition("add").Do(func(s *state, t *mbt.T) {
		v := t.Int("v", 100, 999)
		s.counts[v%30]++
		s.lists[v%6] = append(s.lists[v%6], v)
	})
	m.Transition("get").Do(func(s *state, t *mbt.T) { mbt.Record(t, "result", 7) })
	r := study(t, m, infer.Request{Tests: 8})
	assert.Contains(t, properties(r, false), "get: result == 7")
}

func TestUnrulyModels(t *testing.T) {
	type state struct {
		pool mbt.Pool[*link]
		n    int
	}
	calls := 0
	m := mbt.New[*state]("m")
	m.Setup(func(*mbt.T) *state { return &state{} })
	mbt.Observe(m, "n", func(s *state) int {
		if s.n == 3 {
			panic("three")
		}
		return s.n
	})
	m.Transition("open").Do(func(s *state, t *mbt.T) { s.pool.Add(t, &link{}); s.n++ })
	m.Transition("close").Do(func(s *state, t *mbt.T) { t.Require("some", s.n > 0); s.pool.Take(t, "link"); s.n-- })
	m.Transition("flaky").Do(func(_ *state, t *mbt.T) {
		for calls++; calls%7 < 3; calls++ {
			mbt.Record(t, "result", calls%7)
		}
	})
	for _, technique := range []infer.Technique{infer.Removal, infer.Basic} {
		r := study(t, m, infer.Request{Tests: 300, Technique: technique, Rounds: 2})
		assert.Subset(t, properties(r, false), []string{"open: n == old(n) + 1", "close: n == old(n) - 1"})
		assert.Contains(t, selected(r), "open; open; open")
	}
}

func TestEverySortOfProperty(t *testing.T) {
	type state struct {
		lo, hi, step, rate int
		locked             bool
		levels             []int
	}
	m := mbt.New[*state]("m")
	m.Setup(func(*mbt.T) *state { return &state{step: 1} })
	mbt.Observe(m, "lo", func(s *state) int { return s.lo })
	mbt.Observe(m, "hi", func(s *state) int { return s.hi })
	mbt.Observe(m, "step", func(s *state) int { return s.step })
	mbt.Observe(m, "locked", func(s *state) bool { return s.locked })
	mbt.Observe(m, "rate", func(s *state) int { return s.rate })
	mbt.Observe(m, "levels", func(s *state) []int { return s.levels })
	m.Transition("range").Do(func(s *state, t *mbt.T) {
		a, b := t.Int("a", -9, 9), t.Int("b", -9, 9)
		s.lo, s.hi = min(a, b), max(a, b)
	})
	m.Transition("turn").Do(func(s *state, t *mbt.T) { s.step = mbt.Pick(t, "to", []int{-3, -2, -1, 1, 2, 3}) })
	m.Transition("toggle").Do(func(s *state, _ *mbt.T) { s.locked, s.rate = !s.locked, 0 })
	m.Transition("speed").Do(func(s *state, t *mbt.T) {
		if by := t.Int("by", 0, 50); !s.locked {
			s.rate += by
		}
	})
	m.Transition("level").Do(func(s *state, t *mbt.T) { s.levels = append(s.levels, min(max(t.Int("v", -5, 15), 0), 9)) })
	r := study(t, m, infer.Request{})
	assert.Subset(t, properties(r, false), []string{
		"m: hi >= lo", "m: step != 0", "m: min(levels) >= 0", "m: max(levels) <= 9", "m: locked ==> rate == 0",
		"speed: locked ==> rate == old(rate)", "speed: !locked ==> rate == old(rate) + by", "toggle: old(locked) ==> !locked",
	})
	assert.Empty(t, selected(r))
}
