package subjects

import "github.com/gombat/gombat/mbt"

const (
	duplicateCounted   fault = iota // inserting a key again adds to the size
	successorChildLost              // deleting a node with two children drops its successor's subtree
)

// A tree is a set of keys in an unbalanced binary search tree.
type tree struct {
	fixes
	root *node
	size int
}

type node struct {
	key         int
	left, right *node
}

// place returns the pointer that leads, or would lead, to the key.
func (tr *tree) place(key int) **node {
	p := &tr.root
	for *p != nil && (*p).key != key {
		if key < (*p).key {
			p = &(*p).left
		} else {
			p = &(*p).right
		}
	}
	return p
}

func leftmost(p **node) **node {
	for (*p).left != nil {
		p = &(*p).left
	}
	return p
}

func (tr *tree) insert(key int) {
	p := tr.place(key)
	if tr.mends(duplicateCounted) && *p != nil {
		return
	}
	if *p == nil {
		*p = &node{key: key}
	}
	tr.size++
}

func (tr *tree) delete(key int) bool {
	p := tr.place(key)
	switch n := *p; {
	case n == nil:
		return false
	case n.left == nil:
		*p = n.right
	case n.right == nil:
		*p = n.left
	default:
		successor := leftmost(&n.right)
		var rest *node
		if tr.mends(successorChildLost) {
			rest = (*successor).right
		}
		n.key, *successor = (*successor).key, rest
	}
	tr.size--
	return true
}

func (tr *tree) contains(key int) bool { return *tr.place(key) != nil }
func (tr *tree) min() int              { return (*leftmost(&tr.root)).key }

func (n *node) inOrder(keys []int) []int {
	if n == nil {
		return keys
	}
	return n.right.inOrder(append(n.left.inOrder(keys), n.key))
}

func (n *node) height() int {
	if n == nil {
		return 0
	}
	return 1 + max(n.left.height(), n.right.height())
}

func treeModel(fixed fixes, log *transcript) mbt.Runnable {
	m := newModel("tree", log, func(*mbt.T) *tree { return &tree{fixes: fixed} })
	observe(m, "size", func(tr *tree) int { return tr.size })
	observe(m, "height", func(tr *tree) int { return tr.root.height() })
	observe(m, "keys", func(tr *tree) []int { return tr.root.inOrder(nil) })
	notEmpty := func(tr *tree) bool { return tr.root != nil }
	m.Transition("insert").Do(func(tr *tree, t *mbt.T) { tr.insert(element(t)) })
	m.Transition("delete").Do(func(tr *tree, t *mbt.T) { record(m, t, tr.delete(element(t))) })
	m.Transition("contains").Do(func(tr *tree, t *mbt.T) { record(m, t, tr.contains(element(t))) })
	m.Transition("min").When("not empty", notEmpty).Do(func(tr *tree, t *mbt.T) { record(m, t, tr.min()) })
	return m.Model
}
