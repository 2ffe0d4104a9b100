package collections

import (
	"github.com/gombat/gombat/mbt"
)

// A Map describes a concurrent map or cache of type M, with keys K and values V, to [MapModel].
//
// The operations mean what the methods of [sync.Map] do, and a method expression such as
// (*sync.Map).Load fits. Leave nil those that M lacks, and those that it does not promise to be
// atomic, such as the Len of most sharded maps.
type Map[M any, K comparable, V any] struct {
	// New returns an empty map, once for each test. It is required. If the map has goroutines,
	// stop them in a cleanup of t.
	New func(t *mbt.T) M

	// Key and Value turn a small number into a key or a value, a different one for each number.
	// Either may be nil if its type is int, string or any. Values are compared as by [mbt.Equal].
	Key   func(n int) K
	Value func(n int) V

	// Evicts allows any entry to vanish at any time, as from a cache. It must then stay away until
	// it is stored again, and Len may be too low. The model uses four keys, so give the cache room
	// for fewer.
	Evicts bool

	Load             func(m M, key K) (value V, ok bool)
	Store            func(m M, key K, value V)
	Delete           func(m M, key K)
	LoadOrStore      func(m M, key K, value V) (actual V, loaded bool)
	LoadAndDelete    func(m M, key K) (value V, loaded bool)
	Swap             func(m M, key K, value V) (previous V, loaded bool)
	CompareAndSwap   func(m M, key K, old, value V) (swapped bool)
	CompareAndDelete func(m M, key K, old V) (deleted bool)
	Clear            func(m M)
	Len              func(m M) int
}

// There are few keys and values, so that overlapping calls often meet at one key, and a
// comparison often succeeds.
const (
	mapClients = 3
	keyCount   = 4
	valueCount = 3
)

// MapModel returns the contract of a concurrent map or cache. Three clients use one map at once,
// and their calls must be linearizable: each must seem to take effect at one instant before it
// returns. A cache that applies its writes later, from a buffer, has to wait for that in Store.
//
// Each operation that is not nil is a transition, named in lower case, as in "load or store".
func MapModel[M any, K comparable, V any](ops Map[M, K, V]) mbt.Runnable {
	m := mbt.New[*sharedMap[M, K, V]]("map contract")
	m.Clients(mapClients)
	m.Setup(ops.setUp)

	add := func(name string, supplied bool, weight float64, action func(*sharedMap[M, K, V], *mbt.T)) {
		if supplied {
			m.Transition(name).Weight(weight).Do(action)
		}
	}
	add("load", ops.Load != nil, 2, (*sharedMap[M, K, V]).load)
	add("store", ops.Store != nil, 2, (*sharedMap[M, K, V]).store)
	add("delete", ops.Delete != nil, 1, (*sharedMap[M, K, V]).delete)
	add("load or store", ops.LoadOrStore != nil, 1, (*sharedMap[M, K, V]).loadOrStore)
	add("load and delete", ops.LoadAndDelete != nil, 1, (*sharedMap[M, K, V]).loadAndDelete)
	add("swap", ops.Swap != nil, 1, (*sharedMap[M, K, V]).swap)
	add("compare and swap", ops.CompareAndSwap != nil, 2, (*sharedMap[M, K, V]).compareAndSwap)
	add("compare and delete", ops.CompareAndDelete != nil, 1, (*sharedMap[M, K, V]).compareAndDelete)
	add("clear", ops.Clear != nil, 0.2, (*sharedMap[M, K, V]).clear)
	add("len", ops.Len != nil, 0.5, (*sharedMap[M, K, V]).len)
	return m
}

// contents is the specification's state: the number of a value for that of each key. An evicted
// entry stays in it until a call misses that entry, which saves guessing when it went.
type contents map[int]int

type sharedMap[M any, K comparable, V any] struct {
	ops Map[M, K, V]
	sut M
	ref *mbt.Reference[contents]
	// Each key and value is made once, since a map may compare pointers.
	keys   [keyCount]K
	values [valueCount]V
}

func (ops Map[M, K, V]) setUp(t *mbt.T) *sharedMap[M, K, V] {
	if ops.New == nil {
		t.Fatal("Map.New is nil; give a function that returns an empty map")
	}
	key, value := numbered(t, "Map.Key", ops.Key), numbered(t, "Map.Value", ops.Value)
	s := &sharedMap[M, K, V]{ops: ops, sut: ops.New(t), ref: mbt.NewReference(t, "contents", contents{})}
	for n := range s.keys {
		s.keys[n] = key(n)
	}
	for n := range s.values {
		// The numbers start at 1, so that no value looks like the zero of a miss.
		s.values[n] = value(n + 1)
	}
	return s
}

