package main

import (
	"slices"

	"github.com/gombat/gombat/mbt"
)

// A node has at most this many keys. A third level then takes 78 keys in the best order, and about 110 in a random one.
const mostKeys = 11

type node struct {
	keys     []int
	children []*node
}

func (n *node) has(key int) bool {
	i, found := slices.BinarySearch(n.keys, key)
	return found || n.children != nil && n.children[i].has(key)
}

func (n *node) count() (nodes int) {
	for _, child := range n.children {
		nodes += child.count()
	}
	return nodes + 1
}

// insert adds a key below a node, and splits the children that this makes too large.
func (n *node) insert(key int) {
	i, found := slices.BinarySearch(n.keys, key)
	switch {
	case found:
	case n.children == nil:
		n.keys = slices.Insert(n.keys, i, key)
	default:
		n.children[i].insert(key)
		n.splitIfFull(i)
	}
}

// splitIfFull has the bug: it loses a key when the child is no leaf, which takes a third level.
func (n *node) splitIfFull(i int) {
	left := n.children[i]
	if len(left.keys) <= mostKeys {
		return
	}
	const half = (mostKeys + 1) / 2
	right := &node{keys: slices.Clone(left.keys[half+1:])}
	if left.children != nil {
		right.keys, right.children, left.children = right.keys[1:], slices.Clone(left.children[half+2:]), left.children[:half+1]
	}
	n.keys, n.children = slices.Insert(n.keys, i, left.keys[half]), slices.Insert(n.children, i+1, right)
	left.keys = left.keys[:half]
}

type treeTest struct {
	root *node
	keys map[int]bool
}

// btree has four operations, of which one makes the tree grow and one empties it. The number of nodes
// is the depth, and either a Target or a variable.
func btree(asTarget bool) func(*gauge) mbt.Runnable {
	return func(g *gauge) mbt.Runnable { return treeModel(g, asTarget) }
}

func treeModel(g *gauge, asTarget bool) mbt.Runnable {
	const keys = 1000
	m := mbt.New[*treeTest]("B-tree")
	m.Setup(func(t *mbt.T) *treeTest {
		g.beginTest(t)
		return &treeTest{&node{}, map[int]bool{}}
	})
	if !asTarget {
		mbt.Observe(m, "nodes", func(s *treeTest) int { return s.root.count() })
	}
	m.Transition("insert").Do(func(s *treeTest, t *mbt.T) {
		key := t.Int("key", 0, keys)
		above := &node{children: []*node{s.root}}
		above.insert(key)
		if len(above.keys) > 0 {
			s.root = above
		}
		s.keys[key] = true
		g.reach(s.root.count())
		if asTarget {
			t.Target("nodes", float64(s.root.count()))
		}
	})
	m.Transition("has").Do(func(s *treeTest, t *mbt.T) {
		key := t.Int("key", 0, keys)
		mbt.Equal(t, "found", s.root.has(key), s.keys[key])
	})
	m.Transition("is empty").Do(func(s *treeTest, t *mbt.T) { mbt.Equal(t, "empty", len(s.root.keys) == 0, len(s.keys) == 0) })
	m.Transition("clear").Do(func(s *treeTest, _ *mbt.T) { *s = treeTest{&node{}, map[int]bool{}} })
	m.AtEnd("has every key", func(s *treeTest, t *mbt.T) {
		missing := 0
		for key := range s.keys {
			if !s.root.has(key) {
				missing++
			}
		}
		mbt.Equal(t, "missing", missing, 0)
	})
	return m
}
