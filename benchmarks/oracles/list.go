package main

// initialCapacity is small, so that a test of a few calls can make the list grow.
const initialCapacity = 2

// A list is the paper's SimpleList: an array and the index of the last element.
// It carries every fault, and at most one is switched on.
type list struct {
	elems []int
	last  int
	fault fault
	calls *callLog
}

func newList(f fault, calls *callLog) *list {
	calls.add("new", 0, 0)
	return &list{elems: make([]int, initialCapacity), last: -1, fault: f, calls: calls}
}

func (l *list) insert(i, v int) {
	l.calls.add("insert", i, v)
	if l.last+1 == len(l.elems) && l.fault != insertNeverGrows {
		l.double()
	}
	for j := l.last; j > i || j == i && l.fault != insertShiftsTooFew; j-- {
		l.elems[j+1] = l.elems[j]
	}
	l.elems[i] = v
	l.last++
}

func (l *list) append(v int) {
	l.calls.add("append", 0, v)
	if l.last+mutate(l, appendGrowsEarly, 1, 2) >= len(l.elems) {
		l.double()
	}
	l.last++
	l.elems[l.last] = mutate(l, appendStoresIndex, v, l.last)
}

func (l *list) remove(i int) int {
	l.calls.add("remove", i, 0)
	v := l.elems[i]
	for j := i; j < l.last; j++ {
		l.elems[j] = l.elems[mutate(l, removeCopiesOneElement, j, i)+1]
	}
	if l.fault != removeKeepsLast {
		l.last--
	}
	return v
}

func (l *list) get(i int) int {
	l.calls.add("get", i, 0)
	return l.elems[mutate(l, getReadsLast, i, l.last)]
}

func (l *list) size() int {
	l.calls.add("size", 0, 0)
	return mutate(l, sizeSubtracts, l.last+1, l.last-1)
}

func (l *list) isEmpty() bool {
	l.calls.add("isEmpty", 0, 0)
	return l.last == mutate(l, emptyAtOne, -1, 0)
}

func (l *list) double() {
	larger := make([]int, 2*len(l.elems))
	for j := mutate(l, doubleSkipsFirst, 0, 1); j <= l.last; j++ {
		larger[j] = l.elems[j]
	}
	l.elems = larger
}

// mutate returns the mutated value if the list has the fault, and otherwise the original.
func mutate(l *list, f fault, original, mutated int) int {
	if l.fault == f {
		return mutated
	}
	return original
}

// A callLog shows that two oracles were given the same suite. A nil one logs nothing.
type callLog []call

type call struct {
	method string
	i, v   int
}

func (c *callLog) add(method string, i, v int) {
	if c != nil {
		*c = append(*c, call{method, i, v})
	}
}