func drawKeyNumber(t *mbt.T) int                { return t.Int("key", 0, keyCount-1) }
func drawValueNumber(t *mbt.T, name string) int { return t.Int(name, 1, valueCount) }

func (s *sharedMap[M, K, V]) value(n int) V { return s.values[n-1] }

// checkLookup checks what a call has found at a key.
func (s *sharedMap[M, K, V]) checkLookup(t *mbt.T, c contents, k int, got V, found bool) {
	if s.ops.Evicts && !found {
		delete(c, k)
	}
	want, present := c[k]
	mbt.Equal(t, "found", found, present)
	if found && present {
		mbt.Equal(t, "value", got, s.value(want))
	}
}

// checkComparison checks whether a call has found the value old at a key.
func (s *sharedMap[M, K, V]) checkComparison(t *mbt.T, c contents, k, old int, matched bool) {
	if s.ops.Evicts && !matched && c[k] == old {
		delete(c, k)
	}
	mbt.Equal(t, "matched", matched, c[k] == old)
}

func (s *sharedMap[M, K, V]) load(t *mbt.T) {
	k := drawKeyNumber(t)
	var got V
	var found bool
	s.ref.Call(t, func() { got, found = s.ops.Load(s.sut, s.keys[k]) }, func(c contents, t *mbt.T) {
		s.checkLookup(t, c, k, got, found)
	})
}

func (s *sharedMap[M, K, V]) store(t *mbt.T) {
	k, v := drawKeyNumber(t), drawValueNumber(t, "value")
	s.ref.Call(t, func() { s.ops.Store(s.sut, s.keys[k], s.value(v)) }, func(c contents, _ *mbt.T) { c[k] = v })
}

func (s *sharedMap[M, K, V]) delete(t *mbt.T) {
	k := drawKeyNumber(t)
	s.ref.Call(t, func() { s.ops.Delete(s.sut, s.keys[k]) }, func(c contents, _ *mbt.T) { delete(c, k) })
}

func (s *sharedMap[M, K, V]) loadOrStore(t *mbt.T) {
	k, v := drawKeyNumber(t), drawValueNumber(t, "value")
	var got V
	var found bool
	s.ref.Call(t, func() { got, found = s.ops.LoadOrStore(s.sut, s.keys[k], s.value(v)) }, func(c contents, t *mbt.T) {
		s.checkLookup(t, c, k, got, found)
		if !found {
			mbt.Equal(t, "value", got, s.value(v))
			c[k] = v
		}
	})
}

func (s *sharedMap[M, K, V]) loadAndDelete(t *mbt.T) {
	k := drawKeyNumber(t)
	var got V
	var found bool
	s.ref.Call(t, func() { got, found = s.ops.LoadAndDelete(s.sut, s.keys[k]) }, func(c contents, t *mbt.T) {
		s.checkLookup(t, c, k, got, found)
		delete(c, k)
	})
}

func (s *sharedMap[M, K, V]) swap(t *mbt.T) {
	k, v := drawKeyNumber(t), drawValueNumber(t, "value")
	var got V
	var found bool
	s.ref.Call(t, func() { got, found = s.ops.Swap(s.sut, s.keys[k], s.value(v)) }, func(c contents, t *mbt.T) {
		s.checkLookup(t, c, k, got, found)
		c[k] = v
	})
}

func (s *sharedMap[M, K, V]) compareAndSwap(t *mbt.T) {
	k, old, v := drawKeyNumber(t), drawValueNumber(t, "old"), drawValueNumber(t, "value")
	var matched bool
	s.ref.Call(t, func() { matched = s.ops.CompareAndSwap(s.sut, s.keys[k], s.value(old), s.value(v)) }, func(c contents, t *mbt.T) {
		s.checkComparison(t, c, k, old, matched)
		if matched {
			c[k] = v
		}
	})
}

func (s *sharedMap[M, K, V]) compareAndDelete(t *mbt.T) {
	k, old := drawKeyNumber(t), drawValueNumber(t, "old")
	var matched bool
	s.ref.Call(t, func() { matched = s.ops.CompareAndDelete(s.sut, s.keys[k], s.value(old)) }, func(c contents, t *mbt.T) {
		s.checkComparison(t, c, k, old, matched)
		if matched {
			delete(c, k)
		}
	})
}

func (s *sharedMap[M, K, V]) clear(t *mbt.T) {
	s.ref.Call(t, func() { s.ops.Clear(s.sut) }, func(c contents, _ *mbt.T) { clear(c) })
}

func (s *sharedMap[M, K, V]) len(t *mbt.T) {
	var got int
	s.ref.Call(t, func() { got = s.ops.Len(s.sut) }, func(c contents, t *mbt.T) {
		want := len(c)
		if s.ops.Evicts && 0 <= got && got < want {
			want = got
		}
		mbt.Equal(t, "len", got, want)
	})
}
