//go:build demo

package list_test

import (
	"container/list"
	"testing"

	"github.com/gombat/gombat/mbt"
)

type state struct {
	list.List // the code under test, from container/list
	last      *list.Element
}

func TestList(t *testing.T) {
	m := mbt.New[*state]("list")
	m.Setup(func(*mbt.T) *state { return &state{} })
	m.Transition("push").When("has room", func(s *state) bool { return s.Len() < 1000 }).
		Do(func(s *state, t *mbt.T) { s.last = s.PushBack(t.Int("v", 0, 9)) })
	m.Transition("remove").When("pushed", func(s *state) bool { return s.last != nil }).
		Do(func(s *state, _ *mbt.T) { s.Remove(s.last) })
	m.Transition("clear").Do(func(s *state, _ *mbt.T) { s.Init() })
	m.Invariant("not negative", func(s *state, t *mbt.T) { mbt.Equal(t, "len", min(s.Len(), 0), 0) })
	mbt.Run(t, m)
}
