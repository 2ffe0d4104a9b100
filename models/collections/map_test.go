package collections

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gombat/gombat/mbt"
)

// concurrentBudget keeps runs short, since a step that overlaps others is slow.
const concurrentBudget = 200

func runConcurrent(t *testing.T, m mbt.Runnable, opts ...mbt.Option) {
	t.Helper()
	// The tenth of the budget that -short leaves may miss a rare step, which would be a warning.
	if !testing.Short() {
		opts = append(opts, mbt.FailOnWarnings())
	}
	mbt.Run(t, m, append(opts, mbt.Tests(concurrentBudget))...)
}

func TestSyncMap(t *testing.T) {
	runConcurrent(t, MapModel(Map[*sync.Map, any, any]{
		New:              func(*mbt.T) *sync.Map { return new(sync.Map) },
		Load:             (*sync.Map).Load,
		Store:            (*sync.Map).Store,
		Delete:           (*sync.Map).Delete,
		LoadOrStore:      (*sync.Map).LoadOrStore,
		LoadAndDelete:    (*sync.Map).LoadAndDelete,
		Swap:             (*sync.Map).Swap,
		CompareAndSwap:   (*sync.Map).CompareAndSwap,
		CompareAndDelete: (*sync.Map).CompareAndDelete,
		Clear:            (*sync.Map).Clear,
	}))
}

func TestEvictingCache(t *testing.T) {
	runConcurrent(t, MapModel(lockedMapOps(2)))
}

// CompareAndSwap compares pointers here, so the model must pass the very value that it stored.
func TestMapOfOtherTypes(t *testing.T) {
	result := explore(t, MapModel(Map[*sync.Map, any, any]{
		New:            func(*mbt.T) *sync.Map { return new(sync.Map) },
		Key:            func(n int) any { return new(n) },
		Value:          func(n int) any { return &[]int{n} },
		Swap:           (*sync.Map).Swap,
		CompareAndSwap: (*sync.Map).CompareAndSwap,
	}), mbt.Steps(10))
	if len(result.Failures) > 0 {
		t.Error(result.Failures)
	}
}

func TestMapContractFaults(t *testing.T) {
	type ops = Map[*lockedMap, string, int]
	for _, f := range []struct {
		name    string
		limit   int
		plant   func(*ops)
		message string
	}{
		{"LoadOrStore checks and then acts", keyCount, func(o *ops) {
			o.LoadOrStore = func(m *lockedMap, k string, v int) (int, bool) {
				if old, ok := m.load(k); ok {
					return old, true
				}
				m.yield("checked")
				m.store(k, v)
				return v, false
			}
		}, "not linearizable"},
		{"Swap is a load and a store", 2, func(o *ops) {
			o.Swap = func(m *lockedMap, k string, v int) (int, bool) {
				old, ok := m.load(k)
				m.yield("loaded")
				m.store(k, v)
				return old, ok
			}
		}, "not linearizable"},
		{"a hit is stored again, to keep it fresh", 2, func(o *ops) {
			o.Load = func(m *lockedMap, k string) (int, bool) {
				v, ok := m.load(k)
				if ok {
					m.yield("hit")
					m.store(k, v)
				}
				return v, ok
			}
		}, "not linearizable"},
		{"CompareAndSwap does not compare", 2, func(o *ops) {
			o.CompareAndSwap = func(m *lockedMap, k string, _, v int) bool { m.store(k, v); return true }
		}, "matched: got true"},
		{"a map evicts", 2, func(o *ops) { o.Evicts, o.Len, o.CompareAndSwap, o.CompareAndDelete = false, nil, nil, nil }, "found: got false"},
		{"Clear does nothing", 2, func(o *ops) {
			o.Clear, o.Len, o.CompareAndSwap, o.CompareAndDelete = func(*lockedMap) {}, nil, nil, nil
		}, "found: got true"},
		{"Len is too high", 2, func(o *ops) { o.Len = func(*lockedMap) int { return 1 } }, "len: got 1, want 0"},
		{"New is missing", 2, func(o *ops) { o.New = nil }, "Map.New is nil"},
	} {
		t.Run(f.name, func(t *testing.T) {
			faulty := lockedMapOps(f.limit)
			f.plant(&faulty)
			// The run ends at the failure, so the budget is spent only if races are rare on this machine.
			result, err := mbt.Explore(t.Context(), MapModel(faulty), mbt.Tests(20_000), mbt.ShrinkTime(200*time.Millisecond))
			if err != nil {
				t.Fatal(err)
			}
			if len(result.Failures) == 0 {
				t.Fatalf("not caught in %d tests", result.Tests)
			}
			// Any fault may be found among overlapping calls, and shrinking may end before it has parted them.
			got := result.Failures[0]
			if !strings.Contains(got.Message, f.message) && got.Kind != "not-linearizable" {
				t.Errorf("want a failure with %q; got %v", f.message, got)
			}
		})
	}
}

