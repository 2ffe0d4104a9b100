package collections

import (
	"container/list"
	"slices"

	"github.com/gombat/gombat/mbt"
)

// elementList is the part of [list.List] that is modelled.
type elementList interface {
	Init() *list.List
	Len() int
	Front() *list.Element
	Back() *list.Element
	PushFront(v any) *list.Element
	PushBack(v any) *list.Element
	InsertBefore(v any, mark *list.Element) *list.Element
	InsertAfter(v any, mark *list.Element) *list.Element
	MoveToFront(e *list.Element)
	MoveToBack(e *list.Element)
	MoveBefore(e, mark *list.Element)
	MoveAfter(e, mark *list.Element)
	Remove(e *list.Element) any
}

// elementListModel checks container/list against a slice while several cursors edit it.
// Actions only keep the slice up to date; invariants compare the two.
func elementListModel(newList func() elementList) *mbt.Model[*listState] {
	cursors := cursorModel()
	m := mbt.New[*listState]("list")
	m.Children(cursors)
	m.Setup(func(*mbt.T) *listState { return &listState{sut: newList()} })
	seq := mbt.Observe(m, "seq", (*listState).values)
	m.Invariant("reads like the slice", func(l *listState, t *mbt.T) { seq.Want(t, l.want) })
	m.Invariant("reads the same backward", (*listState).checkBackward)

	m.Transition("push front").Do((*listState).pushFront)
	m.Transition("push back").Do((*listState).pushBack)
	m.Transition("len").Do((*listState).len)
	// Init does not detach the elements: removing one afterwards makes Len negative.
	m.Transition("init").When("no cursor", (*listState).noCursor).Weight(0.3).Do((*listState).init)
	m.Transition("open cursor").
		When("not empty", (*listState).notEmpty).
		When("few cursors", (*listState).fewCursors).
		Weight(3).
		Do(func(l *listState, t *mbt.T) {
			l.cursors.add(cursors.Launch(t, &cursor{l, l.pick(t, "at")}))
		})
	return m
}

type listState struct {
	sut     elementList
	want    []int
	created int // elements are numbered, so that no two can be confused
	cursors children
}

func (l *listState) notEmpty() bool   { return len(l.want) > 0 }
func (l *listState) noCursor() bool   { return l.cursors.active() == 0 }
func (l *listState) fewCursors() bool { return l.cursors.active() < maxChildren }

func (l *listState) pushFront(*mbt.T) { l.sut.PushFront(l.newValueAt(0)) }
func (l *listState) pushBack(*mbt.T)  { l.sut.PushBack(l.newValueAt(len(l.want))) }

func (l *listState) init(*mbt.T) {
	l.sut.Init()
	l.want = nil
}

func (l *listState) values() []int {
	values := make([]int, 0, len(l.want))
	for e := l.sut.Front(); e != nil; e = e.Next() {
		values = append(values, valueOf(e))
	}
	return values
}

func (l *listState) checkBackward(t *mbt.T) {
	e := l.sut.Back()
	for i, want := range slices.Backward(l.want) {
		if e == nil || valueOf(e) != want {
			t.Fatalf("from the back, element %d of %v is not reached", i, l.want)
		}
		e = e.Prev()
	}
	if e != nil {
		t.Fatalf("from the back, %d comes before %v", valueOf(e), l.want)
	}
}

func (l *listState) len(t *mbt.T) { mbt.Equal(t, "len", l.sut.Len(), len(l.want)) }

// newValueAt returns a new value, and expects it at position i.
func (l *listState) newValueAt(i int) int {
	l.created++
	l.want = slices.Insert(l.want, i, l.created)
	return l.created
}

func (l *listState) pick(t *mbt.T, name string) *list.Element {
	e := l.sut.Front()
	for range t.Int(name, 0, len(l.want)-1) {
		e = e.Next()
	}
	return e
}

func (l *listState) indexOf(e *list.Element) int { return slices.Index(l.want, valueOf(e)) }

func valueOf(e *list.Element) int { return e.Value.(int) }

