package ringbuffer

import (
	"testing"

	"github.com/Workiva/go-datastructures/queue"

	"github.com/gombat/gombat/benchmarks/concurrency/trial"
	"github.com/gombat/gombat/mbt"
)

const capacity = 4

type spec struct{ Items []int }

type state struct {
	sut *queue.RingBuffer
	ref *mbt.Reference[*spec]
	// items counts those that have been added, and that no Get is on its way to take. The buffer waits by
	// spinning, which cannot be told from work, so the model makes no call that could wait for long.
	items int
}

func TestRingBuffer(t *testing.T) {
	if !trial.Measured() {
		t.Skip("in the newest release, Offer can refuse an item although there is room")
	}
	m := mbt.New[*state]("ring buffer")
	m.Clients(3)
	m.Setup(func(t *mbt.T) *state {
		sut := queue.NewRingBuffer(capacity)
		t.Cleanup(sut.Dispose)
		return &state{sut: sut, ref: mbt.NewReference(t, "queue", &spec{})}
	})
	m.Transition("offer").Do(func(s *state, t *mbt.T) {
		item := t.Int("item", 1, 9)
		var (
			added bool
			err   error
		)
		s.ref.Call(t, func() { added, err = s.sut.Offer(item) }, func(q *spec, t *mbt.T) {
			mbt.Equal(t, "error", err, nil)
			mbt.Equal(t, "added", added, len(q.Items) < capacity)
			if added {
				q.Items = append(q.Items, item)
			}
		})
		if added {
			s.items++
		}
	})
	m.Transition("get").When("an item is there", func(s *state) bool { return s.items > 0 }).Do(func(s *state, t *mbt.T) {
		s.items--
		var (
			item any
			err  error
		)
		s.ref.Call(t, func() { item, err = s.sut.Get() }, func(q *spec, t *mbt.T) {
			mbt.Equal(t, "error", err, nil)
			if len(q.Items) == 0 {
				t.Fatalf("got %v from an empty queue", item)
			}
			mbt.Equal(t, "item", item, any(q.Items[0]))
			q.Items = q.Items[1:]
		})
	})
	trial.Run(t, m)
}
