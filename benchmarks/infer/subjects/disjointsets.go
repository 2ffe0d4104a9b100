package subjects

import "github.com/gombat/gombat/mbt"

const (
	joinedTwice fault = iota // union checks for one element, but not for one set
	staleSize                // sizeOf reads the element's own count, which only a root keeps up
)

// disjointSets is a union-find forest over 0 to n-1, with union by size.
type disjointSets struct {
	fixes
	parent, size []int
	count        int
}

func newDisjointSets(fixed fixes, n int) *disjointSets {
	d := &disjointSets{fixes: fixed, count: n}
	for i := range n {
		d.parent, d.size = append(d.parent, i), append(d.size, 1)
	}
	return d
}

func (d *disjointSets) find(x int) int {
	for d.parent[x] != x {
		x = d.parent[x]
	}
	return x
}

func (d *disjointSets) union(x, y int) {
	a, b := d.find(x), d.find(y)
	if x == y || d.mends(joinedTwice) && a == b {
		return
	}
	if d.size[a] < d.size[b] {
		a, b = b, a
	}
	d.parent[b] = a
	d.size[a] += d.size[b]
	d.count--
}

func (d *disjointSets) connected(x, y int) bool { return d.find(x) == d.find(y) }

func (d *disjointSets) sizeOf(x int) int {
	if d.mends(staleSize) {
		x = d.find(x)
	}
	return d.size[x]
}

func disjointSetsModel(fixed fixes, log *transcript) mbt.Runnable {
	m := newModel("disjointsets", log, func(t *mbt.T) *disjointSets { return newDisjointSets(fixed, t.Int("n", 1, 12)) })
	observe(m, "count", func(d *disjointSets) int { return d.count })
	observe(m, "parent", func(d *disjointSets) []int { return d.parent })
	member := func(d *disjointSets, t *mbt.T, name string) int { return t.Int(name, 0, len(d.parent)-1) }
	m.Transition("union").Do(func(d *disjointSets, t *mbt.T) { d.union(member(d, t, "x"), member(d, t, "y")) })
	m.Transition("find").Do(func(d *disjointSets, t *mbt.T) { record(m, t, d.find(member(d, t, "x"))) })
	m.Transition("connected").Do(func(d *disjointSets, t *mbt.T) { record(m, t, d.connected(member(d, t, "x"), member(d, t, "y"))) })
	m.Transition("sizeOf").Do(func(d *disjointSets, t *mbt.T) { record(m, t, d.sizeOf(member(d, t, "x"))) })
	return m.Model
}
