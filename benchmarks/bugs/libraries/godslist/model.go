// Package godslist checks the lists of github.com/emirpasic/gods against a slice.
package godslist

import (
	"slices"

	"github.com/emirpasic/gods/lists"
	"github.com/emirpasic/gods/lists/doublylinkedlist"
	"github.com/emirpasic/gods/utils"

	"github.com/gombat/gombat/mbt"
)

// maxValues is the most values in one call. The documentation asks for one or more.
const maxValues = 3

// A List is the state of the model.
type List struct {
	sut  lists.List
	ref  slice
	last int // the last value handed out
}

// DoublyLinked returns an empty doubly linked list.
func DoublyLinked() lists.List { return doublylinkedlist.New() }

// Model returns the model of the lists that newList makes.
func Model(newList func() lists.List) *mbt.Model[*List] {
	m := mbt.New[*List]("list")
	m.Setup(func(*mbt.T) *List { return &List{sut: newList()} })
	m.Invariant("same values", func(l *List, t *mbt.T) {
		mbt.Equal(t, "values", l.sut.Values(), l.ref)
	})

	m.Transition("add").Do(func(l *List, t *mbt.T) {
		values := l.fresh(t.Int("count", 1, maxValues))
		l.sut.Add(values...)
		l.ref.insert(len(l.ref), values...)
	})
	m.Transition("insert").Do(func(l *List, t *mbt.T) {
		i, values := l.index(t, "index"), l.fresh(t.Int("count", 1, maxValues))
		l.sut.Insert(i, values...)
		l.ref.insert(i, values...)
	})
	m.Transition("set").Do(func(l *List, t *mbt.T) {
		i, value := l.index(t, "index"), l.fresh(1)[0]
		l.sut.Set(i, value)
		l.ref.set(i, value)
	})
	m.Transition("remove").Do(func(l *List, t *mbt.T) {
		i := l.index(t, "index")
		l.sut.Remove(i)
		l.ref.remove(i)
	})
	m.Transition("swap").Do(func(l *List, t *mbt.T) {
		i, j := l.index(t, "i"), l.index(t, "j")
		l.sut.Swap(i, j)
		l.ref.swap(i, j)
	})
	m.Transition("sort").Do(func(l *List, _ *mbt.T) {
		l.sut.Sort(utils.IntComparator)
		l.ref.sort()
	})
	m.Transition("clear").Do(func(l *List, _ *mbt.T) {
		l.sut.Clear()
		l.ref = nil
	})
	m.Transition("get").Do(func(l *List, t *mbt.T) {
		i := l.index(t, "index")
		mbt.Equal(t, "element", elementOf(l.sut.Get(i)), elementOf(l.ref.get(i)))
	})
	m.Transition("contains").Do(func(l *List, t *mbt.T) {
		value := t.Int("value", 0, l.last)
		mbt.Equal(t, "found", l.sut.Contains(value), slices.Contains(l.ref, any(value)))
	})
	return m
}

// index draws an index, which may be out of range at either end.
func (l *List) index(t *mbt.T, name string) int { return t.Int(name, -1, len(l.ref)+1) }

// fresh returns values that the list has never held, so that a misplaced one shows.
func (l *List) fresh(count int) []any {
	values := make([]any, count)
	for i := range values {
		l.last++
		values[i] = l.last
	}
	return values
}

type element struct {
	Value any
	OK    bool
}

func elementOf(value any, ok bool) element { return element{value, ok} }
