package mbt_test

import (
	"flag"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/mbt"
)

func TestDefaultsAreFinite(t *testing.T) {
	res := passingRun(t, actionModel((*gauge).raise))
	mustBe(t, "tests and steps", []int64{res.Tests, res.Steps}, []int64{1000, 100_000})
}

func TestLaterOptionWins(t *testing.T) {
	res := passingRun(t, actionModel((*gauge).raise), mbt.Tests(9), mbt.Tests(2), mbt.Seed(0))
	mustBe(t, "tests and seed", []any{res.Tests, res.Seed}, []any{int64(2), uint64(0)})
}

func TestDurationEndsEvenAnEndlessTest(t *testing.T) {
	m := actionModel(func(*gauge, *mbt.T) { time.Sleep(time.Millisecond) })
	if res := passingRun(t, m, mbt.Duration(30*time.Millisecond), mbt.Steps(math.MaxInt)); res.Tests > 1 {
		t.Errorf("%d tests, although the first has no end", res.Tests)
	}
}

func TestExploreIgnoresTheEnvironment(t *testing.T) {
	t.Setenv("MBT_TESTS", "3")
	t.Setenv("MBT_SEED", "nonsense")
	mustBe(t, "tests", passingRun(t, actionModel((*gauge).raise), mbt.Tests(5)).Tests, 5)
}

func TestLibraryRegistersNoFlags(t *testing.T) {
	passingRun(t, actionModel((*gauge).raise), mbt.Tests(1))
	flag.VisitAll(func(f *flag.Flag) {
		if strings.Contains(f.Name, "mbt") || strings.Contains(f.Name, "gombat") {
			t.Errorf("flag -%s is registered", f.Name)
		}
	})
}

func TestDisableLooksBehindABugAndRaisesNoWarning(t *testing.T) {
	bug := func(_ *gauge, t *mbt.T) { t.Fatal("known bug") }
	child := oneShot(bug)
	m := parentOf(func(t *mbt.T, g *gauge) { child.Launch(t, g) })
	m.Transition("buggy").Do(bug)
	m.Transition("fire")
	res := passingRun(t, m, mbt.Tests(10), mbt.Disable("buggy"), mbt.Disable("one shot.fire"), mbt.FailOnWarnings())
	mustBe(t, "steps of the parent's namesake", timesTaken(res, "fire"), 1000)
	mustBe(t, "unmet gates", res.Unmet, nil)
	soleFailure(t, m, mbt.Disable("buggy"))
}

func TestDisableOfAChildThatNeverAppearsIsAnError(t *testing.T) {
	mustBeRefused(t, actionModel((*gauge).raise), []mbt.Option{mbt.Tests(1), mbt.Disable("typo.act")}, `"typo.act"`)
}

func TestAbortProbabilityEndsTestsAfterAStep(t *testing.T) {
	m := actionModel((*gauge).raise)
	mustBe(t, "steps at 1", passingRun(t, m, mbt.AbortProbability(1), mbt.Tests(300)).Steps, 300)
	res := passingRun(t, m, mbt.AbortProbability(0.25), mbt.Tests(5000))
	nearShare(t, "steps that were the last", res.Tests, res.Steps, 0.25)
	mustBe(t, "dead ends", deadEndsOf(res), nil)
}

func TestLoopLimitBoundsReturnsToAStateAndMakesNoDeadEnd(t *testing.T) {
	m := gaugeModel("switch")
	m.Initial("off")
	m.Transition("on").From("off").To("on")
	m.Transition("off").From("on").To("off")
	res := passingRun(t, m, mbt.LoopLimit(3), mbt.Tests(10))
	mustBe(t, "returns to the initial state", timesTaken(res, "off"), 30)
	mustBe(t, "dead ends", deadEndsOf(res), nil)
	mustBe(t, "self-loops", passingRun(t, actionModel((*gauge).raise), mbt.LoopLimit(3), mbt.Tests(10)).Steps, 30)
}

func TestLoopLimitHidesNoDeadEndThatComesLater(t *testing.T) {
	m := gaugeModel("trap")
	m.Initial("free")
	m.Transition("loop").From("free").Do((*gauge).raise)
	m.Transition("fall").From("free").To("trapped").When("looped", (*gauge).positive)
	mustBe(t, "dead ends", deadEndsOf(passingRun(t, m, mbt.LoopLimit(1), mbt.Tests(10))), []string{"trap.trapped"})
}

// halfCoverable returns a model of which one transition in two can be taken.
func halfCoverable() *mbt.Model[*gauge] {
	m := actionModel((*gauge).raise)
	m.Transition("impossible").When("negative", (*gauge).negative)
	return m
}

func TestUntilEndsTheRunOnceEveryGoalIsMet(t *testing.T) {
	m := actionModel((*gauge).raise)
	m.Transition("rare").Weight(0.002)
	res := passingRun(t, m, mbt.RandomWalk(), mbt.Steps(1), mbt.Tests(1e6), mbt.Until(coverage.States, 100), mbt.Until(coverage.Transitions, 100))
	if res.Tests > 1e4 || res.Unmet != nil || timesTaken(res, "rare") == 0 {
		t.Errorf("got %+v", res)
	}
}

func TestGoalThatCannotBeMetEndsAtTheBudgetAndNamesWhatIsMissing(t *testing.T) {
	for _, goal := range []func(coverage.Metric, float64) mbt.Option{mbt.Until, mbt.MinCoverage} {
		res := passingRun(t, halfCoverable(), goal(coverage.Transitions, 51), mbt.Tests(300))
		mustBe(t, "tests", res.Tests, 300)
		mustMention(t, strings.Join(res.Unmet, "\n"), "50%", "51%", `"impossible"`)
	}
}

func TestMinCoverageThatIsMetDoesNotEndTheRun(t *testing.T) {
	res := passingRun(t, halfCoverable(), mbt.MinCoverage(coverage.Transitions, 50), mbt.Tests(300))
	if res.Tests != 300 || res.Unmet != nil {
		t.Errorf("got %+v", res)
	}
}

func TestFailOnWarningsSparesAcceptedOnes(t *testing.T) {
	mustBe(t, "without the option", passingRun(t, halfCoverable(), mbt.Tests(5)).Unmet, nil)
	mustMention(t, strings.Join(passingRun(t, halfCoverable(), mbt.Tests(5), mbt.FailOnWarnings()).Unmet, "\n"), "1 warning")
	m := halfCoverable()
	m.Accept(coverage.Warning{Kind: coverage.AlwaysFalse, Guard: "negative"}, "it is for later")
	mustBe(t, "accepted", passingRun(t, m, mbt.Tests(5), mbt.FailOnWarnings()).Unmet, nil)
}
