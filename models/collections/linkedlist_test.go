package collections

// A linkedList is a List of singly linked nodes.
type linkedList struct {
	head node // holds no value
	tail *node
	n    int
}

type node struct {
	value int
	next  *node
}

func newLinkedList() *linkedList {
	l := &linkedList{}
	l.tail = &l.head
	return l
}

// elements is the abstraction function.
func (l *linkedList) elements() []int {
	var values []int
	for n := l.head.next; n != nil; n = n.next {
		values = append(values, n.value)
	}
	return values
}

func (l *linkedList) Insert(i, v int) {
	checkIndex(i, l.n+1)
	l.linkAfter(l.before(i), v)
}

func (l *linkedList) Remove(i int) int {
	checkIndex(i, l.n)
	prev := l.before(i)
	removed := prev.next
	prev.next = removed.next
	if removed == l.tail {
		l.tail = prev
	}
	l.n--
	return removed.value
}

func (l *linkedList) Get(i int) int {
	checkIndex(i, l.n)
	return l.before(i).next.value
}

func (l *linkedList) Append(v int)  { l.linkAfter(l.tail, v) }
func (l *linkedList) Len() int      { return l.n }
func (l *linkedList) IsEmpty() bool { return l.head.next == nil }

func (l *linkedList) before(i int) *node {
	n := &l.head
	for range i {
		n = n.next
	}
	return n
}

func (l *linkedList) linkAfter(prev *node, v int) {
	prev.next = &node{v, prev.next}
	if prev == l.tail {
		l.tail = prev.next
	}
	l.n++
}
