package coverage_test

import (
	"io"
	"strings"
	"testing"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/mbt"
)

func TestDeadEndGivesItsCountEachObstacleAndAShortWayThere(t *testing.T) {
	m := newModel("m")
	m.Transition("dawdle").From("a").When("even", (*counter).even)
	pos := lineBelow()
	m.Transition("enter").From("a").To("b").Do(func(c *counter, t *mbt.T) { c.n = t.Int("n", 1, 1) })
	m.Transition("guarded").When("always", always).When("even", (*counter).even)
	m.Transition("required").Do(func(c *counter, t *mbt.T) { t.Require("is even", c.even()) })
	m.Transition("weightless").WeightFunc(func(c *counter) float64 { return float64(1 - c.n) })
	w := mustWarn(t, cover(t, m, mbt.RandomWalk(), mbt.Steps(1000), mbt.Tests(300)),
		"always-true m/a/dawdle/even", "always-true m//guarded/always", "dead-end m/b//")[2]
	mustSay(t, w, pos, "300 times", `"guarded": guard "even" was false`, `"required": Require "is even" was false`,
		`"weightless": its weight was 0`, "way there: enter(n=1)\n", "Final")
}

func TestStateWithNoWayOutIsADeadEndUnlessFinal(t *testing.T) {
	m := newModel("m")
	m.Final("intended")
	m.Transition("stop").From("a").To("intended")
	pos := lineBelow()
	m.Transition("fall").From("a").To("pit")
	mustSay(t, mustWarn(t, cover(t, m), "dead-end m/pit//")[0], pos, "No transition leaves it", "way there: fall")
}

func TestLongWayToADeadEndIsCutShort(t *testing.T) {
	m := newModel("m")
	m.Transition("raise").When("below 50", func(c *counter) bool { return c.n < 50 }).Do((*counter).raise)
	message := mustWarn(t, cover(t, m, mbt.Steps(100)), "dead-end m/a//")[0].Message
	mustMention(t, message, "…, raise")
	if strings.Count(message, "raise") > 20 {
		t.Errorf("too many steps in: %s", message)
	}
}

func TestAlwaysFalseGuardAndTheDeadEndThatItCausesAreBothWarnedOf(t *testing.T) {
	m := newModel("m")
	m.Transition("go").When("never", never)
	ws := mustWarn(t, cover(t, m), "always-false m/a/go/never", "dead-end m/a//")
	mustMention(t, ws[1].Message, "before the first step")
	mustMention(t, cover(t, m, mbt.Tests(1)).String(), "a dead end 1 time\n")
}

func TestUnreachableStatesAreOneWarningAtTheirCause(t *testing.T) {
	m := newModel("m")
	m.Transition("idle").From("a")
	m.Transition("go on").From("beyond").To("a")
	pos := lineBelow()
	m.Transition("lost").From("typo").To("beyond")
	m.Transition("there").From("x").To("y")
	m.Transition("back").From("y").To("x")
	ws := mustWarn(t, cover(t, m), "unreachable m/typo//", "unreachable m/x//")
	mustSay(t, ws[0], pos, `no path leads to it from "a"`, `behind it: "beyond"`, "spelling")
}

func TestStateBehindAnOutcomeThatNeverCameIsUnreachable(t *testing.T) {
	m := newModel("m")
	pos := lineBelow()
	m.Transition("read").From("a").Try(func(*counter, *mbt.T) error { return nil }).Catch(io.EOF, "ended")
	mustSay(t, mustWarn(t, cover(t, m), "unreachable m/ended//")[0], pos, `"read" (caught EOF)`, "200 steps")
}

func TestTransitionThatNoGuardBarredIsNeverTaken(t *testing.T) {
	m := newModel("m")
	m.Transition("idle").From("a")
	pos := lineBelow()
	m.Transition("weightless").From("a").To("b").WeightFunc(func(*counter) float64 { return 0 })
	mustSay(t, mustWarn(t, cover(t, m), "never-taken m/a/weightless/")[0], pos, "200", `behind it: "b"`, "weight")
}

func TestNeverTakenCountsOnlyTheTimesThatTheGuardsHeld(t *testing.T) {
	m := newModel("m")
	m.Transition("raise").Do((*counter).raise)
	m.Transition("rare").When("odd", (*counter).odd).Weight(1e-12)
	w := mustWarn(t, cover(t, m, mbt.RandomWalk()), "never-taken m/a/rare/")[0]
	mustMention(t, w.Message, "enabled 100 times")
}

func TestStateBehindATransitionNeverTakenFromThereSaysSo(t *testing.T) {
	m := newModel("m")
	m.Final("c")
	for _, move := range [][2]string{{"a", "b"}, {"b", "c"}} {
		m.Transition("next").From(move[0]).To(move[1])
	}
	w := mustWarn(t, cover(t, m, mbt.Steps(1)), "unreachable m/c//")[0]
	mustMention(t, w.Message, `"next" from state "b", which was never taken there`, "raise Steps")
}

func TestChildNeverLaunchedIsOneWarningForItsChildrenToo(t *testing.T) {
	grandchild := newModel("grandchild")
	grandchild.Transition("step")
	pos := lineBelow()
	child := mbt.New[*counter]("child")
	child.Children(grandchild)
	child.Transition("step").When("unasked", always)
	m := newModel("m")
	m.Children(child)
	m.Transition("idle")
	r := cover(t, m)
	mustSay(t, mustWarn(t, r, "never-launched child///")[0], pos, "Launch", "Children")
	if got := r.Missing(coverage.Transitions); len(got) != 2 {
		t.Errorf("missing transitions: %v, want those of both children", got)
	}
}

func TestChildIsWarnedOfUnderItsOwnName(t *testing.T) {
	child := newModel("child")
	child.Transition("step").When("always", always)
	m := newModel("m")
	m.Transition("launch").Do(func(c *counter, t *mbt.T) { child.Launch(t, c) })
	mustWarn(t, cover(t, m), "always-true child/a/step/always")
}

func alternating() model {
	m := newModel("m")
	m.Transition("tick").When("even", (*counter).even).Do((*counter).raise)
	m.Transition("tock").When("odd", (*counter).odd).Do((*counter).raise)
	return m
}

func TestMutuallyExclusiveGuardsAreANote(t *testing.T) {
	declared := alternating()
	declared.Exclusive("a")
	for _, m := range []model{alternating(), declared} {
		r := cover(t, m)
		mustWarn(t, r)
		mustMention(t, notesOf(r), `mutually exclusive in: "a"`)
	}
}

func TestOverlapIsAWarningOnlyInAStateDeclaredExclusive(t *testing.T) {
	build := func() (model, string) {
		m := alternating()
		pos := lineBelow()
		m.Transition("also").When("odd", (*counter).odd).Do((*counter).raise)
		return m, pos
	}
	m, _ := build()
	if r := cover(t, m); r.Notes() != nil || r.Warnings() != nil {
		t.Errorf("undeclared: %v", r)
	}
	m, pos := build()
	m.Exclusive("a")
	mustSay(t, mustWarn(t, cover(t, m), "overlap m/a/also/")[0], pos, "100 of 200", `"tock" and "also"`, "Strengthen")
}
