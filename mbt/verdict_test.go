package mbt_test

import (
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gombat/gombat/mbt"
)

func misbehaveByPanic() { panic("misbehaving") }

func misbehaveByGoexit() { runtime.Goexit() }

// placesOfUserCode has, for each kind of function, a model that calls bad from one.
func placesOfUserCode(bad func()) map[string]mbt.Runnable {
	holds := func(*gauge) bool { bad(); return true }
	matches := func(error) bool { bad(); return true }
	places := map[string]mbt.Runnable{}
	add := func(place string) (*mbt.Model[*gauge], *mbt.Transition[*gauge]) {
		m := gaugeModel(place)
		places[place] = m
		return m, m.Transition("act")
	}
	act := func(place string) *mbt.Transition[*gauge] { _, tr := add(place); return tr }
	act("action").Do(func(*gauge, *mbt.T) { bad() })
	act("cleanup").Do(func(_ *gauge, t *mbt.T) { t.Cleanup(bad) })
	act("guard").When("bad", holds)
	act("later guard").Do((*gauge).raise).When("bad", func(g *gauge) bool { return g.n < 3 || holds(g) })
	act("weight").WeightFunc(func(*gauge) float64 { bad(); return 1 })
	act("NextIf").NextIf("bad", holds, "")
	act("ExpectFunc").Try(returning(errBusy)).ExpectFunc("bad", matches)
	act("CatchFunc").Try(returning(errBusy)).CatchFunc("bad", matches, "")
	m, _ := add("invariant")
	m.Invariant("bad", func(*gauge, *mbt.T) { bad() })
	m, _ = add("variable")
	mbt.Observe(m, "bad", holds)
	barred := mbt.New[*gauge]("barred")
	barred.Transition("wait").When("bad", holds)
	act("child's guard").Do(func(g *gauge, t *mbt.T) { barred.Launch(t, g) })
	act("monitor's guard").Do(func(g *gauge, t *mbt.T) { barred.Monitor(t, g) })
	m = parentOf(func(*mbt.T, *gauge) { bad() })
	m.Transition("act")
	places["Setup"] = m
	return places
}

func TestPanicOrGoexitAnywhereFailsTheTestWithTheUsersStack(t *testing.T) {
	for function, bad := range map[string]func(){"misbehaveByPanic": misbehaveByPanic, "misbehaveByGoexit": misbehaveByGoexit} {
		for place, m := range placesOfUserCode(bad) {
			t.Run(function+"/"+place, func(t *testing.T) {
				f := soleFailure(t, m)
				mustBe(t, "kind and flakiness", []any{f.Kind, f.Flaky}, []any{"panic", false})
				mustMention(t, f.Message, function, filepath.Base(f.Pos))
				mustMention(t, f.Pos, "verdict_test.go")
				if ours := regexp.MustCompile(`internal/|runtime/|box\.go`); ours.MatchString(f.Message) {
					t.Errorf("the stack has frames that are not the user's:\n%s", f.Message)
				}
			})
		}
	}
}

func TestPanicInTheStandardLibraryIsBlamedOnItsCaller(t *testing.T) {
	pos := lineBelow()
	f := soleFailure(t, actionModel(func(g *gauge, t *mbt.T) { t.Log(strings.Repeat("x", g.n-1)) }))
	mustBe(t, "position", f.Pos, pos)
	mustMention(t, f.Message, "negative Repeat count", "strings.Repeat")
}

func TestFailureInAHelperIsBlamedOnItsCaller(t *testing.T) {
	helper := func(t testing.TB) {
		t.Helper()
		t.Error("wrong")
	}
	pos := lineBelow()
	f := soleFailure(t, actionModel(func(_ *gauge, t *mbt.T) { helper(t) }))
	mustBe(t, "position", f.Pos, pos)
}

func TestFailureWithNoUserCodeOnItsStackIsBlamedOnTheModel(t *testing.T) {
	pos := lineBelow()
	m := mbt.New[int]("cleanup")
	m.Setup(func(t *mbt.T) int { t.Cleanup(new(sync.WaitGroup).Done); return 0 })
	m.Transition("step")
	f := soleFailure(t, m)
	mustBe(t, "position", f.Pos, pos)
	mustMention(t, f.Message, "in a cleanup")
}

