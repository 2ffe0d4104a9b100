package lrucache

import (
	"cmp"

	"github.com/gombat/gombat/benchmarks/bugs/trial"
)

// Peers returns [Model] for rapid and gopter.
func Peers() trial.Machine {
	positions := trial.Positions(keys)
	key := []trial.Arg[*Cache]{{Name: "key", Among: func(*Cache) []int { return positions }}}
	size := []trial.Arg[*Cache]{{Name: "size", Lo: 1, Hi: maxSize}}
	return &trial.Spec[*Cache]{
		Name:      "lru",
		SetupArgs: size,
		Setup:     func(v trial.Values) *Cache { return newCache(v[0]) },
		Invariant: func(c *Cache) error {
			return cmp.Or(
				trial.ExpectAll("evictions", drain(&c.told), drain(&c.ref.evicted)),
				trial.ExpectAll("keys", c.sut.Keys(), c.ref.keys()))
		},
		Actions: []trial.Action[*Cache]{
			{Name: "add", Args: key, Do: func(c *Cache, v trial.Values) error {
				k, value := keys[v[0]], c.fresh()
				return trial.Expect("evicted", c.sut.Add(k, value), c.ref.add(k, value))
			}},
			{Name: "add if absent", Args: key, Do: func(c *Cache, v trial.Values) error {
				k, value := keys[v[0]], c.fresh()
				return trial.Expect("result", both(c.sut.ContainsOrAdd(k, value)), both(c.ref.containsOrAdd(k, value)))
			}},
			{Name: "get", Args: key, Do: func(c *Cache, v trial.Values) error {
				return trial.Expect("result", both(c.sut.Get(keys[v[0]])), both(c.ref.get(keys[v[0]])))
			}},
			{Name: "peek", Args: key, Do: func(c *Cache, v trial.Values) error {
				return trial.Expect("result", both(c.sut.Peek(keys[v[0]])), both(c.ref.peek(keys[v[0]])))
			}},
			{Name: "remove", Args: key, Do: func(c *Cache, v trial.Values) error {
				return trial.Expect("present", c.sut.Remove(keys[v[0]]), c.ref.remove(keys[v[0]]))
			}},
			{Name: "remove oldest", When: (*Cache).notEmpty, Do: func(c *Cache, _ trial.Values) error {
				k, v, _ := c.sut.RemoveOldest()
				return trial.Expect("removed", entry{k, v}, c.ref.evict(0))
			}},
			{Name: "resize", Args: size, Do: func(c *Cache, v trial.Values) error {
				return trial.Expect("evicted", c.sut.Resize(v[0]), c.ref.resize(v[0]))
			}},
			{Name: "purge", Do: func(c *Cache, _ trial.Values) error {
				c.sut.Purge()
				c.ref.trim(0)
				return nil
			}},
		},
	}
}
