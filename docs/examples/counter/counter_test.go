//go:build demo

package counter

import (
	"testing"

	"github.com/gombat/gombat/mbt"
)

type state struct {
	sut Counter
	ref *mbt.Reference[*int64]
}

func TestCounter(t *testing.T) {
	m := mbt.New[*state]("counter")
	m.Clients(3)
	m.Setup(func(t *mbt.T) *state { return &state{ref: mbt.NewReference(t, "last", new(int64))} })
	m.Transition("next").Do(func(s *state, t *mbt.T) {
		var got int64
		s.ref.Call(t, func() { got = s.sut.Next() }, func(last *int64, t *mbt.T) {
			*last++
			mbt.Equal(t, "n", got, *last)
		})
	})
	mbt.Run(t, m, mbt.Synctest(), mbt.Steps(10))
}
