package ttlcache

import (
	"testing"

	"github.com/jellydator/ttlcache/v3"

	"github.com/gombat/gombat/benchmarks/concurrency/trial"
	"github.com/gombat/gombat/mbt"
)

// The values are above 0, so that 0 stands for an absent key in the reference.
type state struct {
	sut *ttlcache.Cache[int, int]
	ref *mbt.Reference[map[int]int]
}

func drawKey(t *mbt.T) int   { return t.Int("key", 1, 2) }
func drawValue(t *mbt.T) int { return t.Int("value", 1, 9) }

func valueOf(item *ttlcache.Item[int, int]) int {
	if item == nil {
		return 0
	}
	return item.Value()
}

// TestCache checks that a cache whose items never expire behaves as a map.
func TestCache(t *testing.T) {
	m := mbt.New[*state]("ttlcache")
	m.Clients(3)
	m.Setup(func(t *mbt.T) *state {
		return &state{ttlcache.New[int, int](), mbt.NewReference(t, "contents", map[int]int{})}
	})
	m.Transition("get").Do(func(s *state, t *mbt.T) {
		key, got := drawKey(t), 0
		s.ref.Call(t, func() { got = valueOf(s.sut.Get(key)) }, func(ref map[int]int, t *mbt.T) {
			mbt.Equal(t, "value", got, ref[key])
		})
	})
	m.Transition("set").Do(func(s *state, t *mbt.T) {
		key, value := drawKey(t), drawValue(t)
		s.ref.Call(t, func() { s.sut.Set(key, value, ttlcache.NoTTL) }, func(ref map[int]int, _ *mbt.T) { ref[key] = value })
	})
	m.Transition("get or set").Do(func(s *state, t *mbt.T) {
		key, value, found := drawKey(t), drawValue(t), false
		// The item's value is not checked, because a Set may change it before it can be read.
		s.ref.Call(t, func() { _, found = s.sut.GetOrSet(key, value) }, func(ref map[int]int, t *mbt.T) {
			mbt.Equal(t, "found", found, ref[key] != 0)
			if !found {
				ref[key] = value
			}
		})
	})
	m.Transition("get and delete").Do(func(s *state, t *mbt.T) {
		key, got := drawKey(t), 0
		s.ref.Call(t, func() {
			item, _ := s.sut.GetAndDelete(key)
			got = valueOf(item)
		}, func(ref map[int]int, t *mbt.T) {
			mbt.Equal(t, "value", got, ref[key])
			delete(ref, key)
		})
	})
	m.Transition("delete all").Weight(0.3).Do(func(s *state, t *mbt.T) {
		s.ref.Call(t, s.sut.DeleteAll, func(ref map[int]int, _ *mbt.T) { clear(ref) })
	})
	m.Transition("range").Do(func(s *state, t *mbt.T) {
		most := t.Int("at most", 1, 3)
		// Range promises no snapshot, so it only has to return.
		s.ref.Call(t, func() {
			seen := 0
			s.sut.Range(func(*ttlcache.Item[int, int]) bool {
				t.Yield("visit")
				seen++
				return seen < most
			})
		}, func(map[int]int, *mbt.T) {})
	})
	trial.Run(t, m)
}
