package mbt_test

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/gombat/gombat/mbt"
)

// Three clients draw tickets from a machine that reads its number, and only later writes the next.
func ExampleReference() {
	type state struct {
		next atomic.Int64
		ref  *mbt.Reference[*int64]
	}
	m := mbt.New[*state]("tickets")
	m.Clients(3)
	m.Setup(func(t *mbt.T) *state { return &state{ref: mbt.NewReference(t, "next", new(int64))} })
	m.Transition("draw").Do(func(s *state, t *mbt.T) {
		var ticket int64
		s.ref.Call(t, func() {
			ticket = s.next.Load()
			time.Sleep(time.Millisecond)
			s.next.Store(ticket + 1)
		}, func(next *int64, t *mbt.T) {
			mbt.Equal(t, "ticket", ticket, *next)
			*next++
		})
	})
	result, _ := mbt.Explore(context.Background(), m, mbt.Seed(1), mbt.Steps(10))
	fmt.Println(result.Failures[0].Kind, "after", len(result.Failures[0].Trace.Steps), "calls")
	// Output: not-linearizable after 2 calls
}

// A transfer is two writes, of which the second may fail.
func ExampleT_Fault() {
	type bank struct {
		accounts [2]int
		write    func(account, amount int) error
	}
	m := mbt.New[*bank]("bank")
	m.Setup(func(t *mbt.T) *bank {
		b := &bank{}
		b.write = func(account, amount int) error {
			if t.Fault("write") {
				return errors.New("disk full")
			}
			b.accounts[account] += amount
			return nil
		}
		return b
	})
	m.Transition("transfer").Do(func(b *bank, _ *mbt.T) {
		if b.write(0, -1) == nil {
			_ = b.write(1, 1) // nothing undoes the first write
		}
	})
	m.Invariant("no money is lost", func(b *bank, t *mbt.T) { mbt.Equal(t, "total", b.accounts[0]+b.accounts[1], 0) })
	result, _ := mbt.Explore(context.Background(), m, mbt.Seed(1))
	fmt.Print(result.Failures[0].Trace)
	// Output:
	//   1  transfer ⇒ fault "write", the 2nd time, total=-1
}
