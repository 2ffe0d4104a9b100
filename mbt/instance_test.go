package mbt_test

import (
	"math"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/gombat/gombat/mbt"
)

// parentOf returns a model with no transitions, whose Setup shares its gauge with
// what launch starts.
func parentOf(launch func(*mbt.T, *gauge)) *mbt.Model[*gauge] {
	m := mbt.New[*gauge]("parent")
	m.Setup(func(t *mbt.T) *gauge {
		g := &gauge{}
		launch(t, g)
		return g
	})
	return m
}

// oneShot returns a model whose instances make one step, into the final state "done".
func oneShot(action func(*gauge, *mbt.T)) *mbt.Model[*gauge] {
	m := mbt.New[*gauge]("one shot")
	m.Initial("ready")
	m.Final("done")
	m.Transition("fire").To("done").Do(action)
	return m
}

func TestRandomWalkFollowsTheWeightsOfAllInstancesTogether(t *testing.T) {
	child, blocked := mbt.New[*gauge]("child"), mbt.New[*gauge]("blocked")
	child.Transition("of child").Weight(0.25)
	blocked.Transition("wait").When("negative", (*gauge).negative)
	m := parentOf(func(t *mbt.T, g *gauge) {
		for _, model := range []*mbt.Model[*gauge]{blocked, blocked, blocked, child, child} {
			model.Launch(t, g)
		}
	})
	m.Transition("of parent")
	res := passingRun(t, m, mbt.RandomWalk(), mbt.Tests(200))
	nearShare(t, "the parent", timesTaken(res, "of parent"), res.Steps, 2.0/3)
}

func TestActionsNeverOverlap(t *testing.T) {
	alone := func(g *gauge, t *mbt.T) {
		g.n++
		runtime.Gosched()
		mbt.Equal(t, "running actions", g.n, 1)
		g.n--
	}
	child := mbt.New[*gauge]("child")
	child.Transition("of child").Do(alone)
	m := parentOf(func(t *mbt.T, g *gauge) { child.Launch(t, g); child.Launch(t, g) })
	m.Transition("of parent").Do(alone)
	passingRun(t, m, mbt.Tests(600), mbt.Steps(10), mbt.Workers(3))
}

func TestLaunchDoesNotCallTheChildsSetup(t *testing.T) {
	child := oneShot((*gauge).raise)
	child.Setup(func(*mbt.T) *gauge { panic("called") })
	m := actionModel(func(g *gauge, t *mbt.T) { child.Launch(t, g) })
	if timesTaken(passingRun(t, m, mbt.Tests(5)), "fire") == 0 {
		t.Error("no child moved")
	}
}

func TestGuardOnDoneIsAJoinAndWaitingIsNoDeadEnd(t *testing.T) {
	var children [2]*mbt.Instance
	child := oneShot((*gauge).raise)
	m := parentOf(func(t *mbt.T, g *gauge) {
		children = [2]*mbt.Instance{child.Launch(t, g), child.Launch(t, g)}
		mbt.Equal(t, "state at launch", children[0].State(), "ready")
	})
	m.Initial("waiting")
	m.Final("joined")
	m.Transition("join").To("joined").
		When("both done", func(*gauge) bool { return children[0].Done() && children[1].Done() }).
		Do(func(g *gauge, t *mbt.T) {
			mbt.Equal(t, "children that fired", g.n, 2)
			mbt.Equal(t, "state at the join", children[0].State(), "done")
		})
	res := passingRun(t, m, mbt.Tests(50))
	mustBe(t, "joins", timesTaken(res, "join"), 50)
	mustBe(t, "warnings", res.Coverage.Warnings(), nil)
}

func TestDoneHoldsInAFinalStateOrOneWithNoWayOut(t *testing.T) {
	done := map[string]bool{}
	var instance *mbt.Instance
	child := mbt.New[*gauge]("child")
	child.Initial("running")
	child.Final("final")
	child.Transition("finish").From("running").To("final")
	child.Transition("fall").From("final").To("no way out")
	m := parentOf(func(t *mbt.T, g *gauge) { instance = child.Launch(t, g) })
	m.Transition("idle")
	m.Invariant("look", func(*gauge, *mbt.T) { done[instance.State()] = instance.Done() })
	passingRun(t, m, mbt.Tests(10))
	mustBe(t, "Done by state", done, map[string]bool{"running": false, "final": true, "no way out": true})
}

