package pond

import (
	"testing"
	"time"

	"github.com/alitto/pond/v2"

	"github.com/gombat/gombat/benchmarks/concurrency/trial"
	"github.com/gombat/gombat/mbt"
)

type state struct {
	pool pond.Pool
	// The reference has nothing to remember. Its use is that a call on it must return.
	ref *mbt.Reference[*struct{}]
}

// call makes a call that must return no error.
func (s *state) call(t *mbt.T, f func() error) {
	var err error
	s.ref.Call(t, func() { err = f() }, func(_ *struct{}, t *mbt.T) { mbt.Equal(t, "error", err, nil) })
}

// drawTask returns a task that ends by itself, so no call has a reason to block for good.
func drawTask(t *mbt.T) func() {
	length := time.Duration(t.Int("milliseconds", 0, 1)) * time.Millisecond
	return func() { time.Sleep(length) }
}

// TestBoundedQueue checks that a pool with a bounded queue accepts and runs every task in the end.
//
// The pool ends with its context. Stop is left out because it runs on a pool that the whole process
// shares, which only in an instrumented build can serve one synctest bubble after another.
func TestBoundedQueue(t *testing.T) {
	m := mbt.New[*state]("pond")
	m.Clients(3)
	m.Setup(func(t *mbt.T) *state {
		pool := pond.NewPool(t.Int("workers", 1, 2), pond.WithQueueSize(t.Int("queue", 1, 2)), pond.WithContext(t.Context()))
		// The workers finish the tasks that they have begun.
		t.Cleanup(func() { time.Sleep(time.Second) })
		return &state{pool, mbt.NewReference(t, "pool", &struct{}{})}
	})
	m.Transition("go").Weight(3).Do(func(s *state, t *mbt.T) {
		task := drawTask(t)
		s.call(t, func() error { return s.pool.Go(task) })
	})
	m.Transition("submit and wait").Do(func(s *state, t *mbt.T) {
		task := drawTask(t)
		s.call(t, func() error { return s.pool.Submit(task).Wait() })
	})
	m.Transition("try to submit, and wait").Do(func(s *state, t *mbt.T) {
		task := drawTask(t)
		s.call(t, func() error {
			future, accepted := s.pool.TrySubmit(task)
			if !accepted {
				return nil
			}
			return future.Wait()
		})
	})
	m.Transition("resize").Weight(0.2).Do(func(s *state, t *mbt.T) {
		workers := t.Int("workers", 1, 2)
		t.Call(func() { s.pool.Resize(workers) })
	})
	trial.Run(t, m, mbt.Synctest())
}
