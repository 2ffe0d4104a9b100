package main

import (
	"context"
	"flag"
	"fmt"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/gombat/gombat/mbt"
)

// A source draws values in one tool, so that every tool gets the same generators.
type source interface {
	integer(name string, lo, hi int) int
	list(name string, least, most int, element func(source) any) []any
	nested(name string, generate func(source) any) any
	require(name string, ok bool)
}

func list[E any](s source, name string, least, most int, element func(source) E) []E {
	elements := []E{}
	for _, e := range s.list(name, least, most, func(s source) any { return element(s) }) {
		elements = append(elements, e.(E))
	}
	return elements
}

func nested[V any](s source, name string, generate func(source) V) V {
	return s.nested(name, func(s source) any { return generate(s) }).(V)
}

// A tool searches for a counterexample and shrinks it. It calls property for each evaluation, and
// must make its last failing one with the shrunk input.
type tool struct {
	name string
	run  func(seed uint64, tests int, property func(source) bool) error
}

var tools = []tool{
	{"gombat", gombat(func(t *mbt.T) source { return structured{t} })},
	{"plain", gombat(func(t *mbt.T) source { return plain{structured{t}} })},
	{"rapid", runRapid},
}

func gombat(sourceOf func(*mbt.T) source) func(uint64, int, func(source) bool) error {
	return func(seed uint64, tests int, property func(source) bool) error {
		_, err := mbt.Explore(context.Background(), mbt.Property("problem", func(t *mbt.T) {
			if !property(sourceOf(t)) {
				t.Fatal("false")
			}
		}), mbt.Seed(seed), mbt.Tests(tests))
		return err
	}
}

// structured draws with Slice and Draw.
type structured struct{ t *mbt.T }

func (s structured) integer(name string, lo, hi int) int { return s.t.Int(name, lo, hi) }
func (s structured) require(name string, ok bool)        { s.t.Require(name, ok) }

func (s structured) list(name string, least, most int, element func(source) any) []any {
	return mbt.Slice(s.t, name, least, most, func(*mbt.T) any { return element(s) })
}

func (s structured) nested(name string, generate func(source) any) any {
	return mbt.Draw(s.t, name, func(*mbt.T) any { return generate(s) })
}

// plain tells Gombat nothing of the shape: it draws a length and then the elements, and recurses by plain calls.
type plain struct{ structured }

func (s plain) list(name string, least, most int, element func(source) any) (elements []any) {
	n := least
	if least < most {
		n = s.t.Int(name, least, most)
	}
	for range n {
		elements = append(elements, element(s))
	}
	return elements
}

func (s plain) nested(_ string, generate func(source) any) any { return generate(s) }

type rapidSource struct{ t *rapid.T }

func (s rapidSource) integer(name string, lo, hi int) int {
	return rapid.IntRange(lo, hi).Draw(s.t, name)
}

func (s rapidSource) require(_ string, ok bool) {
	if !ok {
		s.t.SkipNow()
	}
}

func custom(generate func(source) any) *rapid.Generator[any] {
	return rapid.Custom(func(t *rapid.T) any {
		rapid.Just(0).Draw(t, "") // rapid refuses a generator that draws nothing
		return generate(rapidSource{t})
	})
}

func (s rapidSource) list(name string, least, most int, element func(source) any) []any {
	return rapid.SliceOfN(custom(element), least, most).Draw(s.t, name)
}

func (s rapidSource) nested(name string, generate func(source) any) any {
	return custom(generate).Draw(s.t, name)
}

func runRapid(seed uint64, tests int, property func(source) bool) error {
	// rapid asks testing.Short, which panics unless the test flags exist and are parsed.
	testing.Init()
	if !flag.Parsed() {
		if err := flag.CommandLine.Parse(nil); err != nil {
			return err
		}
	}
	// rapid adds a small number to the seed for each test, so neighbouring seeds would share tests.
	const spread = 0x9e3779b97f4a7c15
	for name, value := range map[string]string{"rapid.seed": fmt.Sprint(seed*spread | 1), "rapid.checks": strconv.Itoa(tests), "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			return err
		}
	}
	rapid.Check(silent{}, func(t *rapid.T) {
		if !property(rapidSource{t}) {
			t.Fatal("false")
		}
	})
	return nil
}

// silent stands in for *testing.T. It has the methods that rapid.Check calls.
type silent struct{ rapid.TB }

func (silent) Helper()               {}
func (silent) Name() string          { return "problem" }
func (silent) Log(...any)            {}
func (silent) Logf(string, ...any)   {}
func (silent) Errorf(string, ...any) {}
func (silent) FailNow()              {}
func (silent) Failed() bool          { return false }
