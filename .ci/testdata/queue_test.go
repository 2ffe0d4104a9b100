package user

import (
	"container/list"
	"testing"

	"github.com/gombat/gombat/mbt"
)

func TestQueue(t *testing.T) {
	m := mbt.New[*list.List]("queue")
	m.Setup(func(*mbt.T) *list.List { return list.New() })
	length := mbt.Observe(m, "length", (*list.List).Len)

	m.Transition("push").Do(func(l *list.List, t *mbt.T) {
		l.PushBack(t.Int("v", 0, 99))
		length.Want(t, length.Old(t)+1)
	})
	m.Transition("pop").When("not empty", func(l *list.List) bool { return l.Len() > 0 }).Do(func(l *list.List, t *mbt.T) {
		l.Remove(l.Front())
		length.Want(t, length.Old(t)-1)
	})
	mbt.Run(t, m)
}
