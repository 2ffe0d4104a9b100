package mbt_test

import (
	"container/list"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/mbt"
)

// warningsOf returns the warnings of one kind.
func warningsOf(res *mbt.Result, kind coverage.Kind) []coverage.Warning {
	return slices.DeleteFunc(res.Coverage.Warnings(), func(w coverage.Warning) bool { return w.Kind != kind })
}

type byValue struct {
	n      int
	array  [2]int
	slice  []int
	table  map[int]int
	behind *gauge
	own    gauge
	list   list.List
}

func (s byValue) bump(*mbt.T) { s.n++ } //nolint:staticcheck // this is the flaw

func losesUpdates[S any](t *testing.T, initial func() S, action func(S, *mbt.T)) bool {
	m := mbt.New[S]("by value")
	m.Setup(func(*mbt.T) S { return initial() })
	m.Transition("act").Do(action)
	return len(warningsOf(passingRun(t, m, mbt.Tests(1)), coverage.CopiedState)) > 0
}

//nolint:staticcheck,ineffassign // the lost assignments are what is tested
func TestChangesToACopyOfTheStateGetAWarning(t *testing.T) {
	initial := func() byValue { return byValue{slice: []int{0}, table: map[int]int{}, behind: &gauge{}} }
	for name, action := range map[string]func(byValue, *mbt.T){
		"field":             func(s byValue, _ *mbt.T) { s.n++ },
		"array":             func(s byValue, _ *mbt.T) { s.array[1] = 1 },
		"append":            func(s byValue, _ *mbt.T) { s.slice = append(s.slice, 1) },
		"method":            func(s byValue, t *mbt.T) { s.own.raise(t) },
		"library's method":  func(s byValue, _ *mbt.T) { s.list.PushBack(1) },
		"method expression": byValue.bump,
	} {
		mustBe(t, name, losesUpdates(t, initial, action), true)
	}
	for name, action := range map[string]func(byValue, *mbt.T){
		"element": func(s byValue, _ *mbt.T) { s.slice[0], s.table[0] = s.n, s.n },
		"pointer": func(s byValue, t *mbt.T) { s.behind.n++; s.behind.raise(t) },
		"reading": func(s byValue, t *mbt.T) { t.Log(s.own.positive(), s.list.Len()) },
		"shadowed": func(s byValue, t *mbt.T) {
			for s := s.n; s < 3; s++ {
				t.Log(s)
			}
		},
	} {
		mustBe(t, name, losesUpdates(t, initial, action), false)
	}
	mustBe(t, "number", losesUpdates(t, func() int { return 0 }, func(n int, _ *mbt.T) { n++ }), true)
	mustBe(t, "slice", losesUpdates(t, func() []int { return nil }, func(s []int, _ *mbt.T) { s = append(s, 1) }), true)
}

// A shelf is a SUT that keeps statistics and a cache behind its API.
type shelf struct {
	items        []int
	reads, total int
}

func (s *shelf) Len() int { s.reads++; return len(s.items) }

func (s *shelf) Pop() bool {
	some := len(s.items) > 0
	s.items = s.items[min(1, len(s.items)):]
	return some
}

func (s *shelf) Total() int {
	if s.total == 0 {
		s.total = len(s.items)
	}
	return s.total
}

type store struct {
	sut   *shelf
	n     int
	order []int
	seen  map[int]bool
	ticks int64
}

func TestGuardsAndVariablesThatChangeTheStateGetAWarning(t *testing.T) {
	ticking := func(s *store, t *mbt.T) {
		var ticker sync.WaitGroup
		ticker.Go(func() {
			for ctx := t.Context(); ctx.Err() == nil; runtime.Gosched() {
				atomic.AddInt64(&s.ticks, 1)
			}
		})
		t.Cleanup(ticker.Wait)
	}
	for name, c := range map[string]struct {
		read   func(*store) bool
		setup  func(*store, *mbt.T)
		impure bool
	}{
		"field":      {read: func(s *store) bool { s.n++; return true }, impure: true},
		"sorting":    {read: func(s *store) bool { slices.Sort(s.order); return true }, impure: true},
		"map":        {read: func(s *store) bool { s.seen[1] = true; return true }, impure: true},
		"SUT":        {read: func(s *store) bool { return s.sut.Pop() }, impure: true},
		"pure":       {read: func(s *store) bool { return s.n == 0 }},
		"statistics": {read: func(s *store) bool { return s.sut.Len() > 0 }},
		"cache":      {read: func(s *store) bool { return s.sut.Total() > 0 }},
		"goroutine":  {read: func(*store) bool { runtime.Gosched(); return true }, setup: ticking},
	} {
		for _, asVariable := range []bool{false, true} {
			m := mbt.New[*store]("store")
			m.Setup(func(t *mbt.T) *store {
				s := &store{sut: &shelf{}, seen: map[int]bool{}}
				if c.setup != nil {
					c.setup(s, t)
				}
				return s
			})
			m.Transition("add").Do(func(s *store, t *mbt.T) {
				s.sut.items, s.sut.total, s.order = append(s.sut.items, 1), 0, append(s.order, t.Int("v", 0, 9))
			})
			if asVariable {
				mbt.Observe(m, "it", c.read)
			} else {
				m.Transition("guarded").When("it", c.read)
			}
			warnings := warningsOf(passingRun(t, m, mbt.Tests(10), mbt.Steps(10)), coverage.SideEffect)
			mustBe(t, fmt.Sprintf("%s (variable: %v) is warned of", name, asVariable), len(warnings) == 1 && warnings[0].Guard == "it", c.impure)
		}
	}
}

