package mbt_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/gombat/gombat/mbt"
)

func TestStepEvaluatesEveryGuardAndTakesOnlyEnabledTransitions(t *testing.T) {
	// A state with many guards is evaluated in another way than one with few.
	for _, transitions := range []int{3, 20} {
		var evaluations int64
		m := gaugeModel("wheel")
		for i := range transitions {
			m.Transition(fmt.Sprint(i)).
				When("its turn", func(g *gauge) bool { evaluations++; return g.n%transitions == i }).
				Do(func(g *gauge, t *mbt.T) {
					mbt.Equal(t, "turn", g.n%transitions, i)
					g.n++
				})
		}
		res := passingRun(t, m, mbt.Tests(300), mbt.Steps(30))
		mustBe(t, "evaluations", evaluations, res.Steps*int64(transitions))
		mustBe(t, "counted results", guardResults(res, "its turn"), [2]int64{res.Steps, evaluations - res.Steps})
	}
}

func TestLaterGuardIsEvaluatedOnlyIfTheEarlierOnesHold(t *testing.T) {
	m := gaugeModel("divide")
	m.Transition("raise").Do((*gauge).raise)
	m.Transition("divide").When("positive", (*gauge).positive).When("divides 6", func(g *gauge) bool { return 6%g.n == 0 })
	res := passingRun(t, m, mbt.Tests(20))
	first, second := guardResults(res, "positive"), guardResults(res, "divides 6")
	mustBe(t, "evaluations of the second guard", second[0]+second[1], first[0])
}

func TestShrinkingIsNotCounted(t *testing.T) {
	var actions int64
	m := gaugeModel("limit")
	m.Transition("raise").When("not negative", func(g *gauge) bool { return g.n >= 0 }).Do(func(g *gauge, t *mbt.T) {
		actions++
		g.n++
		if g.n == 5 {
			t.Fatal("five")
		}
	})
	res := explore(t, m)
	if actions <= 5 {
		t.Fatalf("%d actions: nothing was replayed", actions)
	}
	mustBe(t, "tests, steps and counted steps", []int64{res.Tests, res.Steps, timesTaken(res, "raise")}, []int64{1, 5, 5})
	mustBe(t, "guard results", guardResults(res, "not negative"), [2]int64{5, 0})
}

// nearShare checks a proportion, to within what 20,000 fair draws can hardly miss.
func nearShare(t *testing.T, what string, part, whole int64, want float64) {
	t.Helper()
	if got := float64(part) / float64(whole); !(math.Abs(got-want) < 0.02) {
		t.Errorf("%s: a share of %.3f, want %.3f", what, got, want)
	}
}

func TestRandomWalkFollowsTheWeightsOfEnabledTransitions(t *testing.T) {
	for name, weigh := range map[string]func(*mbt.Transition[*gauge]){
		"Weight":     func(tr *mbt.Transition[*gauge]) { tr.Weight(2.5) },
		"WeightFunc": func(tr *mbt.Transition[*gauge]) { tr.WeightFunc(func(*gauge) float64 { return 2.5 }) },
	} {
		m := gaugeModel(name)
		m.Transition("barred").Weight(100).When("negative", (*gauge).negative)
		m.Transition("default")
		m.Transition("light").Weight(0.5)
		weigh(m.Transition("heavy"))
		res := passingRun(t, m, mbt.RandomWalk(), mbt.Tests(200))
		for transition, want := range map[string]float64{"default": 0.25, "light": 0.125, "heavy": 0.625} {
			nearShare(t, name+", "+transition, timesTaken(res, transition), res.Steps, want)
		}
	}
}

func TestGreatestWeightsDoNotOverflow(t *testing.T) {
	m := gaugeModel("extreme")
	m.Transition("a").Weight(math.MaxFloat64)
	m.Transition("b").WeightFunc(func(*gauge) float64 { return math.MaxFloat64 })
	m.Transition("light")
	m.Transition("c").Weight(math.MaxFloat64)
	res := passingRun(t, m, mbt.RandomWalk(), mbt.Tests(200))
	nearShare(t, "one of three heavy transitions", timesTaken(res, "a"), res.Steps, 1.0/3)
}

func TestWeightZeroDisables(t *testing.T) {
	never := func(_ *gauge, t *mbt.T) { t.Fatal("taken") }
	m := gaugeModel("zero")
	m.Transition("constant").Weight(0).Do(never)
	m.Transition("computed").WeightFunc(func(*gauge) float64 { return 0 }).Do(never)
	m.Transition("other")
	res := passingRun(t, m, mbt.Tests(300))
	mustBe(t, "other steps", timesTaken(res, "other"), res.Steps)
}

