package main

import (
	"slices"

	"github.com/gombat/gombat/mbt"
)

// concrete states the contract on the list's fields, as the paper's Figure 1 does.
// It checks what abstract checks, and saves the old values itself.
func concrete(create func() *list) *mbt.Model[*list] {
	m := mbt.New[*list]("list")
	m.Setup(func(t *mbt.T) *list {
		l := create()
		ensure(t, "starts empty", l.last == -1)
		return l
	})
	m.Transition("insert").Do(func(l *list, t *mbt.T) {
		i, v := drawGap(l, t), drawValue(t)
		last, elems := l.last, slices.Clone(l.elems[:l.last+1])
		l.insert(i, v)
		ensure(t, "one more", l.last == last+1)
		ensure(t, "stored", l.elems[i] == v)
		ensure(t, "front kept", slices.Equal(l.elems[:i], elems[:i]))
		ensure(t, "rest shifted", slices.Equal(l.elems[i+1:l.last+1], elems[i:]))
	})
	m.Transition("append").Do(func(l *list, t *mbt.T) {
		v := drawValue(t)
		last, elems := l.last, slices.Clone(l.elems[:l.last+1])
		l.append(v)
		ensure(t, "one more", l.last == last+1)
		ensure(t, "stored", l.elems[l.last] == v)
		ensure(t, "front kept", slices.Equal(l.elems[:l.last], elems))
	})
	m.Transition("remove").When("not empty", notEmpty).Do(func(l *list, t *mbt.T) {
		i := drawIndex(l, t)
		last, elems := l.last, slices.Clone(l.elems[:l.last+1])
		ensure(t, "result", l.remove(i) == elems[i])
		ensure(t, "one fewer", l.last == last-1)
		ensure(t, "front kept", slices.Equal(l.elems[:i], elems[:i]))
		ensure(t, "rest shifted", slices.Equal(l.elems[i:l.last+1], elems[i+1:]))
	})
	m.Transition("get").When("not empty", notEmpty).Do(func(l *list, t *mbt.T) {
		i := drawIndex(l, t)
		last, elems := l.last, slices.Clone(l.elems[:l.last+1])
		ensure(t, "result", l.get(i) == l.elems[i])
		ensure(t, "unchanged", l.last == last && slices.Equal(l.elems[:last+1], elems))
	})
	m.Transition("size").Do(func(l *list, t *mbt.T) {
		last, elems := l.last, slices.Clone(l.elems[:l.last+1])
		ensure(t, "result", l.size() == l.last+1)
		ensure(t, "unchanged", l.last == last && slices.Equal(l.elems[:last+1], elems))
	})
	m.Transition("is empty").Do(func(l *list, t *mbt.T) {
		last, elems := l.last, slices.Clone(l.elems[:l.last+1])
		ensure(t, "result", l.isEmpty() == (l.last == -1))
		ensure(t, "unchanged", l.last == last && slices.Equal(l.elems[:last+1], elems))
	})
	return m
}
