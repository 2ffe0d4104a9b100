package mbt_test

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/mbt"
)

func TestPassingRunCallsSetupOnceForEachTest(t *testing.T) {
	for name, opts := range map[string][]mbt.Option{
		"default":  nil,
		"workers":  {mbt.Tests(700), mbt.Workers(3)},
		"duration": {mbt.Duration(20 * time.Millisecond), mbt.Workers(3)},
		"until":    {mbt.Until(coverage.Transitions, 100), mbt.Workers(3)},
	} {
		t.Run(name, func(t *testing.T) {
			var setups, steps, cleanups atomic.Int64
			m := mbt.New[int]("count")
			m.Setup(func(t *mbt.T) int {
				setups.Add(1)
				t.Cleanup(func() { cleanups.Add(1) })
				return 0
			})
			m.Transition("step").Do(func(int, *mbt.T) { steps.Add(1) })
			res := passingRun(t, m, opts...)
			mustBe(t, "calls of Setup", setups.Load(), res.Tests)
			mustBe(t, "cleanups", cleanups.Load(), res.Tests)
			mustBe(t, "actions", steps.Load(), res.Steps)
		})
	}
}

func TestCleanupsRunOnceLastInFirstOutHoweverTheTestEnds(t *testing.T) {
	for name, end := range map[string]func(*mbt.T){
		"pass":               func(*mbt.T) {},
		"Errorf":             func(t *mbt.T) { t.Errorf("wrong") },
		"Fatal":              func(t *mbt.T) { t.Fatal("wrong") },
		"Skip":               func(t *mbt.T) { t.Skip() },
		"panic":              func(*mbt.T) { panic("wrong") },
		"Goexit":             func(*mbt.T) { runtime.Goexit() },
		"Require":            func(t *mbt.T) { t.Require("never", false) },
		"panic in a cleanup": func(t *mbt.T) { t.Cleanup(func() { panic("wrong") }) },
		"Fatal in a cleanup": func(t *mbt.T) { t.Cleanup(func() { t.Fatal("wrong") }) },
	} {
		t.Run(name, func(t *testing.T) {
			var events strings.Builder
			m := mbt.New[int]("cleanups")
			m.Setup(func(t *mbt.T) int {
				events.WriteString("(")
				t.Cleanup(func() { events.WriteString("c)") })
				return 0
			})
			m.Transition("act").Do(func(_ int, t *mbt.T) {
				t.Cleanup(func() {
					events.WriteString("a")
					t.Cleanup(func() { events.WriteString("b") })
				})
				end(t)
			})
			explore(t, m, mbt.Tests(3), mbt.Steps(1))
			// Shrinking also tries the test without its step.
			if !regexp.MustCompile(`^\(abc\)(\((ab)?c\))*$`).MatchString(events.String()) {
				t.Errorf("events: %s", &events)
			}
		})
	}
}

func TestContextEndsWithTheTestBeforeItsCleanups(t *testing.T) {
	type key struct{}
	m := actionModel(func(_ *gauge, t *mbt.T) {
		ctx := t.Context()
		mbt.Equal(t, "error in a step", ctx.Err(), nil)
		mbt.Equal(t, "value of the run's context", ctx.Value(key{}), any("run"))
		t.Cleanup(func() { mbt.Equal(t, "error in a cleanup", ctx.Err(), context.Canceled) })
	})
	res, err := mbt.Explore(context.WithValue(t.Context(), key{}, "run"), m, mbt.Tests(3))
	if err != nil || res.Failures != nil {
		t.Errorf("got %v, %v", res.Failures, err)
	}
}

func TestTempDirSetenvAndChdirLastForOneTest(t *testing.T) {
	const variable = "GOMBAT_TEST_VARIABLE"
	home, _ := os.Getwd()
	var dirs []string
	m := actionModel(func(_ *gauge, t *mbt.T) {
		_, set := os.LookupEnv(variable)
		dir, _ := os.Getwd()
		mbt.Equal(t, "variable is set", set, false)
		mbt.Equal(t, "directory", dir, home)
		dirs = append(dirs, t.TempDir())
		t.Setenv(variable, "1")
		t.Chdir(dirs[len(dirs)-1])
		mbt.Equal(t, "variable", os.Getenv(variable), "1")
		mbt.Equal(t, "writing", os.WriteFile("file", nil, 0o600), nil)
	})
	passingRun(t, m, mbt.Tests(3), mbt.Steps(1))
	for _, dir := range dirs {
		if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s is still there: %v", dir, err)
		}
	}
}

