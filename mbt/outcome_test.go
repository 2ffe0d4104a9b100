package mbt_test

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"testing"
	"time"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/mbt"
)

var errBusy = errors.New("busy")

func returning(err error) func(*gauge, *mbt.T) error {
	return func(*gauge, *mbt.T) error { return err }
}

func panicking(value any) func(*gauge, *mbt.T) { return func(*gauge, *mbt.T) { panic(value) } }

func isBusy(err error) bool { return err.Error() == "busy" }

func TestErrorsAndPanicsMustBeAsDeclared(t *testing.T) {
	type transition = *mbt.Transition[*gauge]
	wrapped := fmt.Errorf("wrapped: %w", errBusy)
	for name, c := range map[string]struct {
		declare func(transition)
		kind    string // empty: it passes
		message string
	}{
		"no error":               {func(tr transition) { tr.Try(returning(nil)) }, "", ""},
		"undeclared error":       {func(tr transition) { tr.Try(returning(errBusy)) }, "error", "unexpected error: busy"},
		"Expect, wrapped":        {func(tr transition) { tr.Try(returning(wrapped)).Expect(errBusy) }, "", ""},
		"Expect, none":           {func(tr transition) { tr.Try(returning(nil)).Expect(errBusy) }, "assertion", `expected error "busy", got none`},
		"Expect, another":        {func(tr transition) { tr.Try(returning(io.EOF)).Expect(errBusy) }, "error", `expected error "busy", got: EOF`},
		"Expect, one caught":     {func(tr transition) { tr.Try(returning(io.EOF)).Expect(errBusy).Catch(io.EOF, "") }, "", ""},
		"ExpectFunc":             {func(tr transition) { tr.Try(returning(errBusy)).ExpectFunc("in use", isBusy) }, "", ""},
		"ExpectFunc, none":       {func(tr transition) { tr.Try(returning(nil)).ExpectFunc("in use", isBusy) }, "assertion", `"in use", got none`},
		"ExpectFunc, another":    {func(tr transition) { tr.Try(returning(io.EOF)).ExpectFunc("in use", isBusy) }, "error", "EOF"},
		"Catch, wrapped":         {func(tr transition) { tr.Try(returning(wrapped)).Catch(errBusy, "") }, "", ""},
		"Catch, another":         {func(tr transition) { tr.Try(returning(io.EOF)).Catch(errBusy, "") }, "error", "EOF"},
		"CatchFunc":              {func(tr transition) { tr.Try(returning(errBusy)).CatchFunc("in use", isBusy, "") }, "", ""},
		"CatchFunc, none":        {func(tr transition) { tr.Try(returning(nil)).CatchFunc("in use", isBusy, "") }, "", ""},
		"ExpectPanic":            {func(tr transition) { tr.Do(panicking("out of range")).ExpectPanic("range") }, "", ""},
		"ExpectPanic, an error":  {func(tr transition) { tr.Do(panicking(wrapped)).ExpectPanic("busy") }, "", ""},
		"ExpectPanic, none":      {func(tr transition) { tr.Do((*gauge).raise).ExpectPanic("range") }, "assertion", `expected panic "range"`},
		"ExpectPanic, another":   {func(tr transition) { tr.Do(panicking("closed")).ExpectPanic("range") }, "panic", `closed (expected panic "range")`},
		"ExpectPanic, returned":  {func(tr transition) { tr.Try(returning(errBusy)).ExpectPanic("") }, "assertion", `returned the error "busy"`},
		"ExpectPanic, Fatal":     {func(tr transition) { tr.Do(func(_ *gauge, t *mbt.T) { t.Fatal("wrong") }).ExpectPanic("") }, "assertion", "wrong"},
		"ExpectPanic, Goexit":    {func(tr transition) { tr.Do(func(*gauge, *mbt.T) { runtime.Goexit() }).ExpectPanic("") }, "panic", "Goexit"},
		"ExpectPanic and Errorf": {func(tr transition) { tr.Do(func(_ *gauge, t *mbt.T) { t.Errorf("wrong"); panic("") }).ExpectPanic("") }, "assertion", "wrong"},
	} {
		t.Run(name, func(t *testing.T) {
			m := gaugeModel("outcome")
			c.declare(m.Transition("act"))
			if c.kind == "" {
				mustBe(t, "steps", passingRun(t, m, mbt.Tests(2), mbt.Steps(5)).Steps, 10)
				return
			}
			f := soleFailure(t, m)
			mustBe(t, "kind and steps", []string{f.Kind, routeOf(f)}, []string{c.kind, "act"})
			mustMention(t, f.Message, c.message)
			mustMention(t, f.Pos, "outcome_test.go")
		})
	}
}

