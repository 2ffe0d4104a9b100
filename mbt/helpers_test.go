package mbt_test

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/mbt"
)

// explore runs a model with a fixed seed, which opts may override.
func explore(t *testing.T, m mbt.Runnable, opts ...mbt.Option) *mbt.Result {
	t.Helper()
	res, err := mbt.Explore(t.Context(), m, append([]mbt.Option{mbt.Seed(1)}, opts...)...)
	if err != nil {
		t.Fatalf("Explore: %v", err)
	}
	return res
}

// soleFailure explores a model that must fail in exactly one way.
func soleFailure(t *testing.T, m mbt.Runnable, opts ...mbt.Option) mbt.Failure {
	t.Helper()
	res := explore(t, m, opts...)
	if len(res.Failures) != 1 {
		t.Fatalf("got %d failures in %d tests, want 1: %v", len(res.Failures), res.Tests, res.Failures)
	}
	return res.Failures[0]
}

// passingRun explores a model that must not fail.
func passingRun(t *testing.T, m mbt.Runnable, opts ...mbt.Option) *mbt.Result {
	t.Helper()
	res := explore(t, m, opts...)
	if len(res.Failures) > 0 {
		t.Fatalf("the model failed: %v", res.Failures[0])
	}
	return res
}

// A gauge is the state of most models here: one number.
type gauge struct{ n int }

func (g *gauge) raise(*mbt.T)   { g.n++ }
func (g *gauge) lower(*mbt.T)   { g.n-- }
func (g *gauge) positive() bool { return g.n > 0 }
func (g *gauge) zero() bool     { return g.n == 0 }
func (g *gauge) negative() bool { return g.n < 0 }

// gaugeModel returns a model with a Setup and nothing else.
func gaugeModel(name string) *mbt.Model[*gauge] {
	m := mbt.New[*gauge](name)
	m.Setup(func(*mbt.T) *gauge { return &gauge{} })
	return m
}

// actionModel returns a model whose only transition is "act".
func actionModel(action func(*gauge, *mbt.T)) *mbt.Model[*gauge] {
	m := gaugeModel("action")
	m.Transition("act").Do(action)
	return m
}

// lineBelow returns the file:line after that of its call.
func lineBelow() string {
	_, file, line, _ := runtime.Caller(1)
	return fmt.Sprintf("%s:%d", file, line+1)
}

// mustMention checks that a text contains every part.
func mustMention(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q in:\n%s", part, text)
		}
	}
}

// mustBe checks a value by reflect.DeepEqual.
func mustBe[V any](t *testing.T, what string, got, want V) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

// routeOf returns the transitions of a failure's steps, joined by spaces.
func routeOf(f mbt.Failure) string {
	var names []string
	for _, s := range f.Trace.Steps {
		names = append(names, s.Transition)
	}
	return strings.Join(names, " ")
}

// timesTaken returns the number of steps of a transition.
func timesTaken(res *mbt.Result, transition string) (n int64) {
	for _, item := range res.Coverage.Items(coverage.Transitions) {
		if item.Transition == transition {
			n += item.Count
		}
	}
	return n
}

// guardResults returns how often a guard or Require was true, and false.
func guardResults(res *mbt.Result, guard string) (counts [2]int64) {
	for _, item := range res.Coverage.Items(coverage.Guards) {
		if item.Guard == guard {
			counts[slices.Index([]string{"true", "false"}, item.Outcome)] += item.Count
		}
	}
	return counts
}

// deadEndsOf returns each dead end as model.state.
func deadEndsOf(res *mbt.Result) (ends []string) {
	for _, w := range res.Coverage.Warnings() {
		if w.Kind == coverage.DeadEnd {
			ends = append(ends, w.Model+"."+w.State)
		}
	}
	return ends
}

// blocker returns a function that blocks until the Go test ends.
func blocker(t *testing.T) func() {
	ended := t.Context().Done()
	return func() { <-ended }
}
