package comingfrom

import (
	"slices"
	"testing"

	"github.com/cometbft/cometbft/libs/clist"

	"github.com/gombat/gombat/mbt"
)

// TestCList checks what Tendermint's rapid test of its linked list checks. That test was added by
// williambanfield in https://github.com/tendermint/tendermint/pull/6791, and is at
// https://github.com/tendermint/tendermint/blob/f8c04133d6b99714d1f25e1475551970d3b30781/internal/libs/clist/clist_property_test.go.
// The package is internal there, so this one imports it from CometBFT, which continues Tendermint.
func TestCList(t *testing.T) {
	type state struct {
		sut    *clist.CList
		linked mbt.Pool[*clist.CElement]
	}
	m := mbt.New[*state]("clist")
	m.Setup(func(*mbt.T) *state { return &state{sut: clist.New()} })
	m.Transition("push back").Do(func(s *state, t *mbt.T) {
		s.linked.Add(t, s.sut.PushBack(t.Text("value", 0, 100)))
	})
	m.Transition("remove").When("not empty", func(s *state) bool { return s.linked.Len() > 0 }).
		Do(func(s *state, t *mbt.T) { s.sut.Remove(s.linked.Take(t, "element")) })
	m.Invariant("linked in the order of pushing", func(s *state, t *mbt.T) {
		mbt.Equal(t, "len", s.sut.Len(), s.linked.Len())
		// Elements are compared by identity, where Equal would follow their links.
		next, last := s.sut.Front(), (*clist.CElement)(nil)
		for i, e := range slices.Collect(s.linked.All()) {
			if next != e {
				t.Fatalf("element %d is not the one that was pushed with %q", i, e.Value)
			}
			next, last = e.Next(), e
		}
		if next != nil || s.sut.Back() != last {
			t.Fatal("the list does not end at its newest element")
		}
	})
	mbt.Run(t, m, mbt.FailOnWarnings())
}
