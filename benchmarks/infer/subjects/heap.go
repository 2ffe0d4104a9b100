package subjects

import (
	"slices"

	"github.com/gombat/gombat/mbt"
)

const (
	lastChildIgnored fault = iota // sinking overlooks a right child that is the last element
	removeOnlySinks               // the element that fills a hole may have to rise
)

// A heap is a binary min-heap.
type heap struct {
	fixes
	items []int
}

func (h *heap) push(v int) {
	h.items = append(h.items, v)
	h.rise(len(h.items) - 1)
}

func (h *heap) pop() int {
	v := h.items[0]
	h.removeAt(0)
	return v
}

func (h *heap) remove(v int) bool {
	i := slices.Index(h.items, v)
	if i < 0 {
		return false
	}
	h.removeAt(i)
	return true
}

func (h *heap) removeAt(i int) {
	last := len(h.items) - 1
	h.items[i] = h.items[last]
	h.items = h.items[:last]
	h.sink(i)
	if h.mends(removeOnlySinks) && i < last {
		h.rise(i)
	}
}

func (h *heap) rise(i int) {
	for i > 0 && h.items[i] < h.items[(i-1)/2] {
		parent := (i - 1) / 2
		h.items[i], h.items[parent] = h.items[parent], h.items[i]
		i = parent
	}
}

func (h *heap) sink(i int) {
	end := len(h.items) - 1
	if h.mends(lastChildIgnored) {
		end++
	}
	for child := 2*i + 1; child < len(h.items); i, child = child, 2*child+1 {
		if child+1 < end && h.items[child+1] < h.items[child] {
			child++
		}
		if h.items[i] <= h.items[child] {
			return
		}
		h.items[i], h.items[child] = h.items[child], h.items[i]
	}
}

func heapModel(fixed fixes, log *transcript) mbt.Runnable {
	m := newModel("heap", log, func(*mbt.T) *heap { return &heap{fixes: fixed} })
	observe(m, "size", func(h *heap) int { return len(h.items) })
	observe(m, "items", func(h *heap) []int { return h.items })
	notEmpty := func(h *heap) bool { return len(h.items) > 0 }
	m.Transition("push").Do(func(h *heap, t *mbt.T) { h.push(element(t)) })
	m.Transition("pop").When("not empty", notEmpty).Do(func(h *heap, t *mbt.T) { record(m, t, h.pop()) })
	m.Transition("peek").When("not empty", notEmpty).Do(func(h *heap, t *mbt.T) { record(m, t, h.items[0]) })
	m.Transition("remove").Do(func(h *heap, t *mbt.T) { record(m, t, h.remove(element(t))) })
	return m.Model
}
