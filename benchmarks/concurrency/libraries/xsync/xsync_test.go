package xsync

import (
	"testing"

	"github.com/puzpuzpuz/xsync/v3"

	"github.com/gombat/gombat/benchmarks/concurrency/trial"
	"github.com/gombat/gombat/mbt"
)

func TestMap(t *testing.T) { trial.Run(t, mapModel(), mbt.Steps(steps)) }

func TestClear(t *testing.T) {
	if !trial.Measured() {
		t.Skip("in the newest release of v3, a Clear does nothing while the table grows")
	}
	m := mapModel()
	m.Transition("clear").Weight(0.3).Do(func(s *state, t *mbt.T) {
		s.ref.Call(t, s.sut.Clear, func(ref map[int]int, _ *mbt.T) { clear(ref) })
	})
	trial.Run(t, m, mbt.Steps(steps))
}

// The table grows at most once in a test, and early, so many short tests see more than a few long ones.
const steps = 20

// The calls use the keys below this number. Other keys only fill the table.
const keys = 8

// fullSizes are the numbers of entries from which a new table may grow, in early and in late versions.
// A short test would never get there from an empty map.
var fullSizes = []int{73, 121}

// The values are above 0, so that 0 stands for an absent key in the reference.
type state struct {
	sut *xsync.MapOf[int, int]
	ref *mbt.Reference[map[int]int]
}

func drawKey(t *mbt.T) int   { return t.Int("key", 0, keys-1) }
func drawValue(t *mbt.T) int { return t.Int("value", 1, 9) }

func mapModel() *mbt.Model[*state] {
	m := mbt.New[*state]("xsync")
	m.Clients(3)
	m.Setup(func(t *mbt.T) *state {
		sut := xsync.NewMapOf[int, int]()
		// The first two of these entries are within reach of the calls.
		for i := range mbt.Pick(t, "entries", fullSizes) {
			sut.Store(keys-2+i, 1)
		}
		return &state{sut, mbt.NewReference(t, "contents", map[int]int{keys - 2: 1, keys - 1: 1})}
	})
	m.Transition("load").Do(func(s *state, t *mbt.T) {
		key, got := drawKey(t), 0
		s.ref.Call(t, func() { got, _ = s.sut.Load(key) }, func(ref map[int]int, t *mbt.T) {
			mbt.Equal(t, "value", got, ref[key])
		})
	})
	m.Transition("store").Do(func(s *state, t *mbt.T) {
		key, value := drawKey(t), drawValue(t)
		s.ref.Call(t, func() { s.sut.Store(key, value) }, func(ref map[int]int, _ *mbt.T) { ref[key] = value })
	})
	m.Transition("load or store").Do(func(s *state, t *mbt.T) {
		key, value := drawKey(t), drawValue(t)
		got, loaded := 0, false
		s.ref.Call(t, func() { got, loaded = s.sut.LoadOrStore(key, value) }, func(ref map[int]int, t *mbt.T) {
			mbt.Equal(t, "loaded", loaded, ref[key] != 0)
			if !loaded {
				ref[key] = value
			}
			mbt.Equal(t, "value", got, ref[key])
		})
	})
	m.Transition("increment").Do(func(s *state, t *mbt.T) {
		key, got := drawKey(t), 0
		increment := func(old int, _ bool) (value int, remove bool) { return old + 1, false }
		s.ref.Call(t, func() { got, _ = s.sut.Compute(key, increment) }, func(ref map[int]int, t *mbt.T) {
			ref[key]++
			mbt.Equal(t, "value", got, ref[key])
		})
	})
	m.Transition("load and delete").Do(func(s *state, t *mbt.T) {
		key, got := drawKey(t), 0
		s.ref.Call(t, func() { got, _ = s.sut.LoadAndDelete(key) }, func(ref map[int]int, t *mbt.T) {
			mbt.Equal(t, "value", got, ref[key])
			delete(ref, key)
		})
	})
	return m
}