func TestSetenvIsRefusedBesideOtherWorkers(t *testing.T) {
	f := soleFailure(t, actionModel(func(_ *gauge, t *mbt.T) { t.Setenv("GOMBAT_TEST_VARIABLE", "1") }), mbt.Workers(2))
	mustMention(t, f.Message, "Setenv", "Workers(2)")
}

func TestSkipInSetupSkipsTheRun(t *testing.T) {
	cleanups := 0
	m := mbt.New[int]("skipped")
	m.Setup(func(t *mbt.T) int {
		t.Cleanup(func() { cleanups++ })
		t.Skip("no database")
		return 0
	})
	m.Transition("step")
	res := passingRun(t, m, mbt.MinCoverage(coverage.Transitions, 100))
	if !res.Skipped || res.Steps != 0 || res.Unmet != nil || int64(cleanups) != res.Tests || res.Tests > 10 {
		t.Errorf("got %+v after %d cleanups", res, cleanups)
	}
}

func TestSkipForSomeValuesSkipsOnlyThoseTests(t *testing.T) {
	var skips int64
	m := mbt.New[*gauge]("some")
	m.Setup(func(t *mbt.T) *gauge {
		if t.Int("size", 0, 3) < 3 {
			skips++
			t.Skip("too small")
		}
		return &gauge{}
	})
	m.Transition("step")
	m.Transition("never").When("negative", (*gauge).negative)
	res := passingRun(t, m, mbt.Tests(600), mbt.Steps(2), mbt.MinCoverage(coverage.Transitions, 100))
	if res.Skipped || res.Tests != 600 || res.SkippedTests != skips || res.Steps != 2*(600-skips) || len(res.Unmet) != 1 {
		t.Errorf("got %+v after %d skips", res, skips)
	}
}

func TestSkipOutsideSetupFailsAndPointsToGuards(t *testing.T) {
	inInvariant := actionModel((*gauge).raise)
	inInvariant.Invariant("skips", func(_ *gauge, t *mbt.T) { t.SkipNow() })
	for name, m := range map[string]mbt.Runnable{
		"action":    actionModel(func(_ *gauge, t *mbt.T) { t.Skipf("not %s", "now") }),
		"cleanup":   actionModel(func(_ *gauge, t *mbt.T) { t.Cleanup(func() { t.SkipNow() }) }),
		"invariant": inInvariant,
	} {
		t.Run(name, func(t *testing.T) {
			f := soleFailure(t, m)
			mustBe(t, "kind", f.Kind, "misuse")
			mustMention(t, f.Message, "Skip is allowed only in Setup", "guard")
			mustMention(t, f.Pos, "lifecycle_test.go")
		})
	}
}

func TestMisplacedSkipKeepsItsReason(t *testing.T) {
	mustMention(t, soleFailure(t, actionModel(func(_ *gauge, t *mbt.T) { t.Skip("not now") })).Message, "not now")
}

func TestStateNeedNotBeAPointer(t *testing.T) {
	type wide struct {
		a, b int
		s    string
	}
	checkStateType(t, 7)
	checkStateType(t, "text")
	checkStateType(t, struct{}{})
	checkStateType(t, wide{1, 2, "three"})
	checkStateType(t, []int{1, 2})
	checkStateType(t, map[string]int{"a": 1})
	checkStateType(t, io.EOF)
	checkStateType[any](t, nil)
	checkStateType[*gauge](t, nil)
}

// checkStateType checks that every kind of function gets the state that it should.
func checkStateType[S any](t *testing.T, state S) {
	t.Run(reflect.TypeFor[S]().String(), func(t *testing.T) {
		seen := map[string]bool{}
		see := func(where string, s S) bool {
			mustBe(t, where, s, state)
			seen[where] = true
			return true
		}
		child := mbt.New[S]("child")
		child.Transition("look").Do(func(s S, _ *mbt.T) { see("child", s) })
		m := mbt.New[S]("parent")
		m.Setup(func(t *mbt.T) S {
			child.Launch(t, state)
			return state
		})
		m.Invariant("look", func(s S, _ *mbt.T) { see("Invariant", s) })
		m.Transition("look").
			When("look", func(s S) bool { return see("When", s) }).
			WeightFunc(func(s S) float64 { see("WeightFunc", s); return 1 }).
			Try(func(s S, _ *mbt.T) error { see("Try", s); return nil }).
			NextIf("look", func(s S) bool { return see("NextIf", s) }, "")
		passingRun(t, m, mbt.Tests(5), mbt.Steps(10))
		mustBe(t, "kinds of function called", len(seen), 6)
	})
}
