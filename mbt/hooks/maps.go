package hooks

import (
	"cmp"
	"iter"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"

	"github.com/gombat/gombat/internal/engine/probe"
	"github.com/gombat/gombat/internal/engine/schedule"
)

// A MapRange is a range loop over a map.
type MapRange[K comparable, V any] struct {
	m map[K]V
	// A controlled loop has the entries that it began with, of which it has done some. Any other has an iterator.
	entries []entry[K, V]
	done    int
	g       *schedule.Goroutine
	site    Site
	native  *reflect.MapIter
}

type entry[K comparable, V any] struct {
	key   K
	value V
}

// RangeMap begins a loop, and returns the zero values of its variables.
func RangeMap[M ~map[K]V, K comparable, V any](m M, s Site) (loop *MapRange[K, V], key K, value V) {
	loop = &MapRange[K, V]{m: m}
	if g := schedule.Current(); g != nil {
		for k, v := range m {
			loop.entries = append(loop.entries, entry[K, V]{k, v})
		}
		loop.g, loop.site = g, s
		order(g, loop.entries, s)
	} else if len(m) > 0 {
		loop.native = reflect.ValueOf(m).MapRange()
	}
	return loop, key, value
}

// Next sets the variables, unless the loop is over. Either may be nil.
func (r *MapRange[K, V]) Next(key *K, value *V) bool {
	if r.native != nil {
		more := r.native.Next()
		if more && key != nil {
			reflect.ValueOf(key).Elem().SetIterKey(r.native)
		}
		if more && value != nil {
			reflect.ValueOf(value).Elem().SetIterValue(r.native)
		}
		return more
	}
	for r.done < len(r.entries) || r.takeNewEntries() {
		e := r.entries[r.done]
		r.done++
		v, present := r.m[e.key]
		if isNaN := e.key != e.key; isNaN { // such a key cannot be looked up
			v, present = e.value, len(r.m) > 0
		}
		if present && key != nil {
			*key = e.key
		}
		if present && value != nil {
			*value = v
		}
		if present {
			return true
		}
	}
	return false
}

// Mute begins an iteration. Unless a scheduler has chosen the order, the search must not see what it does.
func (r *MapRange[K, V]) Mute(m probe.Muting) {
	if r.native != nil {
		m.Begin()
	}
}

// takeNewEntries may let the loop go on, once, with the entries that have been added during it.
func (r *MapRange[K, V]) takeNewEntries() bool {
	g := r.g
	r.g = nil
	if g == nil || len(r.m) <= len(r.entries) || g.Choose(2, r.site.engine()) == 0 {
		return false
	}
	added := maps.Clone(r.m)
	for _, e := range r.entries {
		delete(added, e.key)
	}
	for k, v := range added {
		r.entries = append(r.entries, entry[K, V]{k, v})
	}
	order(g, r.entries[r.done:], r.site)
	return true
}

// MapAll is maps.All.
func MapAll[M ~map[K]V, K comparable, V any](m M, s Site) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		loop, k, v := RangeMap(m, s)
		if loop.native != nil {
			defer probe.Mute().End()
		}
		for loop.Next(&k, &v) && yield(k, v) {
		}
	}
}

// MapKeys is maps.Keys.
func MapKeys[M ~map[K]V, K comparable, V any](m M, s Site) iter.Seq[K] {
	return func(yield func(K) bool) { MapAll(m, s)(func(k K, _ V) bool { return yield(k) }) }
}

// MapValues is maps.Values.
func MapValues[M ~map[K]V, K comparable, V any](m M, s Site) iter.Seq[V] {
	return func(yield func(V) bool) { MapAll(m, s)(func(_ K, v V) bool { return yield(v) }) }
}

// A SyncMapAt has the Range of a sync.Map.
type SyncMapAt struct {
	m    *sync.Map
	site Site
}

// SyncMap wraps a sync.Map.
func SyncMap(m *sync.Map, s Site) SyncMapAt { return SyncMapAt{m, s} }

// Range calls that method.
func (m SyncMapAt) Range(f func(key, value any) bool) {
	g := schedule.Current()
	if g == nil {
		defer probe.Mute().End()
		m.m.Range(f)
		return
	}
	g.Point(m.site.engine())
	var entries []entry[any, any]
	for k, v := range m.m.Range {
		entries = append(entries, entry[any, any]{k, v})
	}
	order(g, entries, m.site)
	for _, e := range entries {
		m.site.Yield()
		if v, present := m.m.Load(e.key); present && !f(e.key, v) {
			return
		}
	}
}

// order sorts entries by their keys. The scheduler may then shuffle them.
func order[K comparable, V any](g *schedule.Goroutine, entries []entry[K, V], s Site) {
	n := len(entries)
	if n < 2 {
		return
	}
	slices.SortFunc(entries, func(a, b entry[K, V]) int { return compare(g, reflect.ValueOf(a.key), reflect.ValueOf(b.key)) })
	const seeds = 1 << 16
	if seed := g.Choose(seeds, s.engine()); seed > 0 {
		rand.New(rand.NewPCG(uint64(seed), 0)).Shuffle(n, func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
	}
}

// Key notes the pointers in a key that is stored, so that they can be sorted by when that was.
func Key[K any](key K) K {
	if g := schedule.Current(); g != nil {
		v := reflect.ValueOf(key)
		compare(g, v, v)
	}
	return key
}

// compare orders any two keys, in the same way in every run.
func compare(g *schedule.Goroutine, a, b reflect.Value) int {
	switch {
	case !a.IsValid() || !b.IsValid():
		return cmp.Compare(a.Kind(), b.Kind())
	case a.Type() != b.Type():
		return cmp.Compare(a.Type().String(), b.Type().String())
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	case a.CanComplex():
		return cmp.Or(cmp.Compare(real(a.Complex()), real(b.Complex())), cmp.Compare(imag(a.Complex()), imag(b.Complex())))
	}
	order := 0
	switch a.Kind() {
	case reflect.String:
		return cmp.Compare(a.String(), b.String())
	case reflect.Bool:
		return cmp.Compare(bit(a.Bool()), bit(b.Bool()))
	case reflect.Pointer, reflect.Chan, reflect.UnsafePointer:
		return g.Rank(a.UnsafePointer()) - g.Rank(b.UnsafePointer())
	case reflect.Interface:
		return compare(g, a.Elem(), b.Elem())
	case reflect.Struct:
		for i := 0; i < a.NumField() && order == 0; i++ {
			order = compare(g, a.Field(i), b.Field(i))
		}
	case reflect.Array:
		for i := 0; i < a.Len() && order == 0; i++ {
			order = compare(g, a.Index(i), b.Index(i))
		}
	}
	return order
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
