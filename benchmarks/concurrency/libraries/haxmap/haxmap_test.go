package haxmap

import (
	"testing"

	"github.com/alphadose/haxmap"

	"github.com/gombat/gombat/benchmarks/concurrency/trial"
	"github.com/gombat/gombat/mbt"
)

// TestUpdates has the operations that read a key and then write it. It deletes nothing, so that the
// bugs of deletion do not hide theirs.
func TestUpdates(t *testing.T) {
	if !trial.Measured() {
		t.Skip("in the newest release, two GetOrSets of one key can both insert")
	}
	m := mapModel()
	m.Transition("get or set").Do(func(s *state, t *mbt.T) {
		key, value := drawKey(t), drawValue(t)
		got, loaded := 0, false
		s.ref.Call(t, func() { got, loaded = s.sut.GetOrSet(key, value) }, func(ref map[int]int, t *mbt.T) {
			mbt.Equal(t, "loaded", loaded, ref[key] != 0)
			if !loaded {
				ref[key] = value
			}
			mbt.Equal(t, "value", got, ref[key])
		})
	})
	m.Transition("swap").Do(func(s *state, t *mbt.T) {
		key, value, old := drawKey(t), drawValue(t), 0
		s.ref.Call(t, func() { old = orZero(s.sut.Swap(key, value)) }, func(ref map[int]int, t *mbt.T) {
			mbt.Equal(t, "old value", old, ref[key])
			if old != 0 {
				ref[key] = value
			}
		})
	})
	trial.Run(t, m)
}

func TestDeletes(t *testing.T) {
	if !trial.Measured() {
		t.Skip("in the newest release, two GetAndDels of one key can both get its value")
	}
	m := mapModel()
	m.Transition("delete").Do(func(s *state, t *mbt.T) {
		key := drawKey(t)
		s.ref.Call(t, func() { s.sut.Del(key) }, func(ref map[int]int, _ *mbt.T) { delete(ref, key) })
	})
	m.Transition("get and delete").Do(func(s *state, t *mbt.T) {
		key, got := drawKey(t), 0
		s.ref.Call(t, func() { got = orZero(s.sut.GetAndDel(key)) }, func(ref map[int]int, t *mbt.T) {
			mbt.Equal(t, "value", got, ref[key])
			delete(ref, key)
		})
	})
	trial.Run(t, m)
}

// The values are above 0, so that 0 stands for an absent key in the reference.
type state struct {
	sut *haxmap.Map[int, int]
	ref *mbt.Reference[map[int]int]
}

func drawKey(t *mbt.T) int   { return t.Int("key", 1, 3) }
func drawValue(t *mbt.T) int { return t.Int("value", 1, 9) }

// orZero is needed because the map may return a deleted value together with false.
func orZero(value int, ok bool) int {
	if !ok {
		return 0
	}
	return value
}

func mapModel() *mbt.Model[*state] {
	m := mbt.New[*state]("haxmap")
	m.Clients(3)
	m.Setup(func(t *mbt.T) *state {
		// The table is large enough never to grow, during which a Set is documented to show late.
		return &state{haxmap.New[int, int](16), mbt.NewReference(t, "contents", map[int]int{})}
	})
	m.Transition("get").Do(func(s *state, t *mbt.T) {
		key, got := drawKey(t), 0
		s.ref.Call(t, func() { got = orZero(s.sut.Get(key)) }, func(ref map[int]int, t *mbt.T) {
			mbt.Equal(t, "value", got, ref[key])
		})
	})
	m.Transition("set").Do(func(s *state, t *mbt.T) {
		key, value := drawKey(t), drawValue(t)
		s.ref.Call(t, func() { s.sut.Set(key, value) }, func(ref map[int]int, _ *mbt.T) { ref[key] = value })
	})
	return m
}
