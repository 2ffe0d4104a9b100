package coverage_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/mbt"
)

func TestWarningPrintsAsPositionKindAndMessage(t *testing.T) {
	m := newModel("m")
	pos := filepath.Base(lineBelow())
	m.Transition("step").When("g", always)
	if got, want := cover(t, m).Warnings()[0].String(), pos+`: always-true: guard "g" of "step"`; !strings.HasPrefix(got, want) {
		t.Errorf("got %q, want it to begin with %q", got, want)
	}
}

func TestAcceptTurnsOneWarningIntoANoteWithItsReason(t *testing.T) {
	m := newModel("m")
	m.Transition("first").When("g", always)
	m.Transition("second").When("g", always)
	m.Accept(coverage.Warning{Kind: coverage.AlwaysTrue, Transition: "first", Guard: "g"}, "it is defensive")
	r := cover(t, m)
	mustWarn(t, r, "always-true m/a/second/g")
	mustMention(t, notesOf(r), "it is defensive", `guard "g" of "first"`)
}

func TestAcceptThatMatchesNothingIsANote(t *testing.T) {
	m := newModel("m")
	m.Transition("step").When("g", always)
	pos := filepath.Base(lineBelow())
	m.Accept(coverage.Warning{Kind: coverage.AlwaysFalse, Guard: "g"}, "it was so once")
	r := cover(t, m)
	mustWarn(t, r, "always-true m/a/step/g")
	mustMention(t, notesOf(r), pos+": Accept matches no warning")
}

func TestAcceptIsForTheModelItselfUnlessItNamesAChild(t *testing.T) {
	for name, remaining := range map[string]string{"": "child", "child": "m"} {
		child := newModel("child")
		child.Transition("step").When("g", always)
		m := newModel("m")
		m.Transition("step").When("g", always).Do(func(c *counter, t *mbt.T) { child.Launch(t, c) })
		m.Accept(coverage.Warning{Kind: coverage.AlwaysTrue, Model: name, Guard: "g"}, "it is defensive")
		mustWarn(t, cover(t, m), "always-true "+remaining+"/a/step/g")
	}
}

func TestWhatIsDisabledIsLeftOutOfMetricsAndWarnings(t *testing.T) {
	for weight, opts := range [][]mbt.Option{nil, {mbt.Disable("enter")}} {
		m := newModel("m")
		m.Transition("idle").From("a")
		m.Transition("enter").From("a").To("b").When("always", always).Weight(float64(weight))
		m.Transition("leave").From("b").To("a").When("never", never).NextIf("odd", (*counter).odd, "c")
		r := cover(t, m, opts...)
		if got, want := r.String(), "m: 1/1 states, 1/1 transitions, 1/1 pairs"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestFindingThatDisableMayHaveCausedIsANote(t *testing.T) {
	m := newModel("m")
	m.Transition("raise").From("a").Do((*counter).raise)
	m.Transition("lower").From("a").When("positive", (*counter).positive).Do((*counter).lower)
	m.Transition("lost").From("typo")
	r := cover(t, m, mbt.Disable("raise"))
	mustWarn(t, r, "unreachable m/typo//")
	mustMention(t, notesOf(r), `because of Disable: guard "positive"`, `because of Disable: state "a" was a dead end`)
}

// With the self-loop enabled, the guard would go both ways.
func TestGuardCheckedOnEntryMayAlsoBeTheDoingOfDisable(t *testing.T) {
	m, _ := gated()
	m.Transition("spoil").From("b").Do((*counter).raise)
	mustWarn(t, cover(t, m))
	mustWarn(t, cover(t, m, mbt.Disable("spoil")))
}
