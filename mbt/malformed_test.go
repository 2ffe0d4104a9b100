package mbt_test

import (
	"fmt"
	"io"
	"math"
	"path/filepath"
	"reflect"
	"runtime"
	"testing"
	"time"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/mbt"
)

// lineOfFunc returns file:line, as messages spell it, of a function written on one line.
func lineOfFunc(f any) string {
	pc := reflect.ValueOf(f).Pointer()
	file, line := runtime.FuncForPC(pc).FileLine(pc)
	return fmt.Sprintf("%s:%d:", filepath.Base(file), line)
}

func mustBeRefused(t *testing.T, m mbt.Runnable, opts []mbt.Option, parts ...string) {
	t.Helper()
	if _, err := mbt.Explore(t.Context(), m, opts...); err == nil {
		t.Errorf("no error; want one with %q", parts)
	} else {
		mustMention(t, err.Error(), parts...)
	}
}

// untouchable returns a sound model, whose Setup must not be called.
func untouchable(t *testing.T) *mbt.Model[*gauge] {
	m := parentOf(func(*mbt.T, *gauge) { t.Error("a test was started") })
	m.Transition("sound")
	return m
}

func TestMalformedModelIsRefusedBeforeAnyTestWithCulpritAndLine(t *testing.T) {
	type model = *mbt.Model[*gauge]
	raise, try, zero := (*gauge).raise, returning(nil), (*gauge).zero
	for _, c := range []struct {
		culprit string
		spoil   func(model)
	}{
		{`Setup is given twice`, func(m model) { m.Setup(func(*mbt.T) *gauge { return nil }) }},
		{`Distinguish is given twice`, func(m model) { mbt.Distinguish(m, zero); mbt.Distinguish(m, zero) }},
		{`Distinguish is given a nil function`, func(m model) { mbt.Distinguish[*gauge, int](m, nil) }},
		{`Initial is given twice`, func(m model) { m.Initial("a"); m.Initial("b") }},
		{`Initial is given an empty name`, func(m model) { m.Initial("") }},
		{`no transition leaves the Initial state "a"`, func(m model) { m.Initial("a"); m.Final("a"); m.Transition("t").From("b") }},
		{`"b" but has no Initial`, func(m model) { m.Transition("t").To("b") }},
		{`Final names "typo"`, func(m model) { m.Final("typo") }},
		{`did you mean "main"?`, func(m model) { m.Final("mian") }},
		{`From names state "main" twice`, func(m model) { m.Transition("t").From("main", "main") }},
		{`Exclusive names "typo"`, func(m model) { m.Exclusive("typo") }},
		{`"t": it has no source`, func(m model) { m.Initial("a"); m.Final("a", "b"); m.Transition("t").To("b") }},
		{`"t": From needs`, func(m model) { m.Transition("t").From() }},
		{`Transition is given an empty name`, func(m model) { m.Transition("") }},
		{`"sound": duplicate name`, func(m model) { m.Transition("sound") }},
		{`duplicate guard "g"`, func(m model) { m.Transition("t").When("g", zero).When("g", zero) }},
		{`duplicate invariant "i"`, func(m model) { m.Invariant("i", raise); m.Invariant("i", raise) }},
		{`duplicate NextIf "c"`, func(m model) { m.Transition("t").NextIf("c", zero, "").NextIf("c", zero, "") }},
		{`duplicate Catch "EOF"`, func(m model) { m.Transition("t").Try(try).Catch(io.EOF, "").Catch(io.EOF, "") }},
		{`Invariant "i" is given a nil`, func(m model) { m.Invariant("i", nil) }},
		{`Children is given a nil`, func(m model) { m.Children(model(nil)) }},
		{`When "g" is given a nil`, func(m model) { m.Transition("t").When("g", nil) }},
		{`NextIf "c" is given a nil`, func(m model) { m.Transition("t").NextIf("c", nil, "") }},
		{`Do is given a nil`, func(m model) { m.Transition("t").Do(nil) }},
		{`Try is given a nil`, func(m model) { m.Transition("t").Try(nil) }},
		{`WeightFunc is given a nil`, func(m model) { m.Transition("t").WeightFunc(nil) }},
		{`Expect is given a nil`, func(m model) { m.Transition("t").Try(try).Expect(nil) }},
		{`ExpectFunc is given a nil`, func(m model) { m.Transition("t").Try(try).ExpectFunc("e", nil) }},
		{`Catch is given a nil`, func(m model) { m.Transition("t").Try(try).Catch(nil, "") }},
		{`CatchFunc is given a nil`, func(m model) { m.Transition("t").Try(try).CatchFunc("e", nil, "") }},
		{`weight -1`, func(m model) { m.Transition("t").Weight(-1) }},
		{`weight NaN`, func(m model) { m.Transition("t").Weight(math.NaN()) }},
		{`weight +Inf`, func(m model) { m.Transition("t").Weight(math.Inf(1)) }},
		{`Stay(-1s)`, func(m model) { m.Transition("t").Stay(-time.Second) }},
		{`Expect needs an action that returns an error`, func(m model) { m.Transition("t").Do(raise).Expect(io.EOF) }},
		{`Catch needs an action that returns an error`, func(m model) { m.Transition("t").Catch(io.EOF, "") }},
		{`ExpectPanic needs an action`, func(m model) { m.Transition("t").ExpectPanic("") }},
		{`both Do and Try`, func(m model) { m.Transition("t").Do(raise).Try(try) }},
		{`both Expect and ExpectPanic`, func(m model) { m.Transition("t").Try(try).Expect(io.EOF).ExpectPanic("") }},
		{`Do is given twice`, func(m model) { m.Transition("t").Do(raise).Do(raise) }},
		{`From is given twice`, func(m model) { m.Transition("t").From("main").From("main") }},
		{`To is given twice`, func(m model) { m.Transition("t").To("main").To("main") }},
		{`Weight is given twice`, func(m model) { m.Transition("t").Weight(1).Weight(1) }},
		{`"child": it has no transitions`, func(m model) { m.Children(mbt.New[int]("child")) }},
		{`Accept needs a reason`, func(m model) { m.Accept(coverage.Warning{Kind: coverage.DeadEnd, State: "main"}, "") }},
		{`Accept needs a Kind`, func(m model) { m.Accept(coverage.Warning{State: "main"}, "why") }},
		{`Accept is for one warning`, func(m model) { m.Accept(coverage.Warning{Kind: coverage.DeadEnd}, "why") }},
		{`unknown state "typo"`, func(m model) { m.Accept(coverage.Warning{Kind: coverage.DeadEnd, State: "typo"}, "why") }},
	} {
		t.Run(c.culprit, func(t *testing.T) {
			m := untouchable(t)
			c.spoil(m)
			mustBeRefused(t, m, nil, c.culprit, lineOfFunc(c.spoil))
		})
	}
}

