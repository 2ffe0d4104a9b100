package clean

import (
	"testing"

	"golang.org/x/sync/semaphore"

	"github.com/gombat/gombat/benchmarks/concurrency/trial"
	"github.com/gombat/gombat/mbt"
)

// A small request waits behind a large one although there is room for it, so ready is stricter than the effect.
func TestFairSemaphore(t *testing.T) {
	const size = 3
	type state struct {
		sut  *semaphore.Weighted
		held [clients]int64
		ref  *mbt.Reference[*int64]
	}
	m := mbt.New[*state]("semaphore")
	m.Initial("idle")
	m.Clients(clients)
	m.Setup(func(t *mbt.T) *state {
		return &state{sut: semaphore.NewWeighted(size), ref: mbt.NewReference(t, "used", new(int64))}
	})
	m.Transition("acquire").From("idle").To("holding").Do(func(s *state, t *mbt.T) {
		n := int64(t.Int("n", 1, size))
		var err error
		s.ref.CallWhen(t, func(used *int64) bool { return *used == 0 }, func() { err = s.sut.Acquire(t.Context(), n) }, func(used *int64, t *mbt.T) {
			*used += n
			if err != nil || *used > size {
				t.Errorf("%d of %d are used: %v", *used, size, err)
			}
		})
		s.held[t.Client()] = n
	})
	m.Transition("release").From("holding").To("idle").Do(func(s *state, t *mbt.T) {
		n := s.held[t.Client()]
		s.ref.Call(t, func() { s.sut.Release(n) }, func(used *int64, _ *mbt.T) { *used -= n })
	})
	trial.Run(t, m, mbt.Steps(steps))
}

// Each waiter gets the lock only from the cleanup of the one before it, which registers that as its own call returns.
func TestLockThatCleanupsRelease(t *testing.T) {
	type state struct {
		lock   chan struct{}
		holder *bool // says whether its lock is still held
		ref    *mbt.Reference[*bool]
	}
	m := mbt.New[*state]("lock")
	m.Initial("idle")
	m.Clients(clients)
	m.Setup(func(t *mbt.T) *state {
		return &state{lock: make(chan struct{}, 1), ref: mbt.NewReference(t, "locked", new(false))}
	})
	m.Transition("lock").From("idle").To("holding").Do(func(s *state, t *mbt.T) {
		s.ref.CallWhen(t, func(locked *bool) bool { return !*locked }, func() { s.lock <- struct{}{} }, func(locked *bool, t *mbt.T) {
			mbt.Equal(t, "was locked", false, *locked)
			*locked = true
		})
		held := true
		s.holder = &held
		t.Cleanup(func() {
			if held {
				<-s.lock
			}
		})
	})
	m.Transition("unlock").From("holding").To("idle").Do(func(s *state, t *mbt.T) {
		*s.holder = false
		s.ref.Call(t, func() { <-s.lock }, func(locked *bool, _ *mbt.T) { *locked = false })
	})
	trial.Run(t, m, mbt.Steps(steps))
}
