package ants

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/panjf2000/ants/v2"

	"github.com/gombat/gombat/benchmarks/concurrency/trial"
	"github.com/gombat/gombat/mbt"
)

// TestCapacity checks that an open pool runs every task, and no more at once than its capacity.
func TestCapacity(t *testing.T) {
	m := poolModel()
	m.Invariant("within capacity", func(s *state, t *mbt.T) {
		if s.overfull.Load() {
			t.Errorf("more than %d tasks have run at once", s.capacity)
		}
	})
	trial.Run(t, m, mbt.Synctest())
}

// TestRelease checks that every Submit returns, also if the pool is released while it waits.
func TestRelease(t *testing.T) {
	if !trial.Measured() {
		t.Skip("in the newest release, a Submit that overlaps Release can still wait for ever")
	}
	m := poolModel()
	m.Transition("release").Weight(0.2).Do(func(s *state, t *mbt.T) {
		s.ref.Call(t, s.pool.Release, func(p *spec, _ *mbt.T) { p.Released = true })
	})
	// Nothing more happens to a pool once it is released, so the tests are short.
	trial.Run(t, m, mbt.Synctest(), mbt.Steps(15))
}

type spec struct{ Released bool }

type state struct {
	pool     *ants.Pool
	ref      *mbt.Reference[*spec]
	capacity int
	// The tasks write these, on the pool's goroutines.
	running  atomic.Int64
	overfull atomic.Bool
}

func (s *state) work(d time.Duration) {
	if s.running.Add(1) > int64(s.capacity) {
		s.overfull.Store(true)
	}
	time.Sleep(d)
	s.running.Add(-1)
}

// poolModel submits tasks that end by themselves, so no call has a reason to block for good.
func poolModel() *mbt.Model[*state] {
	m := mbt.New[*state]("ants")
	m.Clients(3)
	m.Setup(func(t *mbt.T) *state {
		capacity := t.Int("capacity", 1, 2)
		pool, err := ants.NewPool(capacity)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() {
			pool.Release()
			// In old versions, the goroutine that removes idle workers ends only at its next tick.
			time.Sleep(2 * ants.DefaultCleanIntervalTime)
		})
		return &state{pool: pool, capacity: capacity, ref: mbt.NewReference(t, "pool", &spec{})}
	})
	m.Transition("submit").Do(func(s *state, t *mbt.T) {
		length := time.Duration(t.Int("milliseconds", 0, 2)) * time.Millisecond
		wait := t.Bool("wait for the task")
		var err error
		s.ref.Call(t, func() {
			done := make(chan struct{})
			err = s.pool.Submit(func() {
				s.work(length)
				close(done)
			})
			if err == nil && wait {
				<-done
			}
		}, func(p *spec, t *mbt.T) {
			mbt.Equal(t, "refused", err != nil, p.Released)
		})
	})
	m.Transition("idle").Weight(0.1).Do(func(_ *state, t *mbt.T) {
		// This is long enough for idle workers to expire.
		t.Call(func() { time.Sleep(2 * ants.DefaultCleanIntervalTime) })
	})
	return m
}
