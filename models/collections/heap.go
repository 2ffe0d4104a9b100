package collections

import (
	"container/heap"
	"slices"

	"github.com/gombat/gombat/mbt"
)

// heapFuncs holds the functions of container/heap, so that a test can replace one.
type heapFuncs struct {
	Init   func(heap.Interface)
	Push   func(heap.Interface, any)
	Pop    func(heap.Interface) any
	Remove func(heap.Interface, int) any
	Fix    func(heap.Interface, int)
}

func stdHeap() heapFuncs { return heapFuncs{heap.Init, heap.Push, heap.Pop, heap.Remove, heap.Fix} }

// heapModel treats a heap as a multiset of numbers. The slice may be appended to
// directly, but Init must then be called before any other heap function.
func heapModel(sut heapFuncs) *mbt.Model[*heapState] {
	m := mbt.New[*heapState]("heap")
	bag := mbt.Observe(m, "bag", func(h *heapState) []int { return sorted(h.items) })
	m.Setup(func(*mbt.T) *heapState { return &heapState{sut: sut, bag: bag} })
	m.Initial("ordered")
	m.Invariant("no child is below its parent", (*heapState).checkOrder)

	m.Transition("push").From("ordered").Weight(3).Do((*heapState).push)
	m.Transition("pop").From("ordered").When("not empty", (*heapState).notEmpty).Do((*heapState).pop)
	m.Transition("remove").From("ordered").When("not empty", (*heapState).notEmpty).Do((*heapState).remove)
	m.Transition("fix").From("ordered").When("not empty", (*heapState).notEmpty).Do((*heapState).fix)
	m.Transition("append").From("ordered", "unordered").To("unordered").Weight(0.5).Do((*heapState).appendUnordered)
	m.Transition("init").From("ordered", "unordered").To("ordered").Assigns().Do((*heapState).init)
	return m
}

type heapState struct {
	sut   heapFuncs
	items intHeap
	bag   *mbt.Var[[]int] // the items, sorted
}

func (h *heapState) notEmpty() bool { return len(h.items) > 0 }

func (h *heapState) push(t *mbt.T) {
	v := t.Int("v", 0, 99)
	h.sut.Push(&h.items, v)
	h.bag.Want(t, sorted(append(h.bag.Old(t), v)))
}

func (h *heapState) pop(t *mbt.T) {
	old := h.bag.Old(t)
	mbt.Equal(t, "minimum", h.sut.Pop(&h.items).(int), old[0])
	h.bag.Want(t, old[1:])
}

func (h *heapState) remove(t *mbt.T) {
	i := t.Int("i", 0, len(h.items)-1)
	v := h.items[i]
	mbt.Equal(t, "removed", h.sut.Remove(&h.items, i).(int), v)
	h.bag.Want(t, without(h.bag.Old(t), v))
}

func (h *heapState) fix(t *mbt.T) {
	i := t.Int("i", 0, len(h.items)-1)
	h.items[i] = t.Int("v", 0, 99)
	want := sorted(h.items)
	h.sut.Fix(&h.items, i)
	h.bag.Want(t, want)
}

func (h *heapState) appendUnordered(t *mbt.T) { h.items = append(h.items, t.Int("v", 0, 99)) }

func (h *heapState) init(*mbt.T) { h.sut.Init(&h.items) }

func (h *heapState) checkOrder(t *mbt.T) {
	if t.State() == "unordered" {
		return
	}
	for child := 1; child < len(h.items); child++ {
		if parent := (child - 1) / 2; h.items[child] < h.items[parent] {
			t.Fatalf("in %v, item %d is below its parent, item %d", h.items, child, parent)
		}
	}
}

// An intHeap is what container/heap works on.
type intHeap []int

func (h *intHeap) Len() int           { return len(*h) }
func (h *intHeap) Less(i, j int) bool { return (*h)[i] < (*h)[j] }
func (h *intHeap) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *intHeap) Push(v any)         { *h = append(*h, v.(int)) }

func (h *intHeap) Pop() any {
	last := len(*h) - 1
	v := (*h)[last]
	*h = (*h)[:last]
	return v
}

func sorted(s []int) []int {
	s = slices.Clone(s)
	slices.Sort(s)
	return s
}

// without deletes the first v from s.
func without(s []int, v int) []int {
	i := slices.Index(s, v)
	return slices.Delete(s, i, i+1)
}