func TestWeightFuncIsCalledOnlyWhenTheGuardsHold(t *testing.T) {
	m := gaugeModel("inverse")
	m.Transition("raise").Do((*gauge).raise)
	m.Transition("lower").When("positive", (*gauge).positive).WeightFunc(func(g *gauge) float64 { return 1 / float64(g.n) }).Do((*gauge).lower)
	if timesTaken(passingRun(t, m, mbt.Tests(20)), "lower") == 0 {
		t.Error("the weighted transition was never taken")
	}
}

func TestBadComputedWeightFails(t *testing.T) {
	for _, weight := range []float64{-1, math.NaN(), math.Inf(1)} {
		m := gaugeModel("bad")
		pos := lineBelow()
		m.Transition("weighted").WeightFunc(func(*gauge) float64 { return weight })
		f := soleFailure(t, m)
		mustBe(t, "kind, position and flakiness", []any{f.Kind, f.Pos, f.Flaky}, []any{"misuse", pos, false})
		mustMention(t, f.Message, "weighted", "WeightFunc", fmt.Sprint(weight))
	}
}

func TestOmittedFromIsEveryStateThatIsNotFinalAndOmittedToStays(t *testing.T) {
	states := map[string]bool{}
	m := gaugeModel("door")
	m.Initial("shut")
	m.Final("gone")
	m.Transition("open").From("shut").To("open")
	m.Transition("remove").From("open").To("gone")
	m.Transition("look").Do(func(_ *gauge, t *mbt.T) { states[t.State()] = true })
	passingRun(t, m, mbt.Tests(100))
	mustBe(t, "states looked at", states, map[string]bool{"shut": true, "open": true})
}

func TestModelWithoutInitialHasTheOneStateMain(t *testing.T) {
	m := actionModel(func(_ *gauge, t *mbt.T) { mbt.Equal(t, "state", t.State(), "main") })
	m.Final("main")
	mustBe(t, "steps", passingRun(t, m, mbt.Tests(10), mbt.Steps(20)).Steps, 200)
}

func TestTestRunsUntilStepsOrUntilNothingCanMove(t *testing.T) {
	m := gaugeModel("five")
	m.Transition("raise").When("below 5", func(g *gauge) bool { return g.n < 5 }).Do((*gauge).raise)
	cut := passingRun(t, m, mbt.Tests(300), mbt.Steps(3))
	mustBe(t, "steps under the limit", cut.Steps, 900)
	mustBe(t, "dead ends under the limit", deadEndsOf(cut), nil)
	stuck := passingRun(t, m, mbt.Tests(300))
	mustBe(t, "steps until stuck", stuck.Steps, 1500)
	mustBe(t, "dead ends", deadEndsOf(stuck), []string{"five.main"})
}

func TestTestMayStopInAFinalStateThatOnlySelfLoopsLeave(t *testing.T) {
	build := func() *mbt.Model[*gauge] {
		m := gaugeModel("file")
		m.Initial("open")
		m.Final("closed")
		m.Transition("close").To("closed")
		m.Transition("close again").From("closed")
		return m
	}
	res := passingRun(t, build(), mbt.Tests(100))
	if again := timesTaken(res, "close again"); again == 0 || res.Steps > 5000 {
		t.Errorf("%d self-loops in %d steps; want some, and short tests", again, res.Steps)
	}
	m := build()
	m.Transition("reopen").From("closed").To("open")
	mustBe(t, "steps with a way out", passingRun(t, m, mbt.Tests(100)).Steps, 10_000)
}

func TestInvariantRunsAfterSetupAndAfterEachStep(t *testing.T) {
	var seen []int
	m := actionModel((*gauge).raise)
	m.Invariant("look", func(g *gauge, _ *mbt.T) { seen = append(seen, g.n) })
	passingRun(t, m, mbt.Tests(2), mbt.Steps(2))
	mustBe(t, "values", seen, []int{0, 1, 2, 0, 1, 2})
}

func TestBrokenInvariantIsNamed(t *testing.T) {
	for limit, route := range []string{"", "act", "act act"} {
		m := actionModel((*gauge).raise)
		pos := lineBelow()
		m.Invariant("small", func(g *gauge, t *mbt.T) { mbt.Equal(t, "below the limit", g.n < limit, true) })
		f := soleFailure(t, m)
		mustBe(t, "position and steps", []string{f.Pos, routeOf(f)}, []string{pos, route})
		mustMention(t, f.Message, `invariant "small"`)
	}
}
