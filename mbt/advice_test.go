package mbt_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/mbt"
)

func TestAFileThatDoesNotFitGetsTheAdviceForItsSlip(t *testing.T) {
	m := mbt.New[int]("m")
	m.Setup(func(t *mbt.T) int { return t.Int("k", 1, 3) })
	m.Transition("read byte").Do(func(_ int, t *mbt.T) { t.Int("n", 0, 9) })
	for text, advice := range map[string]string{
		"setup: {k: 9}\nsteps: []":                              "give an integer from 1 to 3",
		"setup: {k: 1}\nsteps: [{do: raed byte}]":               `did you mean "read byte"?`,
		"setup: {k: 1}\nsteps: [{do: read byte, with: {m: 1}}]": `no value is given for "n", but one is for "m"`,
		"failure: x\nsetup: {k: 1}\nsteps: [{do: gone}]":        "delete the file",
		"steps:\n- do: read byte\nwith: {n: 1}":                 `:5: unknown key "with" in a trace file; it belongs to a step`,
		"steps:\n- do: read byte\n  n: 1":                       `a choice goes under "with"`,
		"steps:\n- do: read byte\n    with: {n: 1}":             "too deep an indentation",
	} {
		path := filepath.Join(t.TempDir(), "trace.yaml")
		if err := os.WriteFile(path, []byte("version: 1\nmodel: m\n"+text), 0o600); err != nil {
			t.Fatal(err)
		}
		if trace, err := mbt.ReadTrace(path); err != nil {
			mustMention(t, err.Error(), advice)
		} else {
			mustMention(t, soleFailure(t, m, mbt.Replay(trace)).Message, advice)
		}
	}
}

func TestAChildsStepWithoutItsInstanceIsToldWhoseItIs(t *testing.T) {
	child := gaugeModel("cursor")
	child.Transition("seek")
	m := actionModel(func(g *gauge, t *mbt.T) { child.Launch(t, g) })
	trace := mbt.Trace{Steps: []mbt.Step{{Transition: "act"}, {Transition: "seek"}}}
	mustMention(t, soleFailure(t, m, mbt.Replay(trace)).Message, `write "by: cursor#1"`)
}

func TestAStateBehindFailedStepsIsPutDownToThose(t *testing.T) {
	m := gaugeModel("cursor")
	m.Initial("new")
	m.Final("on")
	m.Transition("seek").NextIf("found", (*gauge).positive, "on").Do(func(g *gauge, t *mbt.T) { mbt.Equal(t, "found", t.Bool("found"), false) })
	mustMention(t, explore(t, m, mbt.MaxFailures(2)).Coverage.String(), "of them failed. Fix that first")
}

func TestAFractionIsNotTakenForAPercentage(t *testing.T) {
	_, err := mbt.Explore(t.Context(), actionModel((*gauge).raise), mbt.MinCoverage(coverage.Transitions, 0.9))
	mustMention(t, fmt.Sprint(err), "for 90%, write 90")
}

func TestAnErrorThatOnlyReadsLikeTheDeclaredOneIsExplained(t *testing.T) {
	for _, text := range []string{"closed", "busy"} {
		expecting, catching := gaugeModel("expecting"), gaugeModel("catching")
		action := func(*gauge, *mbt.T) error { return errors.New(text) }
		expecting.Transition("close").Try(action).Expect(errors.New("closed"))
		catching.Transition("close").Try(action).Catch(errors.New("closed"), "")
		for _, m := range []mbt.Runnable{expecting, catching} {
			mustBe(t, "advice for "+text, strings.Contains(soleFailure(t, m).Message, "errors.Is"), text == "closed")
		}
	}
}

func TestSwappedLettersInAShortStateNameGetAWarning(t *testing.T) {
	m := gaugeModel("file")
	m.Initial("open")
	m.Transition("stat")
	m.Transition("close").From("open").To("closed")
	m.Transition("reopen").From("closed").To("opne")
	mustMention(t, passingRun(t, m).Coverage.String(), `misspelled-state: "reopen" leads to state "opne", which nothing else mentions; did you mean "open"?`)
}

func TestGuardsOfNamesakeTransitionsAreToldApart(t *testing.T) {
	m := gaugeModel("door")
	m.Initial("a")
	m.Transition("go").From("a").To("b").When("zero", (*gauge).zero)
	m.Transition("go").From("b").To("a").When("zero", (*gauge).zero)
	mustMention(t, passingRun(t, m).Coverage.String(), `"go" (from "a") being false`, `"go" (from "b") being false`)
}
