package statekey_test

import (
	"container/list"
	"context"
	"math"
	"reflect"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
	"unsafe"

	"github.com/gombat/gombat/internal/analysis/statekey"
)

func sum(v any) [32]byte {
	var s statekey.Sequence
	s.Add(reflect.ValueOf(v))
	return s.Sum()
}

type node struct {
	n    int
	next *node
}

func ring(values ...int) *node {
	first := &node{n: values[0]}
	last := first
	for _, n := range values[1:] {
		last.next = &node{n: n}
		last = last.next
	}
	last.next = first
	return first
}

func listOf(values ...any) *list.List {
	l := list.New()
	for _, v := range values {
		l.PushBack(v)
	}
	return l
}

func atomicPointer(n int) any {
	p := &atomic.Pointer[node]{}
	p.Store(&node{n: n})
	return p
}

func syncMap(n int) any {
	m := &sync.Map{}
	for i := range 20 {
		m.Store(i, n)
	}
	return m
}

func buffered(n int) any {
	c := make(chan int, 4)
	for range n {
		c <- 0
	}
	return c
}

// twins returns maps whose keys all look alike, and differ only in where else they are.
func twins(second int) any {
	keys, all := make([]*node, 8), map[*node]bool{}
	for i := range keys {
		keys[i] = &node{}
		all[keys[i]] = true
	}
	return []any{all, map[*node]bool{keys[2]: true}, map[*node]bool{keys[second]: true}}
}

// Each maker must give copies of one state, and no two makers the same state.
func TestCopiesAreEqualAndAllElseDiffers(t *testing.T) {
	type pair struct{ a, b any }
	makers := map[string]func() any{
		"ring":             func() any { return ring(1, 2) },
		"another ring":     func() any { return ring(1, 3) },
		"a ring unrolled":  func() any { return ring(1, 2, 1, 2) },
		"list":             func() any { return listOf(1, "a") },
		"list of int64":    func() any { return listOf(int64(1), "a") },
		"one pointer":      func() any { p := new(1); return pair{p, p} },
		"two pointers":     func() any { return pair{new(1), new(1)} },
		"into a struct":    func() any { n := &node{}; return pair{n, &n.n} },
		"beside a struct":  func() any { return pair{&node{}, new(0)} },
		"separate slices":  func() any { return pair{make([]int, 3), make([]int, 2)} },
		"head of a slice":  func() any { s := make([]int, 3); return pair{s, s[:2:2]} },
		"tail of a slice":  func() any { s := make([]int, 3); return pair{s, s[1:]} },
		"room to spare":    func() any { return pair{make([]int, 3), make([]int, 2, 3)} },
		"nil slice":        func() any { return pair{a: []int(nil)} },
		"empty slice":      func() any { return pair{a: []int{}} },
		"texts":            func() any { return []string{"ab", "c"} },
		"other texts":      func() any { return []string{"a", "bc"} },
		"one map":          func() any { m := map[int]int{}; return pair{m, m} },
		"two maps":         func() any { return pair{map[int]int{}, map[int]int{}} },
		"map":              func() any { return map[string]*node{"a": {n: 1}, "b": {n: 2}, "c": {n: 3}} },
		"map, swapped":     func() any { return map[string]*node{"a": {n: 2}, "b": {n: 1}, "c": {n: 3}} },
		"map in itself":    func() any { m := map[any]any{1: 2, "x": 3}; m[2] = m; return m },
		"NaN keys":         func() any { return map[float64]int{math.NaN(): 1, math.NaN(): 2, math.NaN(): 3} },
		"pointer keys":     func() any { return map[*node]int{{n: 1}: 0, {n: 2}: 0, {n: 2}: 1, ring(1, 2): 0} },
		"keys known later": func() any { a, b := &node{}, &node{}; return pair{map[*node]int{a: 1, b: 2}, [][]*node{{a, b}}} },
		"the same, turned": func() any { a, b := &node{}, &node{}; return pair{map[*node]int{a: 1, b: 2}, [][]*node{{b, a}}} },
		"twins together":   func() any { return twins(2) },
		"twins apart":      func() any { return twins(5) },
		"function":         func() any { return pair{a: ring} },
		"another function": func() any { return pair{a: func(...int) *node { return nil }} },
		"channel":          func() any { return buffered(1) },
		"fuller channel":   func() any { return buffered(2) },
		"atomic":           func() any { return atomicPointer(1) },
		"another atomic":   func() any { return atomicPointer(2) },
		"sync.Map":         func() any { return syncMap(1) },
		"another sync.Map": func() any { return syncMap(2) },
		"once":             func() any { return &sync.Once{} },
		"once, done":       func() any { o := &sync.Once{}; o.Do(func() {}); return o },
		"address":          func() any { p := unsafe.Pointer(new(0)); return pair{p, uintptr(p)} },
		"type":             func() any { return reflect.TypeFor[int]() },
		"another type":     func() any { return reflect.TypeFor[uint]() },
		"no time":          func() any { return time.Time{} },
		"the clock":        func() any { return pair{time.Now(), time.Now().UTC().Round(0)} },
		"a date":           func() any { return time.Unix(1e9, 0) },
		"another date":     func() any { return time.Unix(1e9, 1) },
	}
	names := map[[32]byte]string{}
	for name, build := range makers {
		first := sum(build())
		for range 20 {
			if sum(build()) != first {
				t.Errorf("%s: a copy is another state", name)
				break
			}
		}
		if other, taken := names[first]; taken {
			t.Errorf("%q and %q are one state", name, other)
		}
		names[first] = name
	}
}

func TestLocksAndHandlesDoNotCount(t *testing.T) {
	type state struct {
		mu   sync.Mutex
		pool sync.Pool
		ctx  context.Context
		t    *testing.T
	}
	a, b := &state{ctx: t.Context(), t: t}, &state{}
	t.Run("other", func(t *testing.T) { b.ctx, b.t = t.Context(), t })
	b.mu.Lock()
	b.pool.Put(new(1))
	if sum(a) != sum(b) {
		t.Error("they are different states")
	}
}

func TestFakeTimeCountsFromThePresent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in := func(d time.Duration) [32]byte {
			s := statekey.Sequence{FakeTime: true}
			s.Add(reflect.ValueOf(time.Now().Add(d)))
			return s.Sum()
		}
		early := in(time.Second)
		time.Sleep(time.Hour)
		if in(time.Second) != early || in(time.Minute) == early {
			t.Error("a deadline does not count by how far away it is")
		}
	})
}

func TestDeepStatesAreCutAtTheLimit(t *testing.T) {
	type box struct{ inner any }
	for _, c := range []struct {
		depth int
		cut   bool
	}{{statekey.MaxSize / 10, false}, {3 * statekey.MaxSize, true}} {
		var pointers *node
		var boxes any
		for range c.depth {
			pointers, boxes = &node{next: pointers}, box{boxes}
		}
		for _, v := range []any{pointers, boxes, make([]byte, 64*c.depth), make([]string, c.depth)} {
			var s statekey.Sequence
			s.Add(reflect.ValueOf(v))
			s.Sum()
			if s.Truncated != c.cut || s.Size > statekey.MaxSize {
				t.Errorf("%T of %d: cut is %v, at %d values", v, c.depth, s.Truncated, s.Size)
			}
		}
	}
}