func TestCatchBeatsTheFirstNextIfThatHoldsWhichBeatsTo(t *testing.T) {
	for _, c := range []struct {
		n    int
		err  error
		want string
	}{
		{0, nil, "to"}, {1, nil, "positive"}, {2, nil, "two"}, {-1, nil, "start"},
		{2, errBusy, "busy"}, {2, io.EOF, "start"}, {2, errors.Join(io.EOF, errBusy), "busy"},
	} {
		var state string
		m := gaugeModel("branch")
		m.Initial("start")
		m.Invariant("look", func(_ *gauge, t *mbt.T) { state = t.State() })
		m.Transition("act").From("start").To("to").
			Try(func(g *gauge, _ *mbt.T) error { g.n = c.n; return c.err }).
			NextIf("two", func(g *gauge) bool { return g.n == 2 }, "two").
			NextIf("positive", (*gauge).positive, "positive").
			NextIf("negative", (*gauge).negative, "").
			Catch(errBusy, "busy").
			Catch(io.EOF, "")
		passingRun(t, m, mbt.Tests(1), mbt.Steps(1))
		mustBe(t, fmt.Sprintf("state after %d, %v", c.n, c.err), state, c.want)
	}
}

// catcherAmongOthers returns a model in which "fail" is caught and "fix" follows,
// while a child can always move. The gauge is positive between the two.
func catcherAmongOthers(fix func(*mbt.Transition[*gauge]), interrupted *int) (*mbt.Model[*gauge], *mbt.Transition[*gauge]) {
	other := mbt.New[*gauge]("other")
	other.Transition("interrupt").Do(func(g *gauge, _ *mbt.T) { *interrupted += g.n })
	m := mbt.New[*gauge]("catcher")
	m.Setup(func(t *mbt.T) *gauge {
		g := &gauge{}
		other.Launch(t, g)
		other.Launch(t, g)
		return g
	})
	m.Initial("well")
	fix(m.Transition("fix").From("broken").To("well").Do((*gauge).lower))
	return m, m.Transition("fail").From("well").Try(func(g *gauge, _ *mbt.T) error { g.n++; return errBusy }).Catch(errBusy, "broken")
}

func TestAfterACatchTheSameInstanceMovesNext(t *testing.T) {
	interrupted := 0
	m, _ := catcherAmongOthers(func(*mbt.Transition[*gauge]) {}, &interrupted)
	if res := passingRun(t, m, mbt.Tests(300)); interrupted > 0 || timesTaken(res, "fix") == 0 {
		t.Errorf("%d steps came between a Catch and the %d that followed it", interrupted, timesTaken(res, "fix"))
	}
}

func TestAfterACatchOthersMoveIfTheInstanceCannot(t *testing.T) {
	var barred int
	m, _ := catcherAmongOthers(func(tr *mbt.Transition[*gauge]) { tr.When("negative", (*gauge).negative) }, &barred)
	mustBe(t, "steps beside a barred instance", passingRun(t, m, mbt.Tests(20)).Steps, 2000)
	mustBe(t, "others moved", barred > 0, true)
}

func TestAnInstanceDoesNotRestAfterACatch(t *testing.T) {
	for _, search := range []mbt.Option{mbt.RandomWalk(), mbt.Steps(100)} {
		interrupted := 0
		m, fail := catcherAmongOthers(func(*mbt.Transition[*gauge]) {}, &interrupted)
		fail.Stay(3 * time.Millisecond)
		res := passingRun(t, m, mbt.Tests(20), search)
		mustBe(t, "steps between a Catch and the next", interrupted, 0)
		mustBe(t, "some followed", timesTaken(res, "fix") > 0, true)
	}
}

func TestCatchPanic(t *testing.T) {
	model := func(message string) (*mbt.Model[*gauge], *mbt.Transition[*gauge]) {
		m := gaugeModel("panics")
		m.Initial("well")
		m.Final("broken")
		return m, m.Transition("try").CatchPanic("full", "broken").Do(func(_ *gauge, t *mbt.T) {
			t.Require("some", t.Bool("allowed"))
			if t.Bool("panics") {
				panic(errors.New(message))
			}
		})
	}
	m, _ := model("it is full")
	res := passingRun(t, m, mbt.MinCoverage(coverage.Outcomes, 100), mbt.MinCoverage(coverage.States, 100), mbt.FailOnWarnings())
	mustBe(t, "unmet", res.Unmet, nil)

	m, _ = model("another")
	f := soleFailure(t, m)
	mustBe(t, "kind", f.Kind, "panic")
	mustMention(t, f.Message, "panic: another")

	m, try := model("it is full")
	try.CatchPanic("full", "")
	_, err := mbt.Explore(t.Context(), m)
	mustMention(t, fmt.Sprint(err), `duplicate CatchPanic "full"`)

	m, try = model("it is full")
	try.Assigns()
	mbt.Observe(m, "n", func(g *gauge) int { return g.n })
	m.Transition("change").CatchPanic("", "").Assigns().Do(func(g *gauge, _ *mbt.T) { g.n++; panic("half done") })
	mustMention(t, soleFailure(t, m).Message, `change changed variable "n"`)
}
