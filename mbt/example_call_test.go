package mbt_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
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

// A taker may wait while no token is left, but this semaphore's release wakes nobody.
func ExampleReference_CallWhen() {
	type state struct {
		tokens atomic.Int64
		ref    *mbt.Reference[*int]
	}
	m := mbt.New[*state]("semaphore")
	m.Clients(2)
	m.Setup(func(t *mbt.T) *state { return &state{ref: mbt.NewReference(t, "tokens", new(int))} })
	m.Transition("release").Do(func(s *state, t *mbt.T) {
		s.ref.Call(t, func() { s.tokens.Add(1) }, func(tokens *int, _ *mbt.T) { *tokens++ })
	})
	m.Transition("acquire").Do(func(s *state, t *mbt.T) {
		s.ref.CallWhen(t, func(tokens *int) bool { return *tokens > 0 }, func() {
			if s.tokens.Add(-1) < 0 {
				<-t.Context().Done()
			}
		}, func(tokens *int, t *mbt.T) {
			mbt.Equal(t, "a token is left", *tokens > 0, true)
			*tokens--
		})
	})
	result, _ := mbt.Explore(context.Background(), m, mbt.Seed(1), mbt.Steps(4), mbt.StepTimeout(200*time.Millisecond), mbt.ShrinkTime(time.Second))
	fmt.Println(result.Failures[0].Kind)
	// Output: stuck
}

// The clients share what Setup returns, but each is in a state of its own: both can be open at once.
func ExampleModel_Clients() {
	m := mbt.New[*int]("sessions")
	m.Clients(2)
	m.Setup(func(*mbt.T) *int { return new(int) })
	m.Initial("closed")
	m.Transition("open").From("closed").To("open").Do(func(open *int, _ *mbt.T) { *open++ })
	m.Transition("close").From("open").To("closed").Do(func(open *int, _ *mbt.T) { *open-- })
	m.Invariant("one at a time", func(open *int, t *mbt.T) { mbt.Equal(t, "too many", *open > 1, false) })
	result, _ := mbt.Explore(context.Background(), m, mbt.Seed(1))
	steps := result.Failures[0].Trace.Steps
	fmt.Println(steps[0].Transition, steps[1].Transition, steps[0].Client != steps[1].Client)
	// Output: open open true
}

// A cache asks a fake backend for what it lacks. Yield lets another client miss the cache meanwhile.
func ExampleT_Yield() {
	type cache struct {
		filled  atomic.Bool
		fetches atomic.Int64
		fetch   func()
	}
	m := mbt.New[*cache]("cache")
	m.Clients(2)
	m.Setup(func(t *mbt.T) *cache {
		c := &cache{}
		c.fetch = func() {
			t.Yield("fetch")
			c.fetches.Add(1)
		}
		return c
	})
	m.Transition("get").Do(func(c *cache, t *mbt.T) {
		t.Call(func() {
			if !c.filled.Load() {
				c.fetch()
				c.filled.Store(true)
			}
		})
		if c.fetches.Load() > 1 {
			t.Error("the backend was asked twice")
		}
	})
	result, _ := mbt.Explore(context.Background(), m, mbt.Seed(1), mbt.Steps(2), mbt.Tests(10_000))
	headline, _, _ := strings.Cut(result.Failures[0].Message, "\n")
	fmt.Println(headline)
	// Output: the backend was asked twice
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
