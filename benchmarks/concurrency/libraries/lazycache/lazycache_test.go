package lazycache

import (
	"errors"
	"testing"

	"github.com/bep/lazycache"

	"github.com/gombat/gombat/benchmarks/concurrency/trial"
	"github.com/gombat/gombat/mbt"
)

var errCreate = errors.New("the value could not be created")

// The values are above 0, so that 0 stands for an absent key in the reference.
type state struct {
	sut *lazycache.Cache[int, int]
	ref *mbt.Reference[map[int]int]
}

const keys = 2

func drawKey(t *mbt.T) int   { return t.Int("key", 1, keys) }
func drawValue(t *mbt.T) int { return t.Int("value", 1, 9) }

// TestCache checks that a cache with room for every key behaves as a map.
func TestCache(t *testing.T) {
	m := mbt.New[*state]("lazycache")
	m.Clients(3)
	m.Setup(func(t *mbt.T) *state {
		sut := lazycache.New(lazycache.Options[int, int]{MaxEntries: keys})
		return &state{sut, mbt.NewReference(t, "contents", map[int]int{})}
	})
	m.Transition("get").Do(func(s *state, t *mbt.T) {
		key, got := drawKey(t), 0
		s.ref.Call(t, func() { got, _ = s.sut.Get(key) }, func(ref map[int]int, t *mbt.T) {
			mbt.Equal(t, "value", got, ref[key])
		})
	})
	m.Transition("set").Do(func(s *state, t *mbt.T) {
		key, value := drawKey(t), drawValue(t)
		s.ref.Call(t, func() { s.sut.Set(key, value) }, func(ref map[int]int, _ *mbt.T) { ref[key] = value })
	})
	m.Transition("delete").Do(func(s *state, t *mbt.T) {
		key := drawKey(t)
		// The result is not checked, because it counts an entry whose creation is about to fail.
		s.ref.Call(t, func() { s.sut.Delete(key) }, func(ref map[int]int, _ *mbt.T) { delete(ref, key) })
	})
	m.Transition("get or create").Do(func(s *state, t *mbt.T) {
		key, value, fails := drawKey(t), drawValue(t), t.Bool("creating fails")
		create := func(int) (int, error) {
			t.Yield("create")
			if fails {
				return 0, errCreate
			}
			return value, nil
		}
		var (
			got   int
			found bool
			err   error
		)
		s.ref.Call(t, func() { got, found, err = s.sut.GetOrCreate(key, create) }, func(ref map[int]int, t *mbt.T) {
			if err != nil {
				// The error may also be that of another call, for which this one has waited.
				mbt.Equal(t, "value after a failure", 0, ref[key])
				return
			}
			mbt.Equal(t, "found", found, ref[key] != 0)
			if !found {
				ref[key] = value
			}
			mbt.Equal(t, "value", got, ref[key])
		})
	})
	trial.Run(t, m)
}
