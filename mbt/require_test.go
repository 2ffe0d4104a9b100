package mbt_test

import (
	"fmt"
	"sync"
	"testing"

	"github.com/gombat/gombat/mbt"
)

func TestFalseRequireAbandonsTheStepWhichDoesNotCount(t *testing.T) {
	var tries, completed, checks int64
	m := actionModel(func(_ *gauge, t *mbt.T) {
		tries++
		t.Require("heads", t.Bool("coin"))
		completed++
	})
	m.Invariant("count", func(*gauge, *mbt.T) { checks++ })
	res := passingRun(t, m, mbt.Tests(50), mbt.Steps(10), mbt.RandomWalk())
	mustBe(t, "steps, counted steps and completed actions", []int64{res.Steps, timesTaken(res, "act"), completed}, []int64{500, 500, 500})
	mustBe(t, "checks of the invariant", checks, 550)
	mustBe(t, "results", guardResults(res, "heads"), [2]int64{500, tries - 500})
}

func TestRequireIsCountedPerName(t *testing.T) {
	m := actionModel(func(g *gauge, t *mbt.T) {
		t.Require("always", true)
		t.Require("below 3", g.n < 3)
		g.n++
	})
	res := passingRun(t, m, mbt.Tests(10))
	mustBe(t, "always", guardResults(res, "always"), [2]int64{40, 0})
	mustBe(t, "below 3", guardResults(res, "below 3"), [2]int64{30, 10})
}

func TestFalseRequireRollsNothingBackAndKeepsTheState(t *testing.T) {
	m := gaugeModel("effect")
	m.Initial("here")
	m.Transition("leave").From("here").To("there").Do(func(g *gauge, t *mbt.T) {
		g.n++
		t.Require("never", false)
	})
	m.Transition("look").From("here").When("positive", (*gauge).positive).Do(func(_ *gauge, t *mbt.T) { t.Fatal("the effect stayed") })
	f := soleFailure(t, m)
	mustBe(t, "steps", routeOf(f), "leave look")
	if first := f.Trace.Steps[0]; !first.Abandoned || first.To != "here" || f.Flaky {
		t.Errorf("got %v", f)
	}
}

func hopeless(_ *gauge, t *mbt.T) { t.Require("negative", t.Int("n", 0, 9) < 0) }

func TestRetriesAreBoundedAndThenOthersGetTheirTurn(t *testing.T) {
	m := gaugeModel("greedy")
	m.Transition("hopeless").Weight(1e9).Do(hopeless)
	m.Transition("modest")
	mustBe(t, "steps of another transition", timesTaken(passingRun(t, m, mbt.Tests(20), mbt.Steps(10)), "modest"), 200)

	child := mbt.New[*gauge]("child")
	child.Transition("hopeless").Do(hopeless)
	m = actionModel(func(g *gauge, t *mbt.T) { child.Launch(t, g) })
	mustBe(t, "steps of another instance", timesTaken(passingRun(t, m, mbt.Tests(20), mbt.Steps(10)), "act"), 200)
}

func TestRequireThatNeverHoldsIsADeadEndAndARareOneIsNot(t *testing.T) {
	mustBe(t, "never", deadEndsOf(passingRun(t, actionModel(hopeless), mbt.Tests(3))), []string{"action.main"})
	rare := actionModel(func(_ *gauge, t *mbt.T) { t.Require("seven", t.Int("n", 0, 9) == 7) })
	mustBe(t, "rare", deadEndsOf(passingRun(t, rare, mbt.Tests(50), mbt.Steps(20))), nil)
}

func TestRecoverLosesNoFalseRequire(t *testing.T) {
	type transition = *mbt.Transition[*gauge]
	swallow := func(_ *gauge, t *mbt.T) {
		defer func() { _ = recover() }()
		t.Require("never", false)
	}
	for name, declare := range map[string]func(transition){
		"swallowed":   func(tr transition) { tr.Do(swallow) },
		"then true":   func(tr transition) { tr.Do(func(g *gauge, t *mbt.T) { swallow(g, t); t.Require("always", true) }) },
		"ExpectPanic": func(tr transition) { tr.Do(hopeless).ExpectPanic("") },
		"made an error": func(tr transition) {
			tr.Try(func(g *gauge, t *mbt.T) (err error) {
				defer func() { err = fmt.Errorf("recovered: %v", recover()) }()
				hopeless(g, t)
				return nil
			})
		},
	} {
		m := gaugeModel(name)
		declare(m.Transition("act"))
		mustBe(t, name, passingRun(t, m, mbt.Tests(2)).Steps, 0)
	}
}

func TestRecoveredRequireSaysWhatItIs(t *testing.T) {
	f := soleFailure(t, actionModel(func(g *gauge, t *mbt.T) {
		defer func() { t.Errorf("the SUT panicked: %v", recover()) }()
		hopeless(g, t)
	}))
	mustMention(t, f.Message, "a false Require", "recover")
}

func TestFalseRequireLosesNoEarlierFailure(t *testing.T) {
	f := soleFailure(t, actionModel(func(_ *gauge, t *mbt.T) {
		t.Errorf("wrong")
		t.Require("never", false)
	}))
	mustBe(t, "message", f.Message, "wrong")
}

func TestRequireOutsideAnActionIsAMisuse(t *testing.T) {
	inSetup := mbt.New[int]("setup")
	inSetup.Setup(func(t *mbt.T) int { t.Require("r", false); return 0 })
	inSetup.Transition("step")
	inInvariant := actionModel((*gauge).raise)
	inInvariant.Invariant("i", func(g *gauge, t *mbt.T) { t.Require("r", g.n == 0) })
	inCleanup := actionModel(func(_ *gauge, t *mbt.T) { t.Cleanup(func() { t.Require("r", false) }) })
	for _, m := range []mbt.Runnable{inSetup, inInvariant, inCleanup} {
		f := soleFailure(t, m)
		mustBe(t, "kind", f.Kind, "misuse")
		mustMention(t, f.Message, "Require")
	}
}

func TestFalseRequireOnAnotherGoroutineIsAMisuse(t *testing.T) {
	f := soleFailure(t, actionModel(func(_ *gauge, t *mbt.T) {
		var wg sync.WaitGroup
		wg.Go(func() { t.Require("never", false) })
		wg.Wait()
	}))
	mustBe(t, "kind", f.Kind, "misuse")
	mustBe(t, "flaky", f.Flaky, false)
	mustMention(t, f.Message, `Require("never")`, "another goroutine")
}
