package subjects

import (
	"slices"

	"github.com/gombat/gombat/mbt"
)

const (
	zeroMeansFree fault = iota // a slot that holds 0 counts as free
	negativeHash               // the remainder of a negative key is a negative index
	noTombstone                // removing a key cuts off those that collided with it
)

// A hashSet uses open addressing with linear probing, and is never more than half full.
type hashSet struct {
	fixes
	slots []slot
	size  int
}

type slot struct {
	key           int
	used, removed bool
}

func (h *hashSet) holds(s slot) bool { return s.key != 0 || h.mends(zeroMeansFree) && s.used }

// probe returns the slot that holds the key, or else the first that could.
func (h *hashSet) probe(key int) (at int, found bool) {
	n := len(h.slots)
	i := key % n
	if h.mends(negativeHash) {
		i = (i + n) % n
	}
	at = -1
	for range n {
		s := h.slots[i]
		if h.holds(s) && s.key == key {
			return i, true
		}
		if !h.holds(s) && at < 0 {
			at = i
		}
		if !h.holds(s) && !s.removed {
			break
		}
		i = (i + 1) % n
	}
	return at, false
}

func (h *hashSet) add(key int) bool {
	i, found := h.probe(key)
	if found {
		return false
	}
	h.slots[i] = slot{key: key, used: true}
	h.size++
	if 2*h.size > len(h.slots) {
		keys := h.keys()
		h.slots, h.size = make([]slot, 2*len(h.slots)), 0
		for _, k := range keys {
			h.add(k)
		}
	}
	return true
}

func (h *hashSet) remove(key int) bool {
	i, found := h.probe(key)
	if found {
		h.slots[i] = slot{removed: h.mends(noTombstone)}
		h.size--
	}
	return found
}

func (h *hashSet) contains(key int) bool {
	_, found := h.probe(key)
	return found
}

func (h *hashSet) keys() []int {
	var keys []int
	for _, s := range h.slots {
		if h.holds(s) {
			keys = append(keys, s.key)
		}
	}
	slices.Sort(keys)
	return keys
}

func hashSetModel(fixed fixes, log *transcript) mbt.Runnable {
	m := newModel("hashset", log, func(*mbt.T) *hashSet { return &hashSet{fixes: fixed, slots: make([]slot, 8)} })
	observe(m, "size", func(h *hashSet) int { return h.size })
	observe(m, "capacity", func(h *hashSet) int { return len(h.slots) })
	observe(m, "keys", (*hashSet).keys)
	m.Transition("add").Do(func(h *hashSet, t *mbt.T) { record(m, t, h.add(element(t))) })
	m.Transition("remove").Do(func(h *hashSet, t *mbt.T) { record(m, t, h.remove(element(t))) })
	m.Transition("contains").Do(func(h *hashSet, t *mbt.T) { record(m, t, h.contains(element(t))) })
	return m.Model
}
