package mbt_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gombat/gombat/mbt"
)

func TestAtEndRunsOnceForEachInstanceBetweenStepsAndCleanups(t *testing.T) {
	t.Parallel()
	var events []string
	note := func(event string) func(*gauge, *mbt.T) {
		return func(g *gauge, _ *mbt.T) { events = append(events, fmt.Sprint(event, g.n)) }
	}
	child, monitor, m := mbt.New[*gauge]("child"), mbt.New[*gauge]("monitor"), mbt.New[*gauge]("root")
	child.Transition("idle").When("never", (*gauge).negative)
	child.AtEnd("last", note("child"))
	monitor.Transition("watch").When("never", (*gauge).negative)
	monitor.AtEnd("last", note("monitor"))
	m.Children(child, monitor)
	m.Setup(func(t *mbt.T) *gauge {
		t.Cleanup(func() { events = append(events, "cleanup") })
		child.Launch(t, &gauge{1})
		monitor.Monitor(t, &gauge{2})
		child.Launch(t, &gauge{3})
		return &gauge{}
	})
	m.Transition("raise").Do((*gauge).raise)
	m.AtEnd("first", note("first"))
	m.AtEnd("second", note("second"))
	passingRun(t, m, mbt.Tests(1), mbt.Steps(4))
	mustBe(t, "events", strings.Join(events, " "), "first4 second4 child1 monitor2 child3 cleanup")
}

func TestAtEndDoesNotRunAfterAFailureOrASkip(t *testing.T) {
	t.Parallel()
	failing := actionModel(func(_ *gauge, t *mbt.T) { t.Error("wrong") })
	skipping := mbt.New[*gauge]("skipping")
	skipping.Setup(func(t *mbt.T) *gauge { t.Skip("not here"); return nil })
	skipping.Transition("raise").Do((*gauge).raise)
	failingAtEnd := actionModel((*gauge).raise)
	failingAtEnd.AtEnd("first", func(_ *gauge, t *mbt.T) { t.Error("wrong") })
	for _, m := range []*mbt.Model[*gauge]{failing, skipping, failingAtEnd} {
		m.AtEnd("last", func(g *gauge, mt *mbt.T) {
			if g == nil || mt.Failed() { // shrinking also tries tests that pass
				t.Error("the check ran")
			}
		})
		explore(t, m, mbt.Tests(5))
	}
}

// drainedModel has a child whose AtEnd check draws, and fails after two steps if the bug is there.
func drainedModel(bug bool) *mbt.Model[*gauge] {
	child, m := mbt.New[*gauge]("child"), mbt.New[*gauge]("root")
	child.Transition("raise").Do((*gauge).raise)
	child.AtEnd("drain", func(g *gauge, t *mbt.T) {
		if len(mbt.Slice(t, "reads", 0, 9, digit)) > 0 && g.n > 1 && bug {
			t.Fatal("lost")
		}
		binaryTree(t)
	})
	m.Children(child)
	m.Setup(func(t *mbt.T) *gauge { child.Launch(t, &gauge{}); return &gauge{} })
	m.Transition("idle").Do((*gauge).raise)
	return m
}

func TestAFailureAtEndIsShrunkAndSavedWithItsChoices(t *testing.T) {
	t.Parallel()
	f := soleFailure(t, drainedModel(true))
	mustBe(t, "steps", routeOf(f), "raise raise")
	mustMention(t, f.String(), `"drain"`, "after step 2", "drain(reads=[0])")
	file, _ := mbt.FileOf(f)
	mustMention(t, string(file), "version: 2", "- at-end: drain\n    by: child#1\n    with: {reads: [0]}")
	read, err := traceIn(t, string(file))
	if err != nil {
		t.Fatal(err)
	}
	for _, trace := range []mbt.Trace{f.Trace, read} {
		mustBe(t, "replayed", soleFailure(t, drainedModel(true), mbt.Replay(trace)).Message, f.Message)
		passingRun(t, drainedModel(false), mbt.Replay(trace))
	}
}

// The simplest answer to each draw would never end this tree, and would give this map only one key.
func TestASavedFailurePassesOnceFixedWhateverIsDrawnAfterIt(t *testing.T) {
	t.Parallel()
	model := func(bug bool) mbt.Runnable {
		m := actionModel(func(_ *gauge, t *mbt.T) {
			mbt.Slice(t, "list", 2, 2, func(t *mbt.T) int {
				if bug {
					t.Fatal("wrong")
				}
				return binaryTree(t)
			})
			drawOneOfEach(t)
		})
		m.AtEnd("last", func(_ *gauge, t *mbt.T) {
			drawOneOfEach(t)
			mbt.Equal(t, "simplest", mbt.Slice(t, "list", 1, 5, func(t *mbt.T) int { return t.Int("n", -5, 5) }), []int{0})
		})
		return m
	}
	file, _ := mbt.FileOf(soleFailure(t, model(true)))
	read, err := traceIn(t, string(file))
	if err != nil {
		t.Fatal(err)
	}
	passingRun(t, model(false), mbt.Replay(read))
}

func TestAHangAtEndNamesTheCheck(t *testing.T) {
	t.Parallel()
	block := blocker(t)
	m := actionModel((*gauge).raise)
	m.AtEnd("drain", func(*gauge, *mbt.T) { block() })
	f := soleFailure(t, m, mbt.Steps(1), mbt.StepTimeout(100*time.Millisecond))
	mustBe(t, "kind", f.Kind, "timeout")
	mustMention(t, f.String(), `"drain"`)
}

func TestMistakesInAtEndEntriesAreExplained(t *testing.T) {
	t.Parallel()
	const entry = "  - {at-end: drain, by: child#1, with: {reads: [], node: {leaf: true}}}\n"
	for want, steps := range map[string]string{
		`has no AtEnd check "drian"; it has: drain; did you mean`: "  - {at-end: drian, by: child#1}\n",
		`is given twice`:                     entry + entry,
		`there is no child child#2`:          "  - {at-end: drain, by: child#2}\n",
		`no value is given for "node"`:       "  - {at-end: drain, by: child#1, with: {reads: [], x: 1}}\n",
		`a step follows an "at-end" entry`:   entry + "  - do: idle\n",
		`an entry has either "do" or "at-en`: "  - {at-end: drain, do: idle}\n",
	} {
		mustMention(t, complaintAbout(t, drainedModel(false), "version: 2\nmodel: root\nsteps:\n"+steps), "case.yaml:", want)
	}
}