func TestEachStuckInstanceOutsideAFinalStateIsADeadEnd(t *testing.T) {
	finishing, blocked := oneShot((*gauge).raise), mbt.New[*gauge]("blocked")
	blocked.Transition("wait").When("negative", (*gauge).negative)
	m := parentOf(func(t *mbt.T, g *gauge) { finishing.Launch(t, g); blocked.Launch(t, g) })
	m.Transition("wait").When("negative", (*gauge).negative)
	mustBe(t, "dead ends", deadEndsOf(passingRun(t, m, mbt.Tests(5))), []string{"parent.main", "blocked.main"})
}

func TestChildrenAreNumberedInTraces(t *testing.T) {
	child := oneShot(func(g *gauge, t *mbt.T) { mbt.Equal(t, "n", g.n, 0) })
	m := parentOf(func(t *mbt.T, _ *gauge) { child.Launch(t, &gauge{}); child.Launch(t, &gauge{1}) })
	m.Transition("idle")
	steps := soleFailure(t, m).Trace.Steps
	s := steps[len(steps)-1]
	mustBe(t, "the step", []any{len(steps), s.Model, s.Instance, s.From, s.Transition, s.To}, []any{1, "one shot", 2, "ready", "fire", "done"})
}

func TestChildModelMayBeBuiltForEachLaunch(t *testing.T) {
	var fired int64
	m := actionModel(func(g *gauge, t *mbt.T) {
		launched := &gauge{}
		oneShot(func(own *gauge, t *mbt.T) {
			mbt.Equal(t, "its own closure", own == launched, true)
			fired++
		}).Launch(t, launched)
	})
	res := passingRun(t, m, mbt.Tests(10), mbt.Steps(20))
	if counted := timesTaken(res, "fire"); counted != fired || fired == 0 {
		t.Errorf("%d steps were counted, of %d", counted, fired)
	}
}

func TestInvariantsOfEveryLiveInstanceRunAfterAStepOfAny(t *testing.T) {
	var checks int64
	child := mbt.New[*gauge]("child")
	child.Transition("wait").When("negative", (*gauge).negative)
	child.Invariant("count", func(*gauge, *mbt.T) { checks++ })
	m := parentOf(func(t *mbt.T, g *gauge) { child.Launch(t, g); child.Launch(t, g); child.Monitor(t, g) })
	m.Transition("raise").Do((*gauge).raise)
	res := passingRun(t, m, mbt.Tests(5))
	mustBe(t, "checks", checks, 3*(res.Tests+res.Steps))
}

func TestInstanceIsLiveUpToAndIncludingItsLastStep(t *testing.T) {
	checksWhenDone := 0
	child := oneShot((*gauge).raise)
	child.Invariant("count", func(_ *gauge, t *mbt.T) {
		if t.State() == "done" {
			checksWhenDone++
		}
	})
	m := parentOf(func(t *mbt.T, g *gauge) { child.Launch(t, g) })
	m.Transition("idle")
	passingRun(t, m, mbt.Tests(7), mbt.RandomWalk())
	mustBe(t, "checks in the last state", checksWhenDone, 7)
}

func TestStayRestsTheInstanceWhileOthersMove(t *testing.T) {
	var gaps []int
	child := mbt.New[*gauge]("child")
	child.Transition("tick").Do((*gauge).raise)
	m := parentOf(func(t *mbt.T, g *gauge) { g.n = 100; child.Launch(t, g) })
	m.Transition("nap").Stay(5 * time.Millisecond).Do(func(g *gauge, _ *mbt.T) { gaps, g.n = append(gaps, g.n), 0 })
	passingRun(t, m, mbt.Tests(20))
	mustBe(t, "fewest steps during a rest of 5 ms", slices.Min(gaps), 5)
}

func TestRestingIsNoDeadEndAndTakesNoRealTime(t *testing.T) {
	for _, d := range []time.Duration{time.Hour, math.MaxInt64} {
		m := gaugeModel("sleeper")
		m.Transition("nap").Stay(d)
		res := passingRun(t, m, mbt.Tests(5))
		mustBe(t, "steps", res.Steps, 500)
		mustBe(t, "dead ends", deadEndsOf(res), nil)
	}
}

func TestShorterRestEndsFirst(t *testing.T) {
	child := mbt.New[*gauge]("child")
	child.Transition("often").Stay(time.Minute)
	m := parentOf(func(t *mbt.T, g *gauge) { child.Launch(t, g) })
	m.Transition("seldom").Stay(time.Hour)
	mustBe(t, "hourly steps in 100", timesTaken(passingRun(t, m, mbt.Tests(1)), "seldom"), 2)
}
