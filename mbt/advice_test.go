package mbt_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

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
		"steps:\n- do: read byte\nwith: {n: 1}":                 `:5: key "with" belongs to a step; indent it`,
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

func TestSwappedLettersInAShortStateNameGetANote(t *testing.T) {
	m := gaugeModel("file")
	m.Initial("open")
	m.Transition("stat")
	m.Transition("close").From("open").To("closed")
	m.Transition("reopen").From("closed").To("opne")
	mustMention(t, strings.Join(passingRun(t, m).Coverage.Notes(), "\n"), `no From names state "opne". Is it meant to be the same state as "open"?`)
}

func TestGuardsOfNamesakeTransitionsAreToldApart(t *testing.T) {
	m := gaugeModel("door")
	m.Initial("a")
	m.Transition("go").From("a").To("b").When("zero", (*gauge).zero)
	m.Transition("go").From("b").To("a").When("zero", (*gauge).zero)
	mustMention(t, passingRun(t, m).Coverage.String(), `"go" (from "a") being false`, `"go" (from "b") being false`)
}
