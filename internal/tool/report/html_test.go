package report

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
)

// chain returns a run of one test, which went through a chain of states as far as a guard
// let it. With reset, one transition leads back from every state.
func chain(states, reached int, reset bool) *Run {
	g := &graph.Model{Name: "chain"}
	var all []int
	for i := range states {
		g.States, all = append(g.States, &graph.State{Name: fmt.Sprint("s", i)}), append(all, i)
		g.Transitions = append(g.Transitions, &graph.Transition{Name: fmt.Sprint("t", i), From: []int{i}, Outcomes: []graph.Outcome{{To: min(i+1, states-1)}}})
	}
	g.Transitions[reached].Guards = []graph.Guard{{Name: "ready", Pos: "chain.go:7"}}
	if reset {
		g.Transitions = append(g.Transitions, &graph.Transition{Name: "reset", From: all, Outcomes: []graph.Outcome{{To: 0}}})
	}
	g = g.Without(nil) // links it
	m := &tally.Model{Graph: g, Root: true, Slots: make([]int64, g.Slots)}
	m.Slots[graph.LaunchSlot], m.Slots[g.Edges[reached].GuardSlot] = 1, 1
	for _, e := range g.Edges[:reached] {
		m.Slots[e.Ordinary.Slot] = 1
	}
	r := &Run{Name: "TestChain", Tests: 1, Counts: &tally.Counts{}}
	r.Counts.Add(m)
	r.Warnings = (*coverage.Report)(r.Counts).Warnings()
	return r
}

// failing returns a failure after some steps along a chain.
func failing(steps int) *Failure {
	t := &trace.Trace{Model: "chain", Steps: []*trace.Step{{}}}
	for i := range steps {
		t.Steps = append(t.Steps, &trace.Step{By: trace.Ref{Model: "chain"}, Transition: fmt.Sprint("t", i), From: fmt.Sprint("s", i), To: fmt.Sprint("s", i+1)})
	}
	return &Failure{Finding: &runner.Finding{Failure: tb.Failure{Message: "boom"}, Trace: t}}
}

func html(ctx context.Context, t *testing.T, c *Campaign) string {
	t.Helper()
	page, err := HTML(ctx, c)
	require.NoError(t, err)
	return string(page)
}

const drawn = `<svg class="diagram"`

func TestLargeModelGetsTablesAndParts(t *testing.T) {
	r := chain(5000, 3000, false)
	r.Failures = []*Failure{failing(3000)}
	page := html(t.Context(), t, &Campaign{Complete: true, Runs: []*Run{r}})
	for _, want := range []string{
		"Too large to draw whole.", "Around state &#34;s3000&#34;", "⚠ always false: ready", "<td>s3001</td>", "4500 more rows",
		"… 2800 steps …", "last 12 steps", "(step 3000)",
	} {
		assert.True(t, strings.Contains(page, want), want)
	}
	assert.Less(t, len(page), 300_000)
}

func TestPicturesAreBoundedBySize(t *testing.T) {
	c := &Campaign{Interrupted: true}
	for range 60 {
		r := chain(15, 10, false)
		r.Failures = []*Failure{failing(10), failing(9)}
		c.Runs = append(c.Runs, r)
	}
	page := html(t.Context(), t, c)
	assert.Equal(t, 120, strings.Count(page, `class="card failure"`))
	assert.Equal(t, 60, strings.Count(page, `<table class="guards">`))
	assert.Greater(t, strings.Count(page, drawn), 10)
	assert.Greater(t, strings.Count(page, notDrawn), 90)
}

func TestEndedContextLeavesOutOnlyPictures(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	c := &Campaign{Complete: true, Runs: []*Run{chain(3, 1, false)}}
	page := html(ctx, t, c)
	assert.NotContains(t, page, drawn)
	assert.Contains(t, page, "chain.go:7")

	c.Complete, c.Interrupted = false, true
	assert.Contains(t, html(ctx, t, c), drawn)
}

func TestTransitionFromManyStatesIsOneArrow(t *testing.T) {
	r := chain(10, 4, true)
	assert.Equal(t, 10, strings.Count(string(Graph(r, "", false).DOT()), `label="reset`))
	compact := string(Graph(r, "", true).DOT())
	assert.Equal(t, 2, strings.Count(compact, `label="reset`), "the loop, and the rest")
	assert.Contains(t, compact, "any of 9 states")
}

