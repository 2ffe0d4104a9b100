package mbt_test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/internal/engine/probe"
	"github.com/gombat/gombat/mbt"
)

type register struct {
	n    atomic.Int64
	gate chan struct{}
	ref  *mbt.Reference[*int64]
}

func registerModel() *mbt.Model[*register] {
	m := mbt.New[*register]("register")
	m.Clients(3)
	m.Setup(func(t *mbt.T) *register {
		return &register{gate: make(chan struct{}), ref: mbt.NewReference(t, "n", new(int64))}
	})
	return m
}

// incrementModel checks a function that is to add 1, and to return the sum.
func incrementModel(increment func(*register) int64) *mbt.Model[*register] {
	m := registerModel()
	m.Transition("increment").Do(func(r *register, t *mbt.T) {
		var got int64
		r.ref.Call(t, func() { got = increment(r) }, func(n *int64, t *mbt.T) {
			*n++
			mbt.Equal(t, "sum", got, *n)
		})
	})
	return m
}

func loseUpdates(r *register) int64 {
	n := r.n.Load() + 1
	time.Sleep(time.Millisecond)
	r.n.Store(n)
	return n
}

func TestAtomicCallsAreLinearizable(t *testing.T) {
	inBothClocks(t, func(t *testing.T, run func(mbt.Runnable, ...mbt.Option) *mbt.Result) {
		mustPass(t, run(incrementModel(func(r *register) int64 { return r.n.Add(1) }), mbt.Tests(100), mbt.Steps(30)))
	})
}

func TestALostUpdateShrinksToTwoOverlappingCalls(t *testing.T) {
	inBothClocks(t, func(t *testing.T, run func(mbt.Runnable, ...mbt.Option) *mbt.Result) {
		m := incrementModel(loseUpdates)
		f := mustFailAs(t, run(m, mbt.Steps(8)), "not-linearizable",
			"client 0", "client 1", "│", "increment ⇒ sum=1", "the longest order that fits is step", "which leaves n = 1\n",
			"cannot come next: reference_test.go:", ", which overlaps step ")
		if !probe.Enabled() { // under the scheduler every replay fails, so there is no rate to tell
			mustBe(t, "the rate of failing replays is told", strings.Contains(f.String(), "replays"), true)
		}
		mustBe(t, "route", routeOf(f), "increment increment")
		mustBe(t, "overlap", f.Trace.Steps[1].Overlaps, true)
		mustFailAs(t, run(m, mbt.Replay(f.Trace)), "not-linearizable")
	})
}

func TestAHandWrittenOverlapIsTriedManyTimes(t *testing.T) {
	var tries atomic.Int32
	m := incrementModel(func(r *register) int64 {
		if tries.Add(1) > 30 {
			return loseUpdates(r)
		}
		return r.n.Add(1)
	})
	scenario := mbt.Trace{Steps: []mbt.Step{{Transition: "increment"}, {Transition: "increment", Client: 1, Overlaps: true}}}
	mustFailAs(t, explore(t, m, mbt.Replay(scenario)), "not-linearizable")
}

func TestABugThatNeedsNoOverlapIsAnOrdinaryFailure(t *testing.T) {
	m := incrementModel(func(r *register) int64 { return min(r.n.Add(1), 3) })
	for seed := range uint64(8) {
		f := mustFailAs(t, explore(t, m, mbt.Seed(seed)), "assertion", "sum")
		if f.Flaky || len(f.Trace.Steps) != 4 || slices.ContainsFunc(f.Trace.Steps, func(s mbt.Step) bool { return s.Overlaps || s.Client > 0 }) {
			t.Errorf("seed %d:\n%v", seed, f)
		}
	}
}

func TestBoolInAnEffectAllowsEitherAnswer(t *testing.T) {
	model := func(admitsLoss bool) mbt.Runnable {
		m := incrementModel(func(r *register) int64 { return r.n.Add(1) })
		m.Transition("unacknowledged").Do(func(r *register, t *mbt.T) {
			amount := int64(t.Int("amount", 0, 1))
			r.ref.Call(t, func() { r.n.Add(amount) }, func(n *int64, t *mbt.T) {
				if !admitsLoss || t.Bool("applied") {
					*n++
				}
			})
		})
		return m
	}
	passingRun(t, model(true), mbt.Tests(50), mbt.Steps(20))
	mustBe(t, "route", routeOf(soleFailure(t, model(false))), "unacknowledged increment")
}

// gateModel has calls that wait until the gate is opened. open is to release them all.
func gateModel(open func(*register)) mbt.Runnable {
	m := registerModel()
	isOpen := func(n *int64) bool { return *n > 0 }
	m.Transition("wait").Do(func(r *register, t *mbt.T) {
		r.ref.CallWhen(t, isOpen, func() {
			select {
			case <-r.gate:
			case <-t.Context().Done():
			}
		}, func(n *int64, t *mbt.T) { mbt.Equal(t, "open", isOpen(n), true) })
	})
	m.Transition("open").When("shut", func(r *register) bool { return r.n.Load() == 0 }).Do(func(r *register, t *mbt.T) {
		r.n.Store(1)
		r.ref.Call(t, func() { open(r) }, func(n *int64, _ *mbt.T) { *n = 1 })
	})
	return m
}

func TestACallMayBlockUnlessItIsReady(t *testing.T) {
	inBothClocks(t, func(t *testing.T, run func(mbt.Runnable, ...mbt.Option) *mbt.Result) {
		mustPass(t, run(gateModel(func(r *register) { close(r.gate) }), mbt.Tests(30), mbt.Steps(8)))
		f := mustFailAs(t, run(gateModel(func(*register) {}), mbt.StepTimeout(500*time.Millisecond)), "stuck",
			" at reference_test.go:", "it is ready in every order", "⇒ blocked")
		mustBe(t, "steps", len(f.Trace.Steps), 2)
	})
}

func TestAReadyCallMayWaitForATimer(t *testing.T) {
	mustPass(t, exploreInBubbles(t, gateModel(func(r *register) { time.AfterFunc(time.Hour, func() { close(r.gate) }) }), mbt.Tests(30), mbt.Steps(8)))
}

func TestABlockedCallMayHaveTakenEffect(t *testing.T) {
	inBothClocks(t, func(t *testing.T, run func(mbt.Runnable, ...mbt.Option) *mbt.Result) {
		m := incrementModel(func(r *register) int64 { return r.n.Add(1) })
		m.Transition("add, then drain").Weight(0.2).Do(func(r *register, t *mbt.T) {
			r.ref.CallWhen(t, func(*int64) bool { return false }, func() {
				r.n.Add(10)
				<-t.Context().Done()
			}, func(n *int64, _ *mbt.T) { *n += 10 })
		})
		mustPass(t, run(m, mbt.Tests(30), mbt.Steps(10)))
	})
}

func TestAHistoryWithTooManyOrdersIsUncheckedAndNotPassed(t *testing.T) {
	m := registerModel()
	m.Transition("anything").Do(func(r *register, t *mbt.T) {
		r.ref.Call(t, func() {}, func(_ *int64, t *mbt.T) {
			for i := range 20 {
				t.Bool(fmt.Sprint("bit ", i))
			}
		})
	})
	mustBe(t, "warned", hasWarning(passingRun(t, m, mbt.Tests(3)), coverage.Unchecked), true)
	mustFailAs(t, explore(t, m, mbt.Replay(mbt.Trace{Steps: []mbt.Step{{Transition: "anything"}}})), "misfit", "too many orders")
}
