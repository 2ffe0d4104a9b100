package mbt_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/mbt"
)

// clientModel returns a model of three clients whose only transition is "act".
func clientModel(action func(*gauge, *mbt.T)) *mbt.Model[*gauge] {
	m := actionModel(action)
	m.Clients(3)
	return m
}

// inBothClocks runs a test in real time, and in a bubble.
func inBothClocks(t *testing.T, test func(t *testing.T, run func(mbt.Runnable, ...mbt.Option) *mbt.Result)) {
	t.Helper()
	t.Run("real time", func(t *testing.T) {
		test(t, func(m mbt.Runnable, opts ...mbt.Option) *mbt.Result { return explore(t, m, opts...) })
	})
	t.Run("fake time", func(t *testing.T) {
		test(t, func(m mbt.Runnable, opts ...mbt.Option) *mbt.Result { return exploreInBubbles(t, m, opts...) })
	})
}

func exploreInBubbles(t *testing.T, m mbt.Runnable, opts ...mbt.Option) *mbt.Result {
	t.Helper()
	res, err := mbt.ExploreInBubbles(t, m, append([]mbt.Option{mbt.Seed(1)}, opts...)...)
	if err != nil {
		t.Fatal(err)
	}
	return res
}

func mustPass(t *testing.T, res *mbt.Result) {
	t.Helper()
	if len(res.Failures) > 0 {
		t.Fatalf("the model failed: %v", res.Failures[0])
	}
}

func mustFailAs(t *testing.T, res *mbt.Result, kind string, parts ...string) mbt.Failure {
	t.Helper()
	if len(res.Failures) != 1 || res.Failures[0].Kind != kind {
		t.Fatalf("want one failure of kind %s in %d tests, got %v", kind, res.Tests, res.Failures)
	}
	mustMention(t, res.Failures[0].String(), parts...)
	return res.Failures[0]
}

func hasWarning(res *mbt.Result, kind coverage.Kind) bool {
	return slices.ContainsFunc(res.Coverage.Warnings(), func(w coverage.Warning) bool { return w.Kind == kind })
}

func TestOnlyTheFunctionsOfCallsOverlap(t *testing.T) {
	inBothClocks(t, func(t *testing.T, run func(mbt.Runnable, ...mbt.Option) *mbt.Result) {
		var inCalls, inActions atomic.Int32
		var overlapped atomic.Bool
		inCall, acted := map[*gauge]*[3]bool{}, map[int]bool{}
		alone := func(t *mbt.T) {
			mbt.Equal(t, "actions at once", inActions.Add(1), 1)
			runtime.Gosched()
			inActions.Add(-1)
		}
		res := run(clientModel(func(g *gauge, t *mbt.T) {
			alone(t)
			if inCall[g] == nil {
				inCall[g] = new([3]bool)
			}
			client := t.Client()
			mbt.Equal(t, "in a call", inCall[g][client], false)
			inCall[g][client], acted[client] = true, true
			t.Call(func() {
				if inCalls.Add(1) > 1 {
					overlapped.Store(true)
				}
				time.Sleep(50 * time.Microsecond)
				mbt.Equal(t, "client in the call", t.Client(), client)
				inCalls.Add(-1)
			})
			alone(t)
			mbt.Equal(t, "client after the call", t.Client(), client)
			inCall[g][client] = false
		}), mbt.Tests(30), mbt.Steps(10))
		mustPass(t, res)
		mustBe(t, "overlapped", overlapped.Load(), true)
		mustBe(t, "clients", len(acted), 3)
		if items := res.Coverage.Items(coverage.OverlappingPairs); len(items) != 1 || items[0].Count == 0 || hasWarning(res, coverage.NeverOverlapped) {
			t.Errorf("overlaps: %v, warnings: %v", items, res.Coverage.Warnings())
		}
	})
}

func TestEachClientHasItsOwnStateOfTheMachine(t *testing.T) {
	m := gaugeModel("session")
	m.Initial("closed")
	m.Clients(3)
	m.Transition("open").From("closed").To("open").Do((*gauge).raise)
	m.Transition("close").From("open").To("closed").Do((*gauge).lower)
	m.Invariant("few", func(g *gauge, t *mbt.T) { mbt.Equal(t, "below 3", g.n < 3, true) })
	f := soleFailure(t, m)
	mustBe(t, "route", routeOf(f), "open open open")
	mustMention(t, f.String(), "client 0", "client 1", "client 2")
}

