package main

import "github.com/gombat/gombat/mbt"

// unchecked only makes the calls. It is the baseline for time and for lines.
func unchecked(create func() *list) *mbt.Model[*list] {
	m := mbt.New[*list]("list")
	m.Setup(func(t *mbt.T) *list {
		l := create()
		return l
	})
	m.Transition("insert").Do(func(l *list, t *mbt.T) {
		i, v := drawGap(l, t), drawValue(t)
		l.insert(i, v)
	})
	m.Transition("append").Do(func(l *list, t *mbt.T) {
		v := drawValue(t)
		l.append(v)
	})
	m.Transition("remove").When("not empty", notEmpty).Do(func(l *list, t *mbt.T) {
		i := drawIndex(l, t)
		l.remove(i)
	})
	m.Transition("get").When("not empty", notEmpty).Do(func(l *list, t *mbt.T) {
		i := drawIndex(l, t)
		l.get(i)
	})
	m.Transition("size").Do(func(l *list, t *mbt.T) {
		l.size()
	})
	m.Transition("is empty").Do(func(l *list, t *mbt.T) {
		l.isEmpty()
	})
	return m
}
