package bank

import (
	"sync/atomic"
	"testing"

	"github.com/gombat/gombat/mbt"
)

type state struct {
	balance atomic.Int64
	fails   func(string) bool
	ref     *mbt.Reference[*int64]
}

func TestBank(t *testing.T) {
	m := mbt.New[*state]("bank")
	m.Clients(2)
	m.Setup(func(t *mbt.T) *state { return &state{fails: t.Fault, ref: mbt.NewReference(t, "balance", new(int64))} })
	m.Transition("deposit").Do(func(s *state, t *mbt.T) {
		var got int64
		s.ref.Call(t, func() {
			if !s.fails("fast path") {
				got = s.balance.Add(1)
				return
			}
			got = s.balance.Load() + 1
			s.balance.Store(got)
		}, func(balance *int64, t *mbt.T) {
			*balance++
			mbt.Equal(t, "balance", got, *balance)
		})
	})
	mbt.Run(t, m, mbt.Synctest(), mbt.Steps(6))
}