func TestClientsThatNeverOverlapAreAWarning(t *testing.T) {
	mustBe(t, "warned", hasWarning(passingRun(t, clientModel((*gauge).raise), mbt.Tests(20)), coverage.NeverOverlapped), true)
}

func TestMisuseOfCalls(t *testing.T) {
	nothing := func() {}
	for want, action := range map[string]func(*gauge, *mbt.T){
		"a second call":                     func(_ *gauge, t *mbt.T) { t.Call(nothing); t.Call(nothing) },
		"follows the action's call":         func(_ *gauge, t *mbt.T) { t.Call(nothing); t.Bool("late") },
		"is made in the function of a call": func(_ *gauge, t *mbt.T) { t.Call(func() { t.Bool("inside") }) },
		"is given a nil function":           func(_ *gauge, t *mbt.T) { t.Call(nil) },
		"give a pointer or a map":           func(_ *gauge, t *mbt.T) { mbt.NewReference(t, "n", 0) },
		"the state is nil":                  func(_ *gauge, t *mbt.T) { mbt.NewReference[*int](t, "n", nil) },
		"is made inside a generator": func(_ *gauge, t *mbt.T) {
			mbt.Draw(t, "v", func(t *mbt.T) int { t.Call(nothing); return 0 })
		},
		"is made in an effect": func(_ *gauge, t *mbt.T) {
			mbt.NewReference(t, "n", new(0)).Call(t, nothing, func(_ *int, t *mbt.T) { t.Int("k", 0, 3) })
		},
		"reports to the t of its action": func(_ *gauge, t *mbt.T) {
			mbt.NewReference(t, "n", new(0)).Call(t, nothing, func(*int, *mbt.T) { t.Error("wrong") })
		},
	} {
		t.Run(want, func(t *testing.T) { mustFailAs(t, explore(t, clientModel(action)), "misuse", want) })
	}
}

func TestACallOnAReferenceFromAGoroutineOfAPropertyOrACheckIsMisuse(t *testing.T) {
	callElsewhere := func(t *mbt.T) {
		ref := mbt.NewReference(t, "n", new(0))
		var group sync.WaitGroup
		group.Go(func() { ref.Call(t, func() {}, func(*int, *mbt.T) {}) })
		group.Wait()
	}
	checked := actionModel((*gauge).raise)
	checked.AtEnd("elsewhere", func(_ *gauge, t *mbt.T) { callElsewhere(t) })
	for _, m := range []mbt.Runnable{mbt.Property("elsewhere", callElsewhere), checked} {
		mustFailAs(t, explore(t, m), "misuse", "on a goroutine that the test has started")
	}
}

func TestAssignsInAStepThatOverlapsIsMisuse(t *testing.T) {
	m := gaugeModel("frame")
	m.Clients(2)
	n := mbt.Observe(m, "n", func(g *gauge) int { return g.n })
	m.Transition("raise").Assigns(n).Do(func(g *gauge, t *mbt.T) { t.Call(func() {}); g.n++ })
	mustFailAs(t, explore(t, m, mbt.ShrinkTime(time.Second)), "misuse", "Assigns", "overlaps")
}

func TestAPanicOrAnErrorOfACallIsTheActions(t *testing.T) {
	errBusy := errors.New("busy")
	m := gaugeModel("outcomes")
	m.Clients(3)
	m.Transition("panic").ExpectPanic("boom").Do(func(_ *gauge, t *mbt.T) { t.Call(func() { panic("boom") }) })
	m.Transition("fail").Expect(errBusy).Try(func(_ *gauge, t *mbt.T) (err error) {
		t.Call(func() { err = errBusy })
		return err
	})
	passingRun(t, m, mbt.Tests(30))

	f := mustFailAs(t, explore(t, clientModel(func(_ *gauge, t *mbt.T) { t.Call(func() { panic("boom") }) })), "panic", "boom")
	mustBe(t, "route", routeOf(f), "act")
	mustBe(t, "flaky", f.Flaky, false)
}

