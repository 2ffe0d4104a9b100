package mbt_test

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"io"
	"strings"
	"testing"

	"github.com/gombat/gombat/internal/dev/mangle"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/search"
	"github.com/gombat/gombat/internal/engine/walk"
	"github.com/gombat/gombat/mbt"
)

// everySignal gives the search each kind of signal and of value to remember, and writes all that it draws to a log.
// Long texts make the search evict tests.
func everySignal(log io.Writer, longestText int) mbt.Runnable {
	type world struct{ x, y, checksum int }
	child := oneShot((*gauge).raise)
	mbt.Observe(child, "n", func(g *gauge) int { return g.n })
	m := zeroed[world]("world")
	m.Children(child)
	m.Initial("dry")
	mbt.Observe(m, "x", func(w *world) int { return w.x })
	mbt.Observe(m, "y", func(w *world) uint8 { return uint8(w.y) })
	mbt.Observe(m, "checksum", func(w *world) int { return w.checksum })
	m.Transition("walk").Do(func(w *world, t *mbt.T) {
		w.x, w.checksum = w.x+t.Int("\xffdx", -1, 1), w.checksum*31+t.Int("salt", 0, 1e9)
		_, _ = fmt.Fprint(log, w, t.Fault("stumble"))
	})
	m.Transition("climb").When("east", func(w *world) bool { return w.x > 1 }).To("wet").Do(func(w *world, t *mbt.T) {
		heights := mbt.Slice(t, "heights", 0, 3, func(t *mbt.T) float64 { return t.Float64("h", 0, 1) })
		w.y += len(heights)
		t.Target("height\xff", float64(w.y))
		_, _ = fmt.Fprint(log, heights, mbt.Shuffle(t, "order", []int{1, 2, 3}), string(t.Bytes("noise", 0, longestText)))
	})
	m.Transition("call").From("wet").To("dry").Do(func(_ *world, t *mbt.T) { child.Launch(t, &gauge{}) })
	return m
}

// pausing is a series that ends before the test with some number.
type pausing struct {
	*runner.Searcher
	before int64
}

func (p pausing) Next() walk.Driver {
	if next, _ := p.Position(); next == p.before {
		return nil
	}
	return p.Searcher.Next()
}

// advance runs a batch up to a test in a new searcher, from a checkpoint that may be nil. It returns another.
func advance(t testing.TB, m mbt.Runnable, batch int64, from []byte, before int64) (to []byte, err error) {
	t.Helper()
	plan, err := mbt.PlanOf(m, mbt.Seed(1), mbt.Tests(1e6), mbt.Steps(40))
	if err != nil {
		t.Fatal(err)
	}
	s := plan.NewSearcher()
	s.Begin(batch)
	if from != nil {
		var checkpoint runner.Checkpoint
		if err := json.Unmarshal(from, &checkpoint); err != nil {
			t.Fatal(err)
		}
		if err := s.Resume(&checkpoint); err != nil {
			return nil, err
		}
	}
	s.Continue(t.Context(), pausing{s, before})
	checkpoint, err := s.Suspend()
	if err != nil || len(checkpoint.Sum.Findings) > 0 { // the walker takes a panic in the search for one in the model
		t.Fatal(err, checkpoint.Sum.Findings[0].Message, checkpoint.Sum.Findings[0].Stack)
	}
	return json.Marshal(checkpoint)
}

func TestASuspendedBatchLosesNothingThatItHasLearnt(t *testing.T) {
	const batch, tests = 4, 1000
	start := search.BatchStart(batch)
	for _, longestText := range []int{4, 20_000} {
		draws := map[int64]uint64{}
		for _, interval := range []int64{tests, 250} {
			log := fnv.New64()
			var checkpoint []byte
			for before := start + interval; before <= start+tests; before += interval {
				var err error
				checkpoint, err = advance(t, everySignal(log, longestText), batch, checkpoint, before)
				if err != nil {
					t.Fatal(err)
				}
			}
			draws[interval] = log.Sum64()
			// Without eviction, the long texts would take 40 MB.
			if len(checkpoint) > 12<<20 {
				t.Errorf("the checkpoint has %d bytes", len(checkpoint))
			}
		}
		if draws[250] != draws[tests] {
			t.Errorf("with texts of up to %d bytes, suspending has changed the tests", longestText)
		}
	}
}

func FuzzMemoryOfTheSearch(f *testing.F) {
	m, start := everySignal(io.Discard, 4), search.BatchStart(1)
	saved, err := advance(f, m, 1, nil, start+3)
	var checkpoint runner.Checkpoint
	if err != nil || json.Unmarshal(saved, &checkpoint) != nil {
		f.Fatal(err)
	}
	mangle.Fuzz(f, checkpoint.Memory, func(t *testing.T, memory []byte) {
		changed := checkpoint
		changed.Memory = memory
		data, err := json.Marshal(&changed)
		if err != nil {
			return
		}
		if _, err := advance(t, m, 1, data, start+40); err != nil && !strings.Contains(err.Error(), "the search's memory") {
			t.Error(err)
		}
	})
}
