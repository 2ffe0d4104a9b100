// Package lrucache checks the cache of github.com/hashicorp/golang-lru, with its
// eviction callback, against a list of entries.
package lrucache

import (
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/gombat/gombat/mbt"
)

const maxSize = 4

// There are more keys than fit.
var keys = []string{"a", "b", "c", "d", "e", "f"}

// A Cache is the state of the model.
type Cache struct {
	sut  *lru.Cache[string, int]
	ref  reference
	told []entry // what the callback was told since the last check
	last int     // the last value handed out
}

// Model returns the model of a cache.
func Model() *mbt.Model[*Cache] {
	key := func(t *mbt.T) string { return mbt.Pick(t, "key", keys) }

	m := mbt.New[*Cache]("lru")
	m.Setup(func(t *mbt.T) *Cache { return newCache(t.Int("size", 1, maxSize)) })
	m.Invariant("the callback is told what was evicted", func(c *Cache, t *mbt.T) {
		mbt.Equal(t, "callback", drain(&c.told), drain(&c.ref.evicted))
	})
	m.Invariant("keys go from oldest to newest", func(c *Cache, t *mbt.T) {
		mbt.Equal(t, "keys", c.sut.Keys(), c.ref.keys())
	})

	m.Transition("add").Do(func(c *Cache, t *mbt.T) {
		k, v := key(t), c.fresh()
		mbt.Record(t, "value", v)
		mbt.Equal(t, "evicted", c.sut.Add(k, v), c.ref.add(k, v))
	})
	m.Transition("add if absent").Do(func(c *Cache, t *mbt.T) {
		k, v := key(t), c.fresh()
		mbt.Record(t, "value", v)
		mbt.Equal(t, "result", both(c.sut.ContainsOrAdd(k, v)), both(c.ref.containsOrAdd(k, v)))
	})
	m.Transition("get").Do(func(c *Cache, t *mbt.T) {
		k := key(t)
		mbt.Equal(t, "result", both(c.sut.Get(k)), both(c.ref.get(k)))
	})
	m.Transition("peek").Do(func(c *Cache, t *mbt.T) {
		k := key(t)
		mbt.Equal(t, "result", both(c.sut.Peek(k)), both(c.ref.peek(k)))
	})
	m.Transition("remove").Do(func(c *Cache, t *mbt.T) {
		k := key(t)
		mbt.Equal(t, "present", c.sut.Remove(k), c.ref.remove(k))
	})
	m.Transition("remove oldest").When("not empty", (*Cache).notEmpty).Do(func(c *Cache, t *mbt.T) {
		k, v, _ := c.sut.RemoveOldest()
		mbt.Equal(t, "removed", entry{k, v}, c.ref.evict(0))
	})
	m.Transition("resize").Do(func(c *Cache, t *mbt.T) {
		size := t.Int("size", 1, maxSize)
		mbt.Equal(t, "evicted", c.sut.Resize(size), c.ref.resize(size))
	})
	m.Transition("purge").Do(func(c *Cache, _ *mbt.T) {
		c.sut.Purge()
		c.ref.trim(0)
	})
	return m
}

func newCache(size int) *Cache {
	c := &Cache{ref: reference{size: size}}
	sut, err := lru.NewWithEvict(size, func(k string, v int) { c.told = append(c.told, entry{k, v}) })
	if err != nil {
		panic(err) // only a size below 1 is refused
	}
	c.sut = sut
	return c
}

func (c *Cache) notEmpty() bool { return len(c.ref.entries) > 0 }

// fresh returns a value that the cache has never held, so that a stale one shows.
func (c *Cache) fresh() int {
	c.last++
	return c.last
}

func both(a any, b bool) [2]any { return [2]any{a, b} }
