package subjects

import (
	"slices"

	"github.com/gombat/gombat/mbt"
)

const (
	removeTakesNext fault = iota // removing an absent value takes the next greater one
	negativeIndex                // at checks only the upper bound
)

// A sortedList keeps its values, duplicates included, in ascending order.
type sortedList struct {
	fixes
	items []int
}

// search returns the position of the first value that is at least v.
func (l *sortedList) search(v int) int {
	lo, hi := 0, len(l.items)
	for lo < hi {
		if mid := (lo + hi) / 2; l.items[mid] < v {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}

func (l *sortedList) insert(v int) { l.items = slices.Insert(l.items, l.search(v), v) }

func (l *sortedList) remove(v int) bool {
	i := l.search(v)
	if i == len(l.items) || l.mends(removeTakesNext) && l.items[i] != v {
		return false
	}
	l.items = slices.Delete(l.items, i, i+1)
	return true
}

func (l *sortedList) indexOf(v int) int {
	if i := l.search(v); i < len(l.items) && l.items[i] == v {
		return i
	}
	return -1
}

func (l *sortedList) at(i int) (int, bool) {
	if i >= len(l.items) || l.mends(negativeIndex) && i < 0 {
		return 0, false
	}
	return l.items[i], true
}

func sortedListModel(fixed fixes, log *transcript) mbt.Runnable {
	m := newModel("sortedlist", log, func(*mbt.T) *sortedList { return &sortedList{fixes: fixed} })
	observe(m, "size", func(l *sortedList) int { return len(l.items) })
	observe(m, "items", func(l *sortedList) []int { return l.items })
	m.Transition("insert").Do(func(l *sortedList, t *mbt.T) { l.insert(element(t)) })
	m.Transition("remove").Do(func(l *sortedList, t *mbt.T) { record(m, t, l.remove(element(t))) })
	m.Transition("indexOf").Do(func(l *sortedList, t *mbt.T) { record(m, t, l.indexOf(element(t))) })
	m.Transition("at").Do(func(l *sortedList, t *mbt.T) { m.lookup(t)(l.at(t.Int("i", -2, 10))) })
	return m.Model
}
