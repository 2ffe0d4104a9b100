package mbt_test

import (
	"context"
	"errors"
	"math"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gombat/gombat/mbt"
)

// shortTimeout is long enough for a step that does nothing, on a busy machine.
var shortTimeout = mbt.StepTimeout(200 * time.Millisecond)

func TestHangAnywhereFailsWithItsStack(t *testing.T) {
	t.Parallel()
	places := placesOfUserCode(blocker(t))
	var group sync.WaitGroup
	for _, place := range []string{"Setup", "action", "guard", "invariant", "cleanup"} {
		// The cases only wait, so they need not queue for a processor as parallel tests do.
		group.Go(func() {
			t.Run(place, func(t *testing.T) {
				f := soleFailure(t, places[place], shortTimeout, mbt.Steps(1))
				mustBe(t, "kind and flakiness", []any{f.Kind, f.Flaky}, []any{"timeout", false})
				mustMention(t, f.Message, "200ms", "StepTimeout", "chan receive", "blocker")
			})
		})
	}
	group.Wait()
}

// The end of the test's context wakes the hung step, whose goroutine must then leave
// the cleanups to the one that has taken them over.
func TestCleanupsOfAHungTestRunInOrderEvenIfItWakes(t *testing.T) {
	t.Parallel()
	order := make(chan int, 3)
	m := actionModel(func(_ *gauge, t *mbt.T) {
		for i := range 3 {
			t.Cleanup(func() {
				time.Sleep(time.Duration(i*i) * 5 * time.Millisecond)
				order <- i
			})
		}
		<-t.Context().Done()
	})
	soleFailure(t, m, shortTimeout, mbt.Replay(mbt.Trace{Steps: []mbt.Step{{Transition: "act"}}}))
	mustBe(t, "order", []int{<-order, <-order, <-order}, []int{2, 1, 0})
}

func TestStepTimeoutIsForOneStepAndNotForTheTest(t *testing.T) {
	t.Parallel()
	m := actionModel(func(_ *gauge, t *mbt.T) {
		time.Sleep(5 * time.Millisecond)
		t.Cleanup(func() { time.Sleep(5 * time.Millisecond) })
	})
	mustBe(t, "steps", passingRun(t, m, shortTimeout, mbt.Tests(1), mbt.Steps(60)).Steps, 60)
}

// exploreUntilCancelled gives build the function that ends the run's context, and
// checks that Explore then returns.
func exploreUntilCancelled(t *testing.T, build func(cancel func()) mbt.Runnable, opts ...mbt.Option) *mbt.Result {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	start := time.Now()
	res, err := mbt.Explore(ctx, build(cancel), append(opts, mbt.Seed(1), mbt.Duration(time.Minute), mbt.StepTimeout(time.Minute))...)
	if !errors.Is(err, context.Canceled) || res == nil || time.Since(start) > 20*time.Second {
		t.Fatalf("got %+v, %v after %v", res, err, time.Since(start))
	}
	return res
}

func TestExploreWithAnEndedContextRunsNoTest(t *testing.T) {
	res := exploreUntilCancelled(t, func(cancel func()) mbt.Runnable {
		cancel()
		return actionModel((*gauge).raise)
	})
	mustBe(t, "tests", res.Tests, 0)
}

func TestExploreReturnsWhatItHasWhenItsContextEndsInMidTest(t *testing.T) {
	t.Parallel()
	block := blocker(t)
	for name, then := range map[string]func(*mbt.T){
		"walking on":              func(*mbt.T) { time.Sleep(time.Millisecond) },
		"waiting for the context": func(t *mbt.T) { <-t.Context().Done() },
		"failing because of it":   func(t *mbt.T) { t.Fatal(t.Context().Err()) },
		"hanging":                 func(*mbt.T) { block() },
	} {
		t.Run(name, func(t *testing.T) {
			var open atomic.Int64
			res := exploreUntilCancelled(t, func(cancel func()) mbt.Runnable {
				return actionModel(func(g *gauge, t *mbt.T) {
					g.n++
					if g.n == 1 {
						open.Add(1)
						t.Cleanup(func() { open.Add(-1) })
					} else if g.n >= 10 {
						cancel()
						then(t)
					}
				})
			}, mbt.Steps(math.MaxInt), mbt.Workers(2))
			if res.Steps < 10 || timesTaken(res, "act") < 9 || res.Failures != nil || open.Load() != 0 {
				t.Errorf("got %+v, with %d tests not cleaned up", res, open.Load())
			}
		})
	}
}

