// Package observe has the subjects on which the results of Xie and Notkin's observer
// abstractions are reproduced: a binary search tree and a hash map, with models that assert
// nothing. Each has flaws of the kinds that the paper's subjects had.
package observe

// An Item is what a Tree holds.
type Item struct{ Key int }

// A Tree is a set of items, as a binary search tree. Nothing refuses a nil item: an empty
// tree takes one, and whatever is compared with it then panics.
type Tree struct {
	root *node
	size int
}

type node struct {
	item        *Item
	left, right *node
}

// find returns the link to an item's node, or to where that would be.
func (t *Tree) find(item *Item) **node {
	link := &t.root
	for *link != nil && (*link).item.Key != item.Key {
		if item.Key < (*link).item.Key {
			link = &(*link).left
		} else {
			link = &(*link).right
		}
	}
	return link
}

// Contains reports whether the tree has an item with the same key.
func (t *Tree) Contains(item *Item) bool { return *t.find(item) != nil }

// IsEmpty reports whether the tree has no items.
func (t *Tree) IsEmpty() bool { return t.size == 0 }

// Add adds an item, and reports whether its key is new.
func (t *Tree) Add(item *Item) bool {
	link := t.find(item)
	if *link != nil {
		return false
	}
	*link = &node{item: item}
	t.size++
	return true
}

// Remove removes the item with the same key, and reports whether there was one.
func (t *Tree) Remove(item *Item) bool {
	link := t.find(item)
	n := *link
	switch {
	case n == nil:
		return false
	case n.left == nil:
		*link = n.right
	case n.right == nil:
		*link = n.left
	default:
		next := &n.right
		for (*next).left != nil {
			next = &(*next).left
		}
		n.item, *next = (*next).item, (*next).right
	}
	t.size--
	return true
}

// RepOK reports whether the items are in order and none is nil, and the size is their number.
func (t *Tree) RepOK() bool {
	items := t.root.appendItems(nil)
	for i, item := range items {
		if item == nil || i > 0 && items[i-1].Key >= item.Key {
			return false
		}
	}
	return len(items) == t.size
}

func (n *node) appendItems(items []*Item) []*Item {
	if n == nil {
		return items
	}
	return n.right.appendItems(append(n.left.appendItems(items), n.item))
}