func TestAFailureAfterItsTestGetsAWarning(t *testing.T) {
	var earlier *mbt.T
	m := actionModel(func(_ *gauge, t *mbt.T) {
		if earlier != nil && earlier != t {
			earlier.Errorf("wrong callback")
		}
		earlier = t
	})
	res := passingRun(t, m, mbt.Tests(600), mbt.Steps(1), mbt.FailOnWarnings())
	mustBe(t, "warnings", len(warningsOf(res, coverage.LateFailure)), 1)
	mustMention(t, res.Coverage.String(), "wrong callback")
	mustBe(t, "unmet gates", len(res.Unmet), 1)
}

func manyTransitions(n int) *mbt.Model[*gauge] {
	m := gaugeModel("large")
	for i := range n {
		m.Transition(fmt.Sprint("op", i))
	}
	return m
}

func TestPairsThatAreNotCountedMeetNoGate(t *testing.T) {
	for _, gate := range []mbt.Option{mbt.MinCoverage(coverage.Pairs, 90), mbt.Until(coverage.Pairs, 90)} {
		res := passingRun(t, manyTransitions(1100), mbt.Tests(2), gate)
		mustBe(t, "percent", res.Coverage.Percent(coverage.Pairs), 0)
		mustMention(t, strings.Join(res.Unmet, "\n"), "not counted")
	}
}

func TestTheSummaryOfALargeModelDoesNotListItsPairs(t *testing.T) {
	res := passingRun(t, manyTransitions(1000), mbt.Tests(2))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	mustMention(t, res.Coverage.String(), "/1000000 pairs")
	runtime.ReadMemStats(&after)
	if mb := (after.TotalAlloc - before.TotalAlloc) >> 20; mb > 50 {
		t.Errorf("%d MB were allocated", mb)
	}
}

func TestALoggedLineExplainsFail(t *testing.T) {
	f := soleFailure(t, actionModel(func(_ *gauge, t *mbt.T) {
		t.Log("begun")
		t.Log("assertion failed: 1 != 2")
		t.FailNow()
	}))
	mustBe(t, "message", f.Message, "assertion failed: 1 != 2")
}

func TestAPassingEqualShowsLittleOfALongValue(t *testing.T) {
	long := slices.Repeat([]string{"element"}, 10)
	f := soleFailure(t, actionModel(func(_ *gauge, t *mbt.T) {
		mbt.Equal(t, "short", 1, 1)
		mbt.Equal(t, "long", long, long)
		t.Fatal("bug")
	}))
	mustMention(t, f.String(), `short=1, long=["element", "element… (as expected)`)
}

func TestExploreRefusesABubble(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, err := mbt.Explore(t.Context(), actionModel(func(*gauge, *mbt.T) { time.Sleep(time.Second) }))
		mustMention(t, fmt.Sprint(err), "mbt.Synctest()")
	})
}

func TestTBehavesAsPackageTestingDocuments(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("GOTMPDIR", temp)
	pwd := os.Getenv("PWD")
	f := soleFailure(t, actionModel(func(_ *gauge, t *mbt.T) {
		dir := t.TempDir()
		mbt.Equal(t, "parent", filepath.Dir(dir), temp)
		mbt.Equal(t, "artifacts", t.ArtifactDir(), t.ArtifactDir())
		t.Chdir(dir)
		if runtime.GOOS != "windows" {
			mbt.Equal(t, "PWD", os.Getenv("PWD"), dir)
		}
		for _, part := range []string{"one ", "line\nanother", " line\nunfinished"} {
			_, _ = io.WriteString(t.Output(), part)
		}
		t.Fatal("the end")
	}))
	mustBe(t, "message", f.Message, "the end")
	mustMention(t, f.String(), "log: one line\n", "log: another line\n", "log: unfinished\n")
	mustBe(t, "PWD", os.Getenv("PWD"), pwd)
}