func TestIncompleteModelIsRefused(t *testing.T) {
	pos := filepath.Base(lineBelow())
	m := mbt.New[int]("bare")
	m.Transition("step")
	mustBeRefused(t, m, nil, pos, `"bare"`, "no Setup")
	mustBeRefused(t, gaugeModel("empty"), nil, `"empty"`, "no transitions")
	mustBeRefused(t, &mbt.Model[int]{}, nil, "New")
	mustBeRefused(t, nil, nil, "model is nil")
	mustBeRefused(t, (*mbt.Model[int])(nil), nil, "model is nil")
}

func TestEveryMistakeIsListedAtOnceAndAgainOnTheNextRun(t *testing.T) {
	m := untouchable(t)
	m.Transition("first").Weight(-1)
	m.Transition("second").Do(nil)
	for range 2 {
		mustBeRefused(t, m, nil, `"first"`, `"second"`)
	}
}

func TestNameMayRepeatInAnotherState(t *testing.T) {
	m := gaugeModel("switch")
	m.Initial("off")
	m.Transition("toggle").From("off").To("on")
	m.Transition("toggle").From("on").To("off")
	mustBe(t, "steps", timesTaken(passingRun(t, m, mbt.Tests(1)), "toggle"), 100)
}

func TestMalformedOptionIsRefusedBeforeAnyTestWithCulpritAndLine(t *testing.T) {
	for culprit, option := range map[string]func() mbt.Option{
		"Tests(0)":              func() mbt.Option { return mbt.Tests(0) },
		"Steps(-1)":             func() mbt.Option { return mbt.Steps(-1) },
		"Duration(0s)":          func() mbt.Option { return mbt.Duration(0) },
		"Workers(0)":            func() mbt.Option { return mbt.Workers(0) },
		"StepTimeout(-1s)":      func() mbt.Option { return mbt.StepTimeout(-time.Second) },
		"MaxFailures(0)":        func() mbt.Option { return mbt.MaxFailures(0) },
		"LoopLimit(-1)":         func() mbt.Option { return mbt.LoopLimit(-1) },
		"AbortProbability(NaN)": func() mbt.Option { return mbt.AbortProbability(math.NaN()) },
		`"lines" is no metric`:  func() mbt.Option { return mbt.Until("lines", 50) },
		"MinCoverage: 101":      func() mbt.Option { return mbt.MinCoverage(coverage.States, 101) },
		`"sond"`:                func() mbt.Option { return mbt.Disable("sond") },
		`"parent.sond"`:         func() mbt.Option { return mbt.Disable("parent.sond") },
	} {
		mustBeRefused(t, untouchable(t), []mbt.Option{option()}, culprit, lineOfFunc(option))
	}
	mustBeRefused(t, untouchable(t), []mbt.Option{nil}, "option is nil")
}

func TestUndeclaredChildIsCheckedAtItsFirstLaunch(t *testing.T) {
	child := mbt.New[*gauge]("child")
	pos := filepath.Base(lineBelow())
	child.Transition("step").Weight(-1)
	m := actionModel(func(g *gauge, t *mbt.T) {
		defer func() { _ = recover() }()
		child.Launch(t, g)
	})
	mustBeRefused(t, m, nil, pos, `model "child"`, "weight -1")
}

func TestTwoModelsOfOneNameAreRefused(t *testing.T) {
	twin := mbt.New[*gauge]("action")
	twin.Transition("other")
	mustBeRefused(t, actionModel(func(g *gauge, t *mbt.T) { twin.Launch(t, g) }), nil, `"action"`, "same name")
}