func TestABlockedCallEndsWithTheContextAndItsChecksAreIgnored(t *testing.T) {
	inBothClocks(t, func(t *testing.T, run func(mbt.Runnable, ...mbt.Option) *mbt.Result) {
		var began, cleaned atomic.Int32
		m := clientModel(func(_ *gauge, t *mbt.T) { t.Call(func() {}) })
		m.Transition("wait").Do(func(_ *gauge, t *mbt.T) {
			began.Add(1)
			t.Call(func() { <-t.Context().Done() })
			t.Cleanup(func() { cleaned.Add(1) })
			t.Error("this comes after the end of the test")
		})
		res := run(m, mbt.Tests(10), mbt.Steps(6))
		mustPass(t, res)
		mustBe(t, "cleanups", cleaned.Load(), began.Load())
		mustBe(t, "dead ends", deadEndsOf(res), nil)
	})
}

// On a busy machine, any call may be this slow to start.
func TestACallThatAsksForTheContextOnlyAfterTheLastStepIsNotStuck(t *testing.T) {
	m := actionModel(func(_ *gauge, t *mbt.T) {
		mbt.NewReference(t, "n", new(0)).CallWhen(t, func(*int) bool { return false }, func() {
			time.Sleep(400 * time.Millisecond)
			<-t.Context().Done()
		}, func(*int, *mbt.T) {})
	})
	passingRun(t, m, mbt.Steps(1), mbt.Tests(1), mbt.ShrinkTime(time.Millisecond))
}

func TestACallThatNothingReleasesIsStuck(t *testing.T) {
	wait := blocker(t)
	m := clientModel(func(_ *gauge, t *mbt.T) { t.Call(wait) })
	mustFailAs(t, explore(t, m, mbt.Tests(1), mbt.Steps(1), mbt.StepTimeout(300*time.Millisecond)), "stuck", "must return when the test ends", "helpers_test.go")
}

func TestInvariantsKeepAwayFromRunningCalls(t *testing.T) {
	inBothClocks(t, func(t *testing.T, run func(mbt.Runnable, ...mbt.Option) *mbt.Result) {
		var running atomic.Int32
		checks, ends := 0, 0
		m := clientModel(func(_ *gauge, t *mbt.T) {
			t.Call(func() {
				running.Add(1)
				runtime.Gosched()
				running.Add(-1)
			})
		})
		m.Invariant("alone", func(_ *gauge, t *mbt.T) { checks++; mbt.Equal(t, "running", running.Load(), 0) })
		m.AtEnd("once", func(*gauge, *mbt.T) { ends++ })
		mustPass(t, run(m, mbt.Tests(20), mbt.Steps(20)))
		mustBe(t, "AtEnd checks", ends, 20)
		mustBe(t, "invariants have run", checks > 60, true)
	})
}

func TestTheCallsOfChildrenOverlap(t *testing.T) {
	child := gaugeModel("child")
	child.Transition("work").Do(func(_ *gauge, t *mbt.T) { t.Call(func() {}) })
	m := mbt.New[*gauge]("parent")
	m.Setup(func(t *mbt.T) *gauge {
		child.Launch(t, &gauge{})
		child.Launch(t, &gauge{})
		return &gauge{}
	})
	m.Transition("idle").Do((*gauge).raise)
	items := passingRun(t, m, mbt.Tests(20)).Coverage.Items(coverage.OverlappingPairs)
	if !slices.ContainsFunc(items, func(i coverage.Item) bool {
		return i.Transition == "child.work" && i.Next == "child.work" && i.Count > 0
	}) {
		t.Errorf("overlaps: %v", items)
	}
}

func TestNoGoroutineOutlivesARun(t *testing.T) {
	before := runtime.NumGoroutine()
	var mu sync.Mutex
	m := clientModel(func(_ *gauge, t *mbt.T) { t.Call(func() { mu.Lock(); defer mu.Unlock() }) })
	m.Transition("wait").Weight(0.05).Do(func(_ *gauge, t *mbt.T) { t.Call(func() { <-t.Context().Done() }) })
	passingRun(t, m, mbt.Tests(50), mbt.Steps(20))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for runtime.NumGoroutine() > before && ctx.Err() == nil { // they have been told to exit
		time.Sleep(time.Millisecond)
	}
	if after := runtime.NumGoroutine(); after > before {
		t.Errorf("there were %d goroutines, and are %d", before, after)
	}
}
