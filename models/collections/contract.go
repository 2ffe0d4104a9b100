package collections

import (
	"slices"

	"github.com/gombat/gombat/mbt"
)

// A List is a sequence of integers, indexed from 0. Given a bad index, a method changes
// nothing and panics with a text that contains "out of range", as a slice does.
type List interface {
	// Insert puts v before element i, or at the end if i is Len().
	Insert(i, v int)
	// Append puts v at the end.
	Append(v int)
	// Remove takes element i out, and returns it.
	Remove(i int) int
	// Get returns element i.
	Get(i int) int
	// Len returns the number of elements.
	Len() int
	// IsEmpty reports whether there is no element.
	IsEmpty() bool
}

// ListModel returns the contract of [List], as a model for one implementation.
//
// newList returns an empty list. elements is the abstraction function: it reads a
// list's fields, without changing them, and returns its elements in order. It may
// return the list's own memory.
func ListModel[L List](newList func() L, elements func(L) []int) *mbt.Model[L] {
	m := mbt.New[L]("list contract")
	seq := mbt.Observe(m, "seq", elements)
	m.Setup(func(t *mbt.T) L {
		l := newList()
		mbt.Equal(t, "new list", elements(l), nil)
		return l
	})
	notEmpty := func(l L) bool { return len(elements(l)) > 0 }
	index := func(t *mbt.T) int { return t.Int("i", 0, len(seq.Now(t))-1) }

	m.Transition("insert").Do(func(l L, t *mbt.T) {
		i, v := t.Int("i", 0, len(seq.Now(t))), t.Int("v", 0, 99)
		l.Insert(i, v)
		seq.Want(t, slices.Insert(seq.Old(t), i, v))
	})
	m.Transition("append").Do(func(l L, t *mbt.T) {
		v := t.Int("v", 0, 99)
		l.Append(v)
		seq.Want(t, append(seq.Old(t), v))
	})
	m.Transition("remove").When("not empty", notEmpty).Do(func(l L, t *mbt.T) {
		i, old := index(t), seq.Old(t)
		mbt.Equal(t, "removed", l.Remove(i), old[i])
		seq.Want(t, slices.Delete(old, i, i+1))
	})
	m.Transition("get").When("not empty", notEmpty).Assigns().Do(func(l L, t *mbt.T) {
		i := index(t)
		mbt.Equal(t, "element", l.Get(i), seq.Old(t)[i])
	})
	m.Transition("len").Assigns().Do(func(l L, t *mbt.T) {
		mbt.Equal(t, "len", l.Len(), len(seq.Old(t)))
	})
	m.Transition("is empty").Assigns().Do(func(l L, t *mbt.T) {
		mbt.Equal(t, "empty", l.IsEmpty(), len(seq.Old(t)) == 0)
	})

	refused := func(name string) *mbt.Transition[L] {
		return m.Transition(name).Weight(0.2).Assigns().ExpectPanic("out of range")
	}
	refused("insert outside").Do(func(l L, t *mbt.T) { l.Insert(drawInvalidIndex(t, len(seq.Now(t))+1), 0) })
	refused("remove outside").Do(func(l L, t *mbt.T) { l.Remove(drawInvalidIndex(t, len(seq.Now(t)))) })
	refused("get outside").Do(func(l L, t *mbt.T) { l.Get(drawInvalidIndex(t, len(seq.Now(t)))) })
	return m
}

// drawInvalidIndex draws an index just outside the n valid ones.
func drawInvalidIndex(t *mbt.T, n int) int { return mbt.Pick(t, "i", []int{n, -1}) }