func TestNilCleanupFailsWhereItIsGiven(t *testing.T) {
	pos := lineBelow()
	f := soleFailure(t, actionModel(func(_ *gauge, t *mbt.T) { t.Cleanup(nil) }))
	mustBe(t, "failure", []string{f.Kind, f.Pos, f.Message}, []string{"misuse", pos, "Cleanup is given a nil function"})
}

func TestRecoverLosesNoFailure(t *testing.T) {
	for name, fail := range map[string]func(*mbt.T){
		"Fatal":   func(t *mbt.T) { t.Fatal("wrong") },
		"FailNow": func(t *mbt.T) { t.FailNow() },
		"Fail":    func(t *mbt.T) { t.Fail(); panic("hidden") },
		"Equal":   func(t *mbt.T) { mbt.Equal(t, "n", 1, 2) },
	} {
		f := soleFailure(t, actionModel(func(_ *gauge, t *mbt.T) {
			defer func() { _ = recover() }()
			fail(t)
		}))
		if f.Kind != "assertion" || f.Message == "" || routeOf(f) != "act" {
			t.Errorf("%s: got %v", name, f)
		}
	}
}

func TestErrorfReturnsAndTheTestEndsAfterTheStep(t *testing.T) {
	m := actionModel(func(g *gauge, t *mbt.T) {
		t.Errorf("first, failed=%v", t.Failed())
		t.Errorf("second, failed=%v", t.Failed())
	})
	res := explore(t, m)
	mustBe(t, "steps", res.Steps, 1)
	message := res.Failures[0].Message
	if !strings.HasPrefix(message, "first, failed=false\n") || !strings.HasSuffix(message, "second, failed=true") {
		t.Errorf("message: %s", message)
	}
}

func TestReportingAndCleanupWorkFromAnyGoroutine(t *testing.T) {
	var registered, cleaned atomic.Int64
	f := soleFailure(t, actionModel(func(_ *gauge, t *mbt.T) {
		var group sync.WaitGroup
		for range 4 {
			group.Go(func() {
				registered.Add(1)
				t.Cleanup(func() { cleaned.Add(1) })
				t.Helper()
				t.Log("logged elsewhere")
				mbt.Record(t, "recorded", 1)
				t.Fatal("failed elsewhere")
			})
		}
		group.Wait()
	}))
	mustMention(t, f.String(), "failed elsewhere", "logged elsewhere", "recorded=1")
	mustBe(t, "cleanups", cleaned.Load(), registered.Load())
}

func TestLeftoverGoroutineCanNeitherFailNorCrashTheNextTest(t *testing.T) {
	child := oneShot(func(_ *gauge, t *mbt.T) { t.Error("launched by a leftover") })
	lateCleanups := 0
	uses := []func(*mbt.T){
		func(t *mbt.T) { t.Errorf("late") },
		func(t *mbt.T) { t.Fatal("late") },
		func(t *mbt.T) { t.Skip("late") },
		func(t *mbt.T) { t.Log("late", t.State()) },
		func(t *mbt.T) { t.Require("late", false) },
		func(t *mbt.T) { t.Int("late", 1, 0) },
		func(t *mbt.T) { mbt.Pick(t, "late", []int{1}) },
		func(t *mbt.T) { mbt.Equal(t, "late", 1, 2) },
		func(t *mbt.T) { child.Launch(t, &gauge{}) },
		func(t *mbt.T) { <-t.Context().Done() },
		func(t *mbt.T) { t.Cleanup(func() { lateCleanups++; panic("late") }) },
	}
	var previous *mbt.T
	m := actionModel(func(g *gauge, t *mbt.T) {
		g.n++
		if g.n == 2 {
			previous = t
			return
		}
		for i := 0; previous != nil && i < len(uses); i++ {
			var group sync.WaitGroup
			group.Go(func() { uses[i](previous) })
			group.Wait()
		}
	})
	res := passingRun(t, m, mbt.Tests(3), mbt.Steps(2))
	mustBe(t, "steps", res.Steps, 6)
	mustBe(t, "late cleanups that ran", lateCleanups, 2)
}

func TestOnlyAFailingInvariantShowsWhatItCompared(t *testing.T) {
	m := actionModel((*gauge).raise)
	m.Invariant("low", func(g *gauge, t *mbt.T) { mbt.Equal(t, "half", g.n/2, 0) })
	steps := soleFailure(t, m).Trace.Steps
	if len(steps) != 2 || len(steps[0].Results) != 0 || len(steps[1].Results) != 1 {
		t.Errorf("got %+v, want a result only at the second of two steps", steps)
	}
}
