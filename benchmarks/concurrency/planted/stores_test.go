package planted

import (
	"cmp"
	"errors"
	"sync"

	"github.com/gombat/gombat/mbt"
)

const clients = 3

func key(t *mbt.T) int { return t.Int("k", 0, 3) }

// lockedMap is a map whose single operations are safe.
type lockedMap struct {
	mu sync.Mutex
	m  map[int]int
}

func (l *lockedMap) load(k int) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.m[k]
}

func (l *lockedMap) store(k, v int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.m[k] = v
}

type mapState struct {
	sut lockedMap
	ref *mbt.Reference[map[int]int]
}

// checkThenAct returns a map whose bug is to unlock between the look-up and the insertion of put-if-absent.
func checkThenAct(buggy bool) mbt.Runnable {
	putIfAbsent := func(l *lockedMap, k, v int) (old int) {
		if !buggy {
			l.mu.Lock()
			defer l.mu.Unlock()
			old = l.m[k]
			l.m[k] = cmp.Or(old, v)
			return old
		}
		old = l.load(k)
		if old == 0 {
			l.store(k, v)
		}
		return old
	}
	m := mbt.New[*mapState]("map")
	m.Clients(clients)
	m.Setup(func(t *mbt.T) *mapState {
		return &mapState{lockedMap{m: map[int]int{}}, mbt.NewReference(t, "contents", map[int]int{})}
	})
	m.Transition("get").Do(func(s *mapState, t *mbt.T) {
		k, got := key(t), 0
		s.ref.Call(t, func() { got = s.sut.load(k) }, func(ref map[int]int, t *mbt.T) { mbt.Equal(t, "value", got, ref[k]) })
	})
	m.Transition("delete").Do(func(s *mapState, t *mbt.T) {
		k := key(t)
		s.ref.Call(t, func() { s.sut.store(k, 0) }, func(ref map[int]int, _ *mbt.T) { delete(ref, k) })
	})
	m.Transition("put if absent").Do(func(s *mapState, t *mbt.T) {
		k, v, old := key(t), t.Int("v", 1, 9), 0
		s.ref.Call(t, func() { old = putIfAbsent(&s.sut, k, v) }, func(ref map[int]int, t *mbt.T) {
			mbt.Equal(t, "old", old, ref[k])
			ref[k] = cmp.Or(old, v)
		})
	})
	return m
}

// cachedStore reads through a cache. mu makes a read or a write one operation.
type cachedStore struct {
	mu           sync.Mutex
	cache, store lockedMap
	ref          *mbt.Reference[map[int]int]
}

// staleRead returns a cache whose bug is to fill itself outside the lock that a write holds. If the store
// yields, it stands for one whose reply takes a while.
func staleRead(buggy, storeYields bool) mbt.Runnable {
	get := func(s *cachedStore, t *mbt.T, k int) int {
		if !buggy {
			s.mu.Lock()
			defer s.mu.Unlock()
		}
		v := s.cache.load(k)
		if v == 0 {
			v = s.store.load(k)
			if storeYields {
				t.Yield("reply")
			}
			s.cache.store(k, v)
		}
		return v
	}
	m := mbt.New[*cachedStore]("cache")
	m.Clients(clients)
	m.Setup(func(t *mbt.T) *cachedStore {
		initial := map[int]int{0: 10, 1: 10, 2: 10, 3: 10}
		return &cachedStore{cache: lockedMap{m: map[int]int{}}, store: lockedMap{m: initial}, ref: mbt.NewReference(t, "contents", initial)}
	})
	m.Transition("get").Do(func(s *cachedStore, t *mbt.T) {
		k, got := key(t), 0
		s.ref.Call(t, func() { got = get(s, t, k) }, func(ref map[int]int, t *mbt.T) { mbt.Equal(t, "value", got, ref[k]) })
	})
	m.Transition("put").Do(func(s *cachedStore, t *mbt.T) {
		k, v := key(t), t.Int("v", 1, 9)
		s.ref.Call(t, func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.store.store(k, v)
			s.cache.store(k, 0)
		}, func(ref map[int]int, _ *mbt.T) { ref[k] = v })
	})
	return m
}

// bank keeps each account in a record of its own, whose writes may fail.
type bank struct {
	mu       sync.Mutex
	accounts [4]int
	fails    func(name string) bool
	ref      *mbt.Reference[*[4]int]
}

var errWrite = errors.New("the write failed")

func (b *bank) transfer(from, to, amount int, rollsBack bool) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.fails("write") {
		return errWrite
	}
	b.accounts[from] -= amount
	if b.fails("write") {
		if rollsBack {
			b.accounts[from] += amount
		}
		return errWrite
	}
	b.accounts[to] += amount
	return nil
}

// missingRollback returns a bank whose bug is to keep a debit after the credit's write has failed.
func missingRollback(buggy bool) mbt.Runnable {
	m := mbt.New[*bank]("bank")
	m.Clients(clients)
	m.Setup(func(t *mbt.T) *bank { return &bank{fails: t.Fault, ref: mbt.NewReference(t, "accounts", &[4]int{})} })
	m.Transition("balance").Do(func(b *bank, t *mbt.T) {
		k, got := key(t), 0
		b.ref.Call(t, func() {
			b.mu.Lock()
			defer b.mu.Unlock()
			got = b.accounts[k]
		}, func(ref *[4]int, t *mbt.T) { mbt.Equal(t, "balance", got, ref[k]) })
	})
	m.Transition("transfer").Do(func(b *bank, t *mbt.T) {
		from, to, amount := key(t), t.Int("to", 0, 3), t.Int("amount", 1, 99)
		var err error
		b.ref.Call(t, func() { err = b.transfer(from, to, amount, !buggy) }, func(ref *[4]int, _ *mbt.T) {
			if err == nil {
				ref[from] -= amount
				ref[to] += amount
			}
		})
	})
	return m
}