// cursorModel holds one element, which any cursor may remove. The list must then
// ignore whatever is done with it.
func cursorModel() *mbt.Model[*cursor] {
	m := mbt.New[*cursor]("cursor")
	m.Initial("attached")
	m.Final("closed")

	attached := func(name string) *mbt.Transition[*cursor] {
		return m.Transition(name).From("attached").When("in the list", (*cursor).inList)
	}
	attached("next").Do((*cursor).next).NextIf("off the end", (*cursor).offTheEnd, "closed")
	attached("prev").Do((*cursor).prev).NextIf("off the end", (*cursor).offTheEnd, "closed")
	attached("insert before").Do((*cursor).insertBefore)
	attached("insert after").Do((*cursor).insertAfter)
	attached("move to front").Do((*cursor).moveToFront)
	attached("move to back").Do((*cursor).moveToBack)
	attached("move before").Do((*cursor).moveBefore)
	attached("move after").Do((*cursor).moveAfter)
	attached("remove").To("detached").Weight(2).Do((*cursor).remove)
	m.Transition("removed by another").From("attached").To("detached").When("gone", (*cursor).gone)

	m.Transition("insert in vain").From("detached").Do((*cursor).insertAtRemoved)
	m.Transition("move in vain").From("detached").Do((*cursor).moveRemoved)
	m.Transition("remove again").From("detached").Do((*cursor).removeAgain)
	m.Transition("close").From("detached").To("closed")
	return m
}

type cursor struct {
	*listState
	at *list.Element
}

func (c *cursor) inList() bool    { return c.indexOf(c.at) >= 0 }
func (c *cursor) gone() bool      { return !c.inList() }
func (c *cursor) offTheEnd() bool { return c.at == nil }

// The list's invariants have already followed these links.
func (c *cursor) next(*mbt.T) { c.at = c.at.Next() }
func (c *cursor) prev(*mbt.T) { c.at = c.at.Prev() }

func (c *cursor) insertBefore(*mbt.T) { c.sut.InsertBefore(c.newValueAt(c.indexOf(c.at)), c.at) }
func (c *cursor) insertAfter(*mbt.T)  { c.sut.InsertAfter(c.newValueAt(c.indexOf(c.at)+1), c.at) }

func (c *cursor) moveToFront(*mbt.T) {
	c.sut.MoveToFront(c.at)
	c.expectMoveTo(0)
}

func (c *cursor) moveToBack(*mbt.T) {
	c.sut.MoveToBack(c.at)
	c.expectMoveTo(len(c.want))
}

func (c *cursor) moveBefore(t *mbt.T) {
	mark := c.pick(t, "mark")
	c.sut.MoveBefore(c.at, mark)
	c.expectMoveTo(c.indexOf(mark))
}

func (c *cursor) moveAfter(t *mbt.T) {
	mark := c.pick(t, "mark")
	c.sut.MoveAfter(c.at, mark)
	c.expectMoveTo(c.indexOf(mark) + 1)
}

// expectMoveTo expects the cursor's element in the gap that is now before position i.
func (c *cursor) expectMoveTo(i int) {
	if c.indexOf(c.at) < i {
		i--
	}
	c.want = slices.Insert(without(c.want, valueOf(c.at)), i, valueOf(c.at))
}

func (c *cursor) remove(t *mbt.T) {
	v := valueOf(c.at)
	mbt.Equal(t, "removed", c.sut.Remove(c.at).(int), v)
	c.want = without(c.want, v)
}

func (c *cursor) insertAtRemoved(t *mbt.T) {
	mbt.Equal(t, "inserted before", c.sut.InsertBefore(0, c.at) != nil, false)
	mbt.Equal(t, "inserted after", c.sut.InsertAfter(0, c.at) != nil, false)
}

func (c *cursor) moveRemoved(*mbt.T) {
	c.sut.MoveToFront(c.at)
	c.sut.MoveToBack(c.at)
}

func (c *cursor) removeAgain(t *mbt.T) {
	mbt.Equal(t, "removed", c.sut.Remove(c.at).(int), valueOf(c.at))
}
