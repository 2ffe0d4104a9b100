package semaphore

import (
	"slices"
	"testing"

	"golang.org/x/sync/semaphore"

	"github.com/gombat/gombat/benchmarks/concurrency/libraries/internal/contexts"
	"github.com/gombat/gombat/benchmarks/concurrency/trial"
	"github.com/gombat/gombat/mbt"
)

const (
	clients = 3
	size    = 3
)

type spec struct {
	Free      int
	Cancelled map[int]bool // by the ID of the context
}

func (p *spec) take(t *mbt.T, weight int) {
	if weight > p.Free {
		t.Fatalf("acquired %d while only %d is free", weight, p.Free)
	}
	p.Free -= weight
}

type state struct {
	sem      *semaphore.Weighted
	ref      *mbt.Reference[*spec]
	contexts *contexts.Set
	held     mbt.Pool[int]
	wanted   [clients]int // the weight that each client is acquiring, or 0
}

func TestWeighted(t *testing.T) {
	m := mbt.New[*state]("semaphore")
	m.Clients(clients)
	m.Setup(func(t *mbt.T) *state {
		return &state{
			sem:      semaphore.NewWeighted(size),
			ref:      mbt.NewReference(t, "semaphore", &spec{Free: size, Cancelled: map[int]bool{}}),
			contexts: contexts.NewSet(t.Context()),
		}
	})
	m.Transition("acquire").Weight(2).Do(func(s *state, t *mbt.T) {
		weight, ctx := t.Int("weight", 1, size), s.contexts.Of(t.Client())
		// A waiter whose weight fits may still have to queue behind a heavier one.
		ready := func(p *spec) bool { return p.Free == size || p.Cancelled[ctx.ID] }
		var err error
		s.wanted[t.Client()] = weight
		s.ref.CallWhen(t, ready, func() { err = s.sem.Acquire(ctx, int64(weight)) }, func(p *spec, t *mbt.T) {
			if err != nil {
				mbt.Equal(t, "cancelled", true, p.Cancelled[ctx.ID])
				return
			}
			p.take(t, weight)
		})
		s.wanted[t.Client()] = 0
		if err == nil {
			s.held.Add(t, weight)
		}
	})
	m.Transition("try to acquire").Do(func(s *state, t *mbt.T) {
		weight, ok := t.Int("weight", 1, size), false
		s.ref.Call(t, func() { ok = s.sem.TryAcquire(int64(weight)) }, func(p *spec, t *mbt.T) {
			// A refusal always fits, because waiters go first.
			if ok {
				p.take(t, weight)
			}
		})
		if ok {
			s.held.Add(t, weight)
		}
	})
	m.Transition("release").When("holding", func(s *state) bool { return s.held.Len() > 0 }).Do(func(s *state, t *mbt.T) {
		weight := s.held.Take(t, "held")
		s.ref.Call(t, func() { s.sem.Release(int64(weight)) }, func(p *spec, _ *mbt.T) { p.Free += weight })
	})
	m.Transition("cancel").Do(func(s *state, t *mbt.T) {
		ctx := s.contexts.Take(t.Int("client", 0, clients-1))
		s.ref.Call(t, ctx.Cancel, func(p *spec, _ *mbt.T) { p.Cancelled[ctx.ID] = true })
	})
	// Whatever the order of the queue, its head must go on if even the heaviest waiter fits. This needs
	// Synctest, under which an invariant runs while calls are blocked.
	m.Invariant("nobody waits in vain", func(s *state, t *mbt.T) {
		free := size
		for weight := range s.held.All() {
			free -= weight
		}
		heaviest := slices.Max(s.wanted[:])
		if heaviest > 0 && heaviest <= free {
			t.Errorf("%d is free, yet the clients wait for %v", free, s.wanted)
		}
	})
	trial.Run(t, m, mbt.Synctest())
}
