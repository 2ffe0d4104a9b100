package coverage_test

import (
	"fmt"
	"testing"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/mbt"
)

// everything returns all that a report can say.
func everything(r *coverage.Report) string {
	text := r.String()
	for _, metric := range []coverage.Metric{coverage.States, coverage.Transitions, coverage.Outcomes, coverage.Pairs, coverage.Guards} {
		for _, item := range r.Items(metric) {
			text += fmt.Sprintln(item.Model, item, item.Count, item.ByState)
		}
	}
	return text
}

// mergeInEveryOrder checks that neither order nor grouping matters.
func mergeInEveryOrder(t *testing.T, a, b, c *coverage.Report) *coverage.Report {
	t.Helper()
	sum := coverage.Merge(a, b, c)
	for _, r := range [][3]*coverage.Report{{a, b, c}, {a, c, b}, {b, a, c}, {b, c, a}, {c, a, b}, {c, b, a}} {
		for _, other := range []*coverage.Report{coverage.Merge(r[:]...), coverage.Merge(r[0], nil, coverage.Merge(r[1], r[2]))} {
			if got, want := everything(other), everything(sum); got != want {
				t.Fatalf("one order gives:\n%s\nand another:\n%s", got, want)
			}
		}
	}
	return sum
}

func TestReportsMergeInAnyOrderAndStayAsTheyWere(t *testing.T) {
	child := alternating()
	m := newModel("parent")
	m.Exclusive("a")
	m.Transition("set").From("a").Do(func(c *counter, t *mbt.T) {
		c.n = t.Int("n", 0, 99)
		t.Require(fmt.Sprint("odd, in class ", c.n%3), c.odd())
	})
	m.Transition("launch").From("a").When("even", (*counter).even).To("b").Do(func(_ *counter, t *mbt.T) { child.Monitor(t, &counter{}) })
	m.Transition("fall").From("a", "b").When("positive", (*counter).positive).To("pit")
	a, b, c := cover(t, m, mbt.Tests(3)), cover(t, m, mbt.Tests(3), mbt.Seed(2)), cover(t, m, mbt.Disable("launch"))
	before := everything(a) + everything(b) + everything(c)
	mergeInEveryOrder(t, a, b, c)
	mergeInEveryOrder(t, a, cover(t, shuttle()), cover(t, child))
	if everything(a)+everything(b)+everything(c) != before {
		t.Error("merging changed a report")
	}
}

func TestMergeAddsCountsOfModelsOfOneNameAndShape(t *testing.T) {
	one := func() *coverage.Report { return cover(t, shuttle(), mbt.Tests(1)) }
	if got, want := everything(coverage.Merge(one(), one(), one())), everything(cover(t, shuttle(), mbt.Tests(3))); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	namesake := newModel("shuttle")
	namesake.Transition("idle")
	if got := mergeInEveryOrder(t, one(), cover(t, namesake), one()).Items(coverage.Transitions); len(got) != 5 {
		t.Errorf("transitions of two shapes: %v", got)
	}
}

func TestMergedReportIsJudgedAsAWhole(t *testing.T) {
	build := func(result bool) model {
		m := newModel("m")
		m.Transition("idle")
		m.Transition("step").When("g", func(*counter) bool { return result })
		return m
	}
	disabled := cover(t, build(true), mbt.Disable("step"))
	mustWarn(t, mergeInEveryOrder(t, cover(t, build(true)), cover(t, build(false)), disabled))
	mustWarn(t, coverage.Merge(disabled, cover(t, build(false))), "always-false m/a/step/g")
}

// A model may take a weight or an acceptance from its configuration.
func TestMergeOfVariantsOfOneModelHidesNoStepInAnyOrder(t *testing.T) {
	variant := func(weight float64, reason string) *coverage.Report {
		m := newModel("m")
		m.Transition("idle").When("g", always)
		m.Transition("optional").Weight(weight)
		m.Accept(coverage.Warning{Kind: coverage.AlwaysTrue, Guard: "g"}, reason)
		return cover(t, m)
	}
	sum := mergeInEveryOrder(t, variant(0, "one"), variant(1, "two"), variant(1, "three"))
	if got := sum.Items(coverage.Transitions); len(got) != 2 {
		t.Errorf("got the transitions %v, want both", got)
	}
}
