package clean

import (
	"slices"
	"sync"
	"testing"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/gombat/gombat/benchmarks/concurrency/trial"
	"github.com/gombat/gombat/mbt"
)

const (
	clients = 3
	// steps keeps a test short, since most false alarms would come at its end.
	steps = 12
)

func key(t *mbt.T) int   { return t.Int("k", 0, 3) }
func value(t *mbt.T) int { return t.Int("v", 1, 9) }

const cacheSize = 2

type entry struct{ Key, Value int }

// An lruSpec has the entries, the most recently used last.
type lruSpec struct{ Entries []entry }

func (s *lruSpec) remove(k int) (v int) {
	if i := slices.IndexFunc(s.Entries, func(e entry) bool { return e.Key == k }); i >= 0 {
		v = s.Entries[i].Value
		s.Entries = slices.Delete(s.Entries, i, i+1)
	}
	return v
}

func (s *lruSpec) add(k, v int) (evicted bool) {
	s.remove(k)
	s.Entries = append(s.Entries, entry{k, v})
	evicted = len(s.Entries) > cacheSize
	if evicted {
		s.Entries = s.Entries[1:]
	}
	return evicted
}

func (s *lruSpec) get(k int) int {
	v := s.remove(k)
	if v != 0 {
		s.add(k, v)
	}
	return v
}

type lruState struct {
	sut *lru.Cache[int, int]
	ref *mbt.Reference[*lruSpec]
}

func lruModel() *mbt.Model[*lruState] {
	m := mbt.New[*lruState]("lru")
	m.Clients(clients)
	m.Setup(func(t *mbt.T) *lruState {
		cache, err := lru.New[int, int](cacheSize)
		if err != nil {
			t.Fatal(err)
		}
		return &lruState{cache, mbt.NewReference(t, "cache", &lruSpec{})}
	})
	m.Transition("add").Do(func(s *lruState, t *mbt.T) {
		k, v, evicted := key(t), value(t), false
		s.ref.Call(t, func() { evicted = s.sut.Add(k, v) }, func(ref *lruSpec, t *mbt.T) { mbt.Equal(t, "evicted", evicted, ref.add(k, v)) })
	})
	m.Transition("get").Do(func(s *lruState, t *mbt.T) {
		k, got := key(t), 0
		s.ref.Call(t, func() { got, _ = s.sut.Get(k) }, func(ref *lruSpec, t *mbt.T) { mbt.Equal(t, "value", got, ref.get(k)) })
	})
	m.Transition("remove").Do(func(s *lruState, t *mbt.T) {
		k, present := key(t), false
		s.ref.Call(t, func() { present = s.sut.Remove(k) }, func(ref *lruSpec, t *mbt.T) { mbt.Equal(t, "present", present, ref.remove(k) != 0) })
	})
	return m
}

func TestLRU(t *testing.T) { trial.Run(t, lruModel(), mbt.Steps(9)) }

func TestSyncMap(t *testing.T) {
	type state struct {
		sut sync.Map
		ref *mbt.Reference[map[int]any]
	}
	m := mbt.New[*state]("sync.Map")
	m.Clients(clients)
	m.Setup(func(t *mbt.T) *state { return &state{ref: mbt.NewReference(t, "contents", map[int]any{})} })
	m.Transition("swap").Do(func(s *state, t *mbt.T) {
		k, v := key(t), value(t)
		var old any
		s.ref.Call(t, func() { old, _ = s.sut.Swap(k, v) }, func(ref map[int]any, t *mbt.T) {
			mbt.Equal(t, "old", old, ref[k])
			ref[k] = v
		})
	})
	m.Transition("load or store").Do(func(s *state, t *mbt.T) {
		k, v := key(t), value(t)
		var actual any
		s.ref.Call(t, func() { actual, _ = s.sut.LoadOrStore(k, v) }, func(ref map[int]any, t *mbt.T) {
			if ref[k] == nil {
				ref[k] = v
			}
			mbt.Equal(t, "actual", actual, ref[k])
		})
	})
	m.Transition("load and delete").Do(func(s *state, t *mbt.T) {
		k := key(t)
		var old any
		s.ref.Call(t, func() { old, _ = s.sut.LoadAndDelete(k) }, func(ref map[int]any, t *mbt.T) {
			mbt.Equal(t, "old", old, ref[k])
			delete(ref, k)
		})
	})
	trial.Run(t, m, mbt.Steps(steps))
}
