package collections

import (
	"testing"

	"github.com/gombat/gombat/mbt"
)

func TestArrayList(t *testing.T) {
	mbt.Run(t, ListModel(newArrayList, (*arrayList).elements), mbt.FailOnWarnings())
}

func TestLinkedList(t *testing.T) {
	mbt.Run(t, ListModel(newLinkedList, (*linkedList).elements), mbt.FailOnWarnings())
}

func TestListContractFaults(t *testing.T) {
	notEmpty := func() *arrayList { return &arrayList{array: []int{7}, n: 1} }
	checkCaught(t, []fault{
		{"a new list is not empty", ListModel(notEmpty, (*arrayList).elements), "new list"},
		{"Get reads spare room", ListModel(func() readsSpare { return readsSpare{newArrayList()} }, readsSpare.elements), "get outside"},
		{"Get moves to the front", ListModel(func() reorders { return reorders{newArrayList()} }, reorders.elements), `get changed variable "seq"`},
		{"a refused Insert has an effect", ListModel(func() checksLate { return checksLate{newArrayList()} }, checksLate.elements), `insert outside changed variable "seq"`},
		{"Remove leaves the tail behind", ListModel(func() staleTail { return staleTail{newLinkedList()} }, staleTail.elements), "seq"},
	})
}

type readsSpare struct{ *arrayList }

func (l readsSpare) Get(i int) int { return l.array[i] }

type reorders struct{ *arrayList }

func (l reorders) Get(i int) int {
	l.Insert(0, l.Remove(i))
	return l.array[0]
}

type checksLate struct{ *arrayList }

func (l checksLate) Insert(i, v int) {
	l.arrayList.Insert(min(max(i, 0), l.n), v)
	checkIndex(i, l.n)
}

type staleTail struct{ *linkedList }

func (l staleTail) Remove(i int) int {
	tail := l.tail
	v := l.linkedList.Remove(i)
	l.tail = tail
	return v
}
