package main

import (
	"slices"

	"github.com/gombat/gombat/mbt"
)

// abstract states the contract on one model variable, as the paper's Figure 2 does.
func abstract(create func() *list) *mbt.Model[*list] {
	m := mbt.New[*list]("list")
	elements := func(l *list) []int { return l.elems[:l.last+1] }
	seq := mbt.Observe(m, "seq", elements)
	m.Setup(func(t *mbt.T) *list {
		l := create()
		ensure(t, "starts empty", len(elements(l)) == 0)
		return l
	})
	m.Transition("insert").Do(func(l *list, t *mbt.T) {
		i, v := drawGap(l, t), drawValue(t)
		l.insert(i, v)
		seq.Want(t, slices.Insert(seq.Old(t), i, v))
	})
	m.Transition("append").Do(func(l *list, t *mbt.T) {
		v := drawValue(t)
		l.append(v)
		seq.Want(t, append(seq.Old(t), v))
	})
	m.Transition("remove").When("not empty", notEmpty).Do(func(l *list, t *mbt.T) {
		i := drawIndex(l, t)
		old := seq.Old(t)
		ensure(t, "result", l.remove(i) == old[i])
		seq.Want(t, slices.Delete(old, i, i+1))
	})
	m.Transition("get").When("not empty", notEmpty).Assigns().Do(func(l *list, t *mbt.T) {
		i := drawIndex(l, t)
		ensure(t, "result", l.get(i) == seq.Now(t)[i])
	})
	m.Transition("size").Assigns().Do(func(l *list, t *mbt.T) {
		ensure(t, "result", l.size() == len(seq.Now(t)))
	})
	m.Transition("is empty").Assigns().Do(func(l *list, t *mbt.T) {
		ensure(t, "result", l.isEmpty() == (len(seq.Now(t)) == 0))
	})
	return m
}
