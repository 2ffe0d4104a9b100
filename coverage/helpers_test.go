package coverage_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/mbt"
)

// A counter is the state of every model here.
type counter struct{ n int }

func (c *counter) raise(*mbt.T)   { c.n++ }
func (c *counter) lower(*mbt.T)   { c.n-- }
func (c *counter) positive() bool { return c.n > 0 }
func (c *counter) even() bool     { return c.n%2 == 0 }
func (c *counter) odd() bool      { return c.n%2 != 0 }

func always(*counter) bool { return true }
func never(*counter) bool  { return false }

type model = *mbt.Model[*counter]

// newModel returns a model that starts in state "a".
func newModel(name string) model {
	m := mbt.New[*counter](name)
	m.Setup(func(*mbt.T) *counter { return &counter{} })
	m.Initial("a")
	return m
}

// cover runs 20 tests of 10 steps, unless opts say otherwise.
func cover(t *testing.T, m model, opts ...mbt.Option) *coverage.Report {
	t.Helper()
	res, err := mbt.Explore(t.Context(), m, append([]mbt.Option{mbt.Seed(1), mbt.Tests(20), mbt.Steps(10)}, opts...)...)
	if err != nil {
		t.Fatal(err)
	}
	if res.Failures != nil {
		t.Fatal(res.Failures[0])
	}
	return res.Coverage
}

// mustWarn checks all warnings of a report, each written "kind model/state/transition/guard".
func mustWarn(t *testing.T, r *coverage.Report, want ...string) []coverage.Warning {
	t.Helper()
	var got []string
	for _, w := range r.Warnings() {
		got = append(got, fmt.Sprintf("%s %s/%s/%s/%s", w.Kind, w.Model, w.State, w.Transition, w.Guard))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got the warnings %q, want %q\n%v", got, want, r)
	}
	return r.Warnings()
}

// mustSay checks a warning's position, and parts of its message.
func mustSay(t *testing.T, w coverage.Warning, pos string, parts ...string) {
	t.Helper()
	if w.Pos != pos {
		t.Errorf("the warning is at %s, want %s", w.Pos, pos)
	}
	mustMention(t, w.Message, parts...)
}

func mustMention(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q in:\n%s", part, text)
		}
	}
}

func notesOf(r *coverage.Report) string { return strings.Join(r.Notes(), "\n") }

// lineBelow returns the file:line after that of its call.
func lineBelow() string {
	_, file, line, _ := runtime.Caller(1)
	return fmt.Sprintf("%s:%d", file, line+1)
}
