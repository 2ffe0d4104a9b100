package mbt_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gombat/gombat/mbt"
	"github.com/gombat/gombat/mbt/testdata/ledger"
)

// TestPairsOfFeatures tries values, calls and faults with each other, and with each older feature that
// needs no process. Those that do, and schedules, are in the test of the same name in cmd/mbtrun.
func TestPairsOfFeatures(t *testing.T) {
	for _, features := range []string{"values", "calls", "faults", "values-calls", "values-faults", "calls-faults", "values-calls-faults"} {
		for _, other := range []string{"alone", "children", "monitors", "variables", "exhaustive", "property", "realtime"} {
			p := pair(features + "-" + other)
			if other == "property" && p.has("calls") { // a property has no steps to overlap
				continue
			}
			t.Run(string(p), func(t *testing.T) {
				p.mustPass(t)
				p.mustFindBug(t)
			})
		}
	}
}

// A pair has the words for ledger.Model.
type pair string

func (p pair) has(word string) bool { return strings.Contains(string(p), word) }

func (p pair) explore(t *testing.T, suffix string, more ...mbt.Option) *mbt.Result {
	t.Helper()
	m, opts := ledger.Model(string(p) + suffix)
	opts = append(append(opts, mbt.Seed(1)), more...)
	if p.has("realtime") {
		return explore(t, m, opts...)
	}
	res, err := mbt.ExploreInBubbles(t, m, opts...)
	if err != nil {
		t.Fatal(err)
	}
	return res
}

func (p pair) mustPass(t *testing.T) {
	res := p.explore(t, "", mbt.Tests(200))
	if len(res.Failures) > 0 {
		t.Fatalf("a correct SUT fails: %v", res.Failures[0])
	}
	if p.has("exhaustive") {
		mustBe(t, "exhausted", res.Exhausted, !p.has("calls"))
	} else if warnings := res.Coverage.Warnings(); len(warnings) > 0 {
		t.Errorf("a correct model has warnings: %v", warnings)
	}
}

func (p pair) mustFindBug(t *testing.T) {
	res := p.explore(t, "-bug", mbt.Tests(20_000))
	// An exhaustive search leaves the faults in a call to chance, and must then admit that it may have missed one.
	if len(res.Failures) == 0 && p.has("calls-faults-exhaustive") && !res.Exhausted {
		return
	}
	if len(res.Failures) != 1 {
		t.Fatalf("got %d failures in %d tests, want 1", len(res.Failures), res.Tests)
	}
	f := res.Failures[0]
	// In real time, a busy machine may keep the shrinker's calls from meeting.
	if !p.has("calls") || !p.has("realtime") {
		p.mustBeShrunk(t, f)
	}
	data, err := mbt.FileOf(f)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "saved.yaml")
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	saved, err := mbt.ReadTrace(path)
	if err != nil {
		t.Fatal(err)
	}
	if again := p.explore(t, "-bug", mbt.Replay(saved)).Failures; len(again) != 1 || again[0].Pos != f.Pos {
		t.Errorf("the replay of\n%s\nhas the failures %v, want one at %s", data, again, f.Pos)
	}
}

func (p pair) mustBeShrunk(t *testing.T, f mbt.Failure) {
	steps, kind := 1, "assertion"
	if p.has("calls") {
		steps++
		if !p.has("monitors") && !p.has("variables") {
			kind = "not-linearizable"
		}
	}
	if p.has("children") {
		steps++
	}
	if len(f.Trace.Steps) != steps || f.Kind != kind {
		t.Errorf("want %d steps and the kind %s, got %s:\n%v", steps, kind, f.Kind, f)
	}
}
