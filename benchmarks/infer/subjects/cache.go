package subjects

import (
	"slices"

	"github.com/gombat/gombat/mbt"
)

const (
	updateEvicts   fault = iota // a full cache makes room even for a key that it has
	updateStaysOld              // a new value for a key does not count as a use
)

// A cache evicts the key that was least recently used.
type cache struct {
	fixes
	capacity int
	entries  map[int]int
	order    []int // the keys, the most recently used last
}

func (c *cache) put(key, v int) {
	_, known := c.entries[key]
	needsRoom := !known || !c.mends(updateEvicts)
	if needsRoom && len(c.entries) == c.capacity {
		c.remove(c.order[0])
	}
	_, known = c.entries[key]
	if !known || c.mends(updateStaysOld) {
		c.touch(key)
	}
	c.entries[key] = v
}

func (c *cache) get(key int) (int, bool) {
	v, ok := c.entries[key]
	if ok {
		c.touch(key)
	}
	return v, ok
}

func (c *cache) remove(key int) bool {
	_, ok := c.entries[key]
	delete(c.entries, key)
	c.unlist(key)
	return ok
}

func (c *cache) touch(key int) {
	c.unlist(key)
	c.order = append(c.order, key)
}

func (c *cache) unlist(key int) {
	if i := slices.Index(c.order, key); i >= 0 {
		c.order = slices.Delete(c.order, i, i+1)
	}
}

func cacheModel(fixed fixes, log *transcript) mbt.Runnable {
	m := newModel("cache", log, func(t *mbt.T) *cache {
		return &cache{fixes: fixed, capacity: t.Int("cap", 1, 8), entries: map[int]int{}}
	})
	observe(m, "size", func(c *cache) int { return len(c.entries) })
	observe(m, "capacity", func(c *cache) int { return c.capacity })
	observe(m, "order", func(c *cache) []int { return c.order })
	observe(m, "entries", func(c *cache) map[int]int { return c.entries })
	key := func(t *mbt.T) int { return t.Int("key", 0, 15) }
	m.Transition("put").Do(func(c *cache, t *mbt.T) { c.put(key(t), element(t)) })
	m.Transition("get").Do(func(c *cache, t *mbt.T) { m.lookup(t)(c.get(key(t))) })
	m.Transition("remove").Do(func(c *cache, t *mbt.T) { record(m, t, c.remove(key(t))) })
	return m.Model
}