func TestATypeWithoutADefaultIsRefused(t *testing.T) {
	failures := explore(t, MapModel(Map[int, int, []byte]{New: func(*mbt.T) int { return 0 }, Clear: func(int) {}})).Failures
	if len(failures) == 0 || !strings.Contains(failures[0].Message, "Map.Value is nil, and type []uint8 has no default") {
		t.Errorf("got %v, want a failure that names the field", failures)
	}
}

// A lockedMap evicts its oldest entry when it has more than limit.
type lockedMap struct {
	mu      sync.Mutex
	entries []lockedEntry
	limit   int
	yield   func(name string)
}

type lockedEntry struct {
	key   string
	value int
}

// update replaces the value of a key in one step, and returns the old one. A value of 0 is none.
func (m *lockedMap) update(key string, next func(old int) int) (old int, found bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if i := slices.IndexFunc(m.entries, func(e lockedEntry) bool { return e.key == key }); i >= 0 {
		old = m.entries[i].value
		m.entries = slices.Delete(m.entries, i, i+1)
	}
	if value := next(old); value != 0 {
		m.entries = append(m.entries, lockedEntry{key, value})
	}
	m.entries = m.entries[max(0, len(m.entries)-m.limit):]
	return old, old != 0
}

func (m *lockedMap) load(key string) (int, bool) {
	return m.update(key, func(old int) int { return old })
}

func (m *lockedMap) swap(key string, value int) (int, bool) {
	return m.update(key, func(int) int { return value })
}

func (m *lockedMap) store(key string, value int) { m.swap(key, value) }

func (m *lockedMap) compareAndSwap(key string, want, value int) bool {
	old, _ := m.update(key, func(old int) int {
		if old == want {
			return value
		}
		return old
	})
	return old == want
}

func lockedMapOps(limit int) Map[*lockedMap, string, int] {
	return Map[*lockedMap, string, int]{
		New:    func(t *mbt.T) *lockedMap { return &lockedMap{limit: limit, yield: t.Yield} },
		Evicts: limit < keyCount,
		Load:   (*lockedMap).load,
		Store:  (*lockedMap).store,
		Swap:   (*lockedMap).swap,
		Delete: func(m *lockedMap, k string) { m.store(k, 0) },
		LoadOrStore: func(m *lockedMap, k string, v int) (int, bool) {
			old, found := m.update(k, func(old int) int { return cmp.Or(old, v) })
			return cmp.Or(old, v), found
		},
		LoadAndDelete:    func(m *lockedMap, k string) (int, bool) { return m.swap(k, 0) },
		CompareAndSwap:   (*lockedMap).compareAndSwap,
		CompareAndDelete: func(m *lockedMap, k string, old int) bool { return m.compareAndSwap(k, old, 0) },
		Clear: func(m *lockedMap) {
			m.mu.Lock()
			defer m.mu.Unlock()
			m.entries = nil
		},
		Len: func(m *lockedMap) int {
			m.mu.Lock()
			defer m.mu.Unlock()
			return len(m.entries)
		},
	}
}