func TestExploreKeepsTheFailureWhenItsContextEndsInMidShrink(t *testing.T) {
	t.Parallel()
	block := blocker(t)
	res := exploreUntilCancelled(t, func(cancel func()) mbt.Runnable {
		var tests atomic.Int64
		m := parentOf(func(*mbt.T, *gauge) {
			if tests.Add(1) == 3 {
				cancel()
				block()
			}
		})
		m.Transition("raise").Do(func(g *gauge, t *mbt.T) { g.n++; mbt.Equal(t, "below 20", g.n < 20, true) })
		return m
	})
	if len(res.Failures) != 1 || res.Failures[0].Flaky || len(res.Failures[0].Trace.Steps) != 20 {
		t.Errorf("got %v", res.Failures)
	}
}

func TestRunLeavesNoGoroutineBehind(t *testing.T) {
	before := runtime.NumGoroutine()
	passingRun(t, actionModel((*gauge).raise), mbt.Workers(3))
	soleFailure(t, actionModel(func(_ *gauge, t *mbt.T) { t.Fatal("wrong") }), mbt.Workers(3))
	for start := time.Now(); runtime.NumGoroutine() > before; time.Sleep(time.Millisecond) {
		if time.Since(start) > 10*time.Second {
			t.Fatalf("%d goroutines, and %d before", runtime.NumGoroutine(), before)
		}
	}
}

func TestAHungActionIsNotBlamedOnItsCleanups(t *testing.T) {
	m := actionModel(func(_ *gauge, t *mbt.T) {
		t.Cleanup(func() {})
		<-t.Context().Done()
	})
	if f := soleFailure(t, m, mbt.StepTimeout(100*time.Millisecond)); strings.Contains(f.String(), "cleanup") {
		t.Errorf("the failure speaks of a cleanup:\n%v", f)
	}
}

func TestNoActionFollowsAGuardThatHung(t *testing.T) {
	var hung, late atomic.Bool
	var guards sync.WaitGroup
	m := mbt.New[context.Context]("slow guard")
	m.Setup(func(t *mbt.T) context.Context { return t.Context() })
	m.Transition("act").When("slow", func(ctx context.Context) bool {
		if hung.CompareAndSwap(false, true) {
			guards.Go(func() { time.Sleep(300 * time.Millisecond) }) // time for an action to follow
			<-ctx.Done()
		}
		return true
	}).Do(func(ctx context.Context, _ *mbt.T) {
		if ctx.Err() != nil {
			late.Store(true)
		}
	})
	soleFailure(t, m, mbt.StepTimeout(100*time.Millisecond))
	guards.Wait()
	if late.Load() {
		t.Error("an action ran after its test had ended")
	}
}

func TestAHangAfterASlowStepIsNotFlakyForBeingShrunkInHaste(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for many step timeouts")
	}
	m := actionModel(func(g *gauge, t *mbt.T) {
		// A hasty replay gives a step a tenth of the timeout, and so takes the first for hung.
		g.n++
		if g.n == 1 {
			time.Sleep(300 * time.Millisecond)
		} else {
			<-t.Context().Done()
		}
	})
	f := soleFailure(t, m, mbt.StepTimeout(1500*time.Millisecond))
	mustBe(t, "flaky", f.Flaky, false)
	mustBe(t, "trace", spelled(f.Trace), "act act")
}