func TestFurtherWaysAreInTheCardOfTheirBug(t *testing.T) {
	way := func(steps int, count int64) *Failure {
		f := failing(steps)
		f.Count, f.During, f.File = count, `invariant "sorted"`, fmt.Sprintf("failures/way #%d.yaml", steps)
		return f
	}
	r := chain(6, 5, false)
	r.Failures = []*Failure{way(1, 3210), way(2, 1)}
	r.Failures[0].Others = []*runner.Finding{way(3, 200).Finding, way(4, 3000).Finding}
	page := html(t.Context(), t, &Campaign{Complete: true, Runs: []*Run{r}})
	assert.Contains(t, page, "2 bugs, 3,211 failed tests")
	assert.Equal(t, 2, strings.Count(page, `class="card failure"`))
	assert.Regexp(t, `(?s)Bug 1<.*3,210 failed tests.*<details class="others"><summary>2 other ways.*<b>3 steps</b>.*<b>t2</b>.*`+
		`href="./failures/way%20%233.yaml".*replay .{1,6}failures/way #3.yaml.*<b>4 steps</b>.*replay .{1,6}failures/way #4.yaml.*</details>.*Bug 2<`, page)
	assert.Equal(t, 4, strings.Count(string(Graph(r, "", false).DOT()), "✗ broke invariant"), "each way marks its last step")
}

func TestInvariantThatSetupBreaksMarksTheInitialState(t *testing.T) {
	r := chain(2, 1, false)
	r.Failures = []*Failure{failing(0)}
	r.Failures[0].During = `invariant "sorted"`
	assert.Regexp(t, `label="s0[^"]*✗ Setup broke invariant`, string(Graph(r, "", false).DOT()))
}

func TestWarningLinksToARowIfThereIsNoPicture(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	c := &Campaign{Complete: true, Runs: []*Run{chain(2000, 1500, false)}}
	assert.Regexp(t, `(?s)href="#run-1-model-1-around-1500-edge-1500".*<g id='run-1-model-1-around-1500-edge-1500'>\s*<text[^>]*>t1500 `, html(ctx, t, c))
	cancel()
	assert.Regexp(t, `(?s)href="#run-1-model-1-row-edge-1500".*<tr id="run-1-model-1-row-edge-1500"[^>]*><td>s1500<`, html(ctx, t, c))
}

func TestTrend(t *testing.T) {
	curve := func(warnings ...int) (points []Point) {
		tests := int64(1)
		for _, n := range warnings {
			points, tests = append(points, Point{Tests: tests, Warnings: n}), tests*5
		}
		return points
	}
	assert.Empty(t, trend(curve(3)))
	assert.Equal(t, "There was no warning at any point.", trend(curve(0, 0)))
	assert.Contains(t, trend(curve(2, 0, 1, 0, 0)), "no warning since test 125 of 625")
	assert.Contains(t, trend(curve(2, 2, 1)), "still changing after test 5 of 25")
	assert.Contains(t, trend(curve(3, 2, 1, 1, 1)), "at 1 since test 25 of 625. More tests are unlikely")
	assert.Contains(t, trend(curve(3, 2, 2, 1, 1)), "at 1 since test 125 of 625. That is not long")
	assert.Contains(t, trend(curve(1, 1, 1)), "That is not long")
}

func TestPlotIsLogarithmic(t *testing.T) {
	plots := plotsOf([]Point{{Tests: 1, Warnings: 4}, {Tests: 100, Warnings: 2}, {Tests: 10_000}}, make([]share, len(runner.Metrics())))
	assert.Equal(t, "46,12 243,87 440,162 ", plots[1].Series[0].Points)
	assert.Equal(t, tick{440, "10k"}, plots[1].X[4])
}

func TestSpans(t *testing.T) {
	assert.Equal(t, "step 4", spans([]int{4}))
	assert.Equal(t, "steps 1–3, 7, 9–10", spans([]int{1, 2, 3, 7, 9, 10}))
	assert.Equal(t, "steps 1, 3, 5, 7, …, 15", spans([]int{1, 3, 5, 7, 9, 11, 13, 15}))
}
