package coverage_test

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"testing"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/mbt"
)

// shuttle has no choice to make. Its first ten steps are: go (to a), go (caught),
// go (to b), back, and the same again, go (to a), go (caught).
func shuttle() model {
	m := newModel("shuttle")
	m.Transition("go").From("a").
		Try(func(c *counter, _ *mbt.T) error {
			c.n++
			if c.n == 2 {
				return io.EOF
			}
			return nil
		}).
		Catch(io.EOF, "").
		NextIf("third", func(c *counter) bool { return c.n == 3 }, "b")
	m.Transition("back").From("b").To("a").Do(func(c *counter, t *mbt.T) {
		t.Require("odd", c.odd())
		c.n = 0
	})
	m.Transition("leave").From("a", "b").To("c").When("never", never)
	return m
}

func countsOf(items []coverage.Item) map[string]int64 {
	counts := map[string]int64{}
	for _, item := range items {
		counts[item.String()] = item.Count
	}
	return counts
}

func TestEveryMetricCountsExactly(t *testing.T) {
	r := cover(t, shuttle(), mbt.Tests(1))
	for metric, want := range map[coverage.Metric]map[string]int64{
		coverage.States: {`state "a"`: 9, `state "b"`: 2, `state "c"`: 0},
		coverage.Transitions: {
			`"go" in state "a"`: 8, `"back" in state "b"`: 2, `"leave" in state "a"`: 0, `"leave" in state "b"`: 0,
		},
		coverage.Outcomes: {`"go" (otherwise)`: 3, `"go" (caught EOF)`: 3, `"go" (if third)`: 2},
		coverage.Guards: {
			`guard "odd" of "back" being true`: 2, `guard "odd" of "back" being false`: 0,
			`guard "never" of "leave" being true`: 0, `guard "never" of "leave" being false`: 10,
		},
		coverage.Pairs: {
			`"go" (otherwise) then "go" in state "a"`: 3, `"go" (otherwise) then "leave" in state "a"`: 0,
			`"go" (caught EOF) then "go" in state "a"`: 2, `"go" (caught EOF) then "leave" in state "a"`: 0,
			`"go" (if third) then "back" in state "b"`: 2, `"go" (if third) then "leave" in state "b"`: 0,
			`"back" then "go" in state "a"`: 2, `"back" then "leave" in state "a"`: 0,
		},
	} {
		if got := countsOf(r.Items(metric)); !maps.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", metric, got, want)
		}
		items := len(want)
		maps.DeleteFunc(want, func(_ string, count int64) bool { return count > 0 })
		if got := countsOf(r.Missing(metric)); !maps.Equal(got, want) {
			t.Errorf("missing %s: got %v, want %v", metric, got, want)
		}
		if got, want := r.Percent(metric), float64(100*(items-len(want)))/float64(items); got != want {
			t.Errorf("%s: got %v%%, want %v%%", metric, got, want)
		}
	}
}

func TestGuardsAreCountedPerState(t *testing.T) {
	items := cover(t, shuttle(), mbt.Tests(1)).Items(coverage.Guards)
	i := slices.IndexFunc(items, func(i coverage.Item) bool { return i.Guard == "never" && i.Outcome == "false" })
	if got, want := items[i].ByState, map[string]int64{"a": 8, "b": 2}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPairsSpanNeitherInstancesNorTests(t *testing.T) {
	child := newModel("child")
	child.Final("c")
	child.Transition("first").From("a").To("b")
	child.Transition("second").From("b").To("c")
	m := newModel("parent")
	m.Final("b")
	m.Transition("launch").To("b").Do(func(c *counter, t *mbt.T) { child.Launch(t, c); child.Launch(t, c) })
	want := map[string]int64{`"first" then "second" in state "b"`: 600}
	if got := countsOf(cover(t, m, mbt.Tests(300), mbt.Workers(2)).Items(coverage.Pairs)); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestModelWithTooManyPairsCountsTheRest(t *testing.T) {
	m := newModel("wide")
	for i := range 1025 {
		m.Transition(fmt.Sprint(i))
	}
	r := cover(t, m)
	mustMention(t, notesOf(r), "pairs, so they are not counted")
	if len(r.Items(coverage.Pairs)) > 0 || r.Percent(coverage.Transitions) == 0 {
		t.Errorf("got %v", r)
	}
}

func TestReportOfNoTestsHasNothingToCover(t *testing.T) {
	for _, r := range []*coverage.Report{nil, {}, coverage.Merge(), coverage.Merge(nil)} {
		if r.Percent(coverage.States) != 100 || r.Items(coverage.Guards) != nil || r.Warnings() != nil || r.Notes() != nil || r.String() != "" {
			t.Errorf("got %q", r)
		}
	}
}

func TestSummaryListsSharesGapsAndWarnings(t *testing.T) {
	mustMention(t, cover(t, shuttle()).String(),
		"shuttle: 2/3 states, 2/4 transitions, 3/3 outcomes, 4/8 pairs, 2/4 guard results\n",
		`states not covered: state "c"`, "warning: item_test.go:", "always-false")
}

func TestModelNameStaysOnOneLineOfTheSummary(t *testing.T) {
	child := newModel("two\nlines")
	child.Transition("step")
	m := newModel("clear\x1b[2J\nwarning")
	m.Children(child)
	m.Transition("step")
	mustMention(t, cover(t, m).String(), `clear\x1b[2J\nwarning: 1/1 states`, `two\nlines: never launched`)
}
