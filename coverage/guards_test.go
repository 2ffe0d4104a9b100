package coverage_test

import (
	"strings"
	"testing"

	"github.com/gombat/gombat/mbt"
)

func TestSoundModelHasNoWarnings(t *testing.T) {
	m := newModel("m")
	m.Transition("raise").Do((*counter).raise)
	m.Transition("lower").When("positive", (*counter).positive).Do((*counter).lower)
	m.Transition("toss").Do(func(_ *counter, t *mbt.T) { t.Require("heads", t.Bool("coin")) })
	mustWarn(t, cover(t, m))
}

func TestGuardIsJudgedOnTheSumOverStates(t *testing.T) {
	for _, inALoop := range []bool{false, true} {
		m := newModel("m")
		m.Transition("go").From("a").To("b").Do((*counter).raise)
		// The guard is always false in one state, and always true in the other.
		if inALoop {
			for _, state := range []string{"a", "b"} {
				m.Transition("look").From(state).When("positive", (*counter).positive)
			}
		} else {
			m.Transition("look").When("positive", (*counter).positive)
		}
		mustWarn(t, cover(t, m))
	}
}

func TestAlwaysTrueGuardIsProbablyAnInvariant(t *testing.T) {
	m := newModel("m")
	step := m.Transition("step")
	pos := lineBelow()
	step.When("made in Setup", always)
	w := mustWarn(t, cover(t, m), "always-true m/a/step/made in Setup")[0]
	mustSay(t, w, pos, "(true 200, false 0)", "probably an invariant", "Invariant")
	if strings.Contains(w.Message, "few evaluations") {
		t.Errorf("200 evaluations are called few: %v", w)
	}
	mustMention(t, cover(t, m, mbt.Tests(1)).Warnings()[0].Message, "few evaluations")
}

func TestAlwaysTrueBecauseCheckedEarlierInTheSameTransition(t *testing.T) {
	m := newModel("m")
	m.Transition("raise").Do((*counter).raise)
	byFunction := m.Transition("by function").When("positive", (*counter).positive)
	guardPos := lineBelow()
	byFunction.When("not zero", (*counter).positive)
	requirePos := lineBelow()
	m.Transition("by name").When("odd", (*counter).odd).Do(func(c *counter, t *mbt.T) { t.Require("odd", c.odd()) })
	ws := mustWarn(t, cover(t, m), "always-true m/a/by function/not zero", "always-true m/a/by name/odd")
	mustSay(t, ws[0], guardPos, `earlier in the same transition, by guard "positive"`, "Remove it")
	mustSay(t, ws[1], requirePos, `Require "odd"`, `earlier in the same transition, by guard "odd"`)
}

// gated returns a model whose state "b" is entered only with an odd counter.
func gated() (m model, pos string) {
	m = newModel("m")
	m.Transition("raise").From("a").Do((*counter).raise)
	m.Transition("by guard").From("a").To("b").When("odd", (*counter).odd)
	m.Transition("by Require").From("a").To("b").Do(func(c *counter, t *mbt.T) { t.Require("odd", c.odd()) })
	m.Transition("by NextIf").From("a").NextIf("odd", (*counter).odd, "b")
	pos = lineBelow()
	m.Transition("leave").From("b").To("a").When("odd", (*counter).odd)
	return m, pos
}

func TestAlwaysTrueBecauseCheckedByEveryTransitionThatEnters(t *testing.T) {
	m, pos := gated()
	mustSay(t, mustWarn(t, cover(t, m), "always-true m/b/leave/odd")[0], pos,
		`every transition that enters the state: "by guard", "by Require", "by NextIf"`, "Remove it")

	m, pos = gated()
	m.Transition("unchecked").From("a").To("b").Do(func(c *counter, _ *mbt.T) { c.n = 1 })
	mustSay(t, mustWarn(t, cover(t, m), "always-true m/b/leave/odd")[0], pos, "probably an invariant")
}

func TestAlwaysFalseGuardIsOneWarningForAllThatItBars(t *testing.T) {
	child := newModel("child")
	child.Transition("step").When("always", always)
	m := newModel("m")
	m.Children(child)
	m.Transition("idle").From("a")
	pos := lineBelow()
	m.Transition("enter").From("a").To("b").When("never", never).When("masked", always)
	m.Transition("go on").From("b").To("c").When("behind", always).Do(func(c *counter, t *mbt.T) { child.Launch(t, c) })
	mustSay(t, mustWarn(t, cover(t, m), "always-false m/a/enter/never")[0], pos,
		"(true 0, false 200)", "never taken", `never evaluated: "masked"`, `behind it: "b", "c"`, "Weaken")
}

func TestAlwaysFalseRequire(t *testing.T) {
	m := newModel("m")
	m.Transition("idle").From("a")
	enter := m.Transition("enter").From("a").To("b")
	pos := lineBelow()
	enter.Do(func(_ *counter, t *mbt.T) { t.Require("never", false) })
	mustSay(t, mustWarn(t, cover(t, m), "always-false m/a/enter/never")[0], pos, `Require "never"`, `behind it: "b"`)
}

func TestGuardOfAStateThatWasNeverReachedIsNeverEvaluated(t *testing.T) {
	m := newModel("m")
	m.Transition("idle").From("a")
	pos := lineBelow()
	m.Transition("lost").From("typo").To("beyond").When("first", always).When("second", always)
	m.Transition("lost too").From("typo").When("third", always)
	mustSay(t, mustWarn(t, cover(t, m), "never-evaluated m/typo/lost/first")[0], pos,
		`state "typo" is unreachable`, `behind it: "beyond"`, "spelling")
}

func TestGuardOfAStateWhereEveryTestEndedIsNeverEvaluated(t *testing.T) {
	m := newModel("m")
	m.Transition("first").From("a").To("b")
	pos := lineBelow()
	m.Transition("second").From("b").To("c").When("unasked", always)
	m.Transition("another").From("b")
	mustSay(t, mustWarn(t, cover(t, m, mbt.Steps(1)), "never-evaluated m/b/second/unasked")[0], pos, `state "b"`, "20", "Raise Steps")
}
