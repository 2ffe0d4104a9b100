package collections

import (
	"container/list"
	"testing"

	"github.com/gombat/gombat/mbt"
)

func newStdList() elementList { return list.New() }

func TestList(t *testing.T) { mbt.Run(t, elementListModel(newStdList), mbt.FailOnWarnings()) }

func TestListFaults(t *testing.T) {
	checkCaught(t, []fault{
		{"MoveAfter moves before", elementListModel(func() elementList { return movesBefore{list.New()} }), "seq"},
		{"a removed mark is accepted", elementListModel(func() elementList { return acceptsRemoved{list.New()} }), "inserted after"},
		{"a removed element comes back", elementListModel(func() elementList { return revives{list.New()} }), "seq"},
		{"Back is the front", elementListModel(func() elementList { return backIsFront{list.New()} }), "from the back"},
		{"a second Remove counts", elementListModel(func() elementList { return &countsTwice{List: list.New()} }), "len"},
	})
}

type movesBefore struct{ *list.List }

func (l movesBefore) MoveAfter(e, mark *list.Element) { l.MoveBefore(e, mark) }

type backIsFront struct{ *list.List }

func (l backIsFront) Back() *list.Element { return l.Front() }

type acceptsRemoved struct{ *list.List }

func (l acceptsRemoved) InsertAfter(v any, mark *list.Element) *list.Element {
	if e := l.List.InsertAfter(v, mark); e != nil {
		return e
	}
	return l.PushBack(v)
}

type revives struct{ *list.List }

func (l revives) MoveToBack(e *list.Element) {
	l.List.MoveToBack(e)
	if l.Back() != e {
		l.PushBack(e.Value)
	}
}

type countsTwice struct {
	*list.List
	extra int
}

func (l *countsTwice) Len() int { return l.List.Len() - l.extra }

func (l *countsTwice) Remove(e *list.Element) any {
	before := l.List.Len()
	v := l.List.Remove(e)
	if l.List.Len() == before {
		l.extra++
	}
	return v
}
