package collections

import (
	"slices"

	"github.com/gombat/gombat/mbt"
)

// failFastModel modifies a list under its iterators, as Modbat's study of the Java
// collections does.
func failFastModel(newList func() failFastList) *mbt.Model[*failFast] {
	iterators := iteratorModel()
	m := mbt.New[*failFast]("fail-fast list")
	m.Children(iterators)
	seq := mbt.Observe(m, "seq", func(l *failFast) []int { return l.sut.Values() })
	m.Setup(func(*mbt.T) *failFast { return &failFast{sut: newList(), seq: seq} })

	m.Transition("add").Weight(2).Do((*failFast).add)
	m.Transition("set").When("not empty", (*failFast).notEmpty).Do((*failFast).set)
	m.Transition("remove at").When("not empty", (*failFast).notEmpty).Weight(0.5).Do((*failFast).removeAt)
	m.Transition("clear").Weight(0.2).Do((*failFast).clear)
	m.Transition("iterate").When("few iterators", (*failFast).fewIterators).Weight(3).Assigns().
		Do(func(l *failFast, t *mbt.T) {
			l.iterators.add(iterators.Launch(t, &iterator{list: l, sut: l.sut.Iterator(), editsSeen: l.edits}))
		})
	return m
}

type failFast struct {
	sut       failFastList
	seq       *mbt.Var[[]int]
	edits     int // the number of changes that must invalidate iterators
	iterators children
}

func (l *failFast) len() int           { return len(l.sut.Values()) }
func (l *failFast) notEmpty() bool     { return l.len() > 0 }
func (l *failFast) fewIterators() bool { return l.iterators.active() < maxChildren }

func (l *failFast) add(t *mbt.T) {
	v := t.Int("v", 0, 99)
	l.sut.Add(v)
	l.edits++
	l.seq.Want(t, append(l.seq.Old(t), v))
}

func (l *failFast) set(t *mbt.T) {
	i, v := t.Int("i", 0, l.len()-1), t.Int("v", 0, 99)
	l.sut.Set(i, v)
	l.seq.Want(t, slices.Replace(l.seq.Old(t), i, i+1, v))
}

func (l *failFast) removeAt(t *mbt.T) {
	i := t.Int("i", 0, l.len()-1)
	l.sut.RemoveAt(i)
	l.edits++
	l.seq.Want(t, slices.Delete(l.seq.Old(t), i, i+1))
}

func (l *failFast) clear(t *mbt.T) {
	l.sut.Clear()
	l.edits++
	l.seq.Want(t, nil)
}

// iteratorModel has a transition for each way in which a call can end. An iterator is
// "on" an element from a successful Next until it removes that element.
func iteratorModel() *mbt.Model[*iterator] {
	m := mbt.New[*iterator]("iterator")
	m.Initial("between")
	m.Final("dropped")

	valid := func(name string, from ...string) *mbt.Transition[*iterator] {
		return m.Transition(name).From(from...).When("valid", (*iterator).valid)
	}
	valid("next", "between", "on").When("has next", (*iterator).hasNext).To("on").Weight(3).Try((*iterator).next)
	valid("next at the end", "between", "on").When("at the end", (*iterator).atEnd).Try((*iterator).tryNext).Expect(errExhausted)
	valid("remove", "on").To("between").Try((*iterator).remove)
	valid("remove nothing", "between").Try((*iterator).tryRemove).Expect(errNoCurrent)

	m.Transition("stale next").When("stale", (*iterator).stale).Try((*iterator).tryNext).Expect(errModified)
	m.Transition("stale remove").When("stale", (*iterator).stale).Try((*iterator).tryRemove).Expect(errModified)
	m.Transition("drop").To("dropped").Weight(0.5)
	return m
}

type iterator struct {
	list      *failFast
	sut       failFastIterator
	editsSeen int // the list's edits, when this iterator was made or last removed
	pos       int // the index of the next element
}

func (it *iterator) valid() bool   { return it.editsSeen == it.list.edits }
func (it *iterator) stale() bool   { return !it.valid() }
func (it *iterator) hasNext() bool { return it.pos < it.list.len() }
func (it *iterator) atEnd() bool   { return !it.hasNext() }

func (it *iterator) next(t *mbt.T) error {
	v, err := it.sut.Next()
	if err != nil {
		return err
	}
	mbt.Equal(t, "element", v, it.list.seq.Old(t)[it.pos])
	it.pos++
	it.checkListUnchanged(t)
	return nil
}

func (it *iterator) remove(t *mbt.T) error {
	if err := it.sut.Remove(); err != nil {
		return err
	}
	it.pos--
	it.list.edits++
	it.editsSeen = it.list.edits
	it.list.seq.Want(t, slices.Delete(it.list.seq.Old(t), it.pos, it.pos+1))
	return nil
}

func (it *iterator) tryNext(t *mbt.T) error {
	_, err := it.sut.Next()
	it.checkListUnchanged(t)
	return err
}

func (it *iterator) tryRemove(t *mbt.T) error {
	err := it.sut.Remove()
	if err != nil { // otherwise the missing error is the better message
		it.checkListUnchanged(t)
	}
	return err
}

// checkListUnchanged is needed because Assigns covers only an instance's own variables.
func (it *iterator) checkListUnchanged(t *mbt.T) { it.list.seq.Want(t, it.list.seq.Old(t)) }
