package subjects

import "github.com/gombat/gombat/mbt"

const (
	staleTail        fault = iota // removing the last of several nodes leaves the tail on it
	reverseNeedsNode              // reversing an empty list panics
)

// A linkedList is singly linked, with a pointer to its tail.
type linkedList struct {
	fixes
	head, tail *link
	size       int
}

type link struct {
	value int
	next  *link
}

func (l *linkedList) pushFront(v int) {
	l.head = &link{v, l.head}
	if l.head.next == nil {
		l.tail = l.head
	}
	l.size++
}

func (l *linkedList) pushBack(v int) {
	if l.head == nil {
		l.pushFront(v)
		return
	}
	l.tail.next = &link{value: v}
	l.tail = l.tail.next
	l.size++
}

// remove unlinks the first node that holds v.
func (l *linkedList) remove(v int) bool {
	var prev *link
	for n := l.head; n != nil; prev, n = n, n.next {
		if n.value != v {
			continue
		}
		if prev == nil {
			l.head = n.next
		} else {
			prev.next = n.next
		}
		if l.mends(staleTail) && n == l.tail {
			l.tail = prev
		}
		l.size--
		return true
	}
	return false
}

func (l *linkedList) reverse() {
	if l.mends(reverseNeedsNode) && l.head == nil {
		return
	}
	l.tail = l.head
	for l.tail.next != nil {
		n := l.tail.next
		l.tail.next, n.next, l.head = n.next, l.head, n
	}
}

func (l *linkedList) values() []int {
	var values []int
	for n := l.head; n != nil; n = n.next {
		values = append(values, n.value)
	}
	return values
}

func linkedListModel(fixed fixes, log *transcript) mbt.Runnable {
	m := newModel("linkedlist", log, func(*mbt.T) *linkedList { return &linkedList{fixes: fixed} })
	observe(m, "size", func(l *linkedList) int { return l.size })
	observe(m, "values", (*linkedList).values)
	notEmpty := func(l *linkedList) bool { return l.head != nil }
	m.Transition("pushFront").Do(func(l *linkedList, t *mbt.T) { l.pushFront(element(t)) })
	m.Transition("pushBack").Do(func(l *linkedList, t *mbt.T) { l.pushBack(element(t)) })
	m.Transition("remove").Do(func(l *linkedList, t *mbt.T) { record(m, t, l.remove(element(t))) })
	m.Transition("reverse").Do(func(l *linkedList, _ *mbt.T) { l.reverse() })
	m.Transition("first").When("not empty", notEmpty).Do(func(l *linkedList, t *mbt.T) { record(m, t, l.head.value) })
	m.Transition("last").When("not empty", notEmpty).Do(func(l *linkedList, t *mbt.T) { record(m, t, l.tail.value) })
	return m.Model
}
