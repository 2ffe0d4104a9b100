package clean

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/gombat/gombat/benchmarks/concurrency/trial"
	"github.com/gombat/gombat/mbt"
)

// A queue's calls give up when their context ends. take then returns 0.
type queue interface {
	put(ctx context.Context, v int) bool
	take(ctx context.Context) int
}

type channel chan int

func (c channel) put(ctx context.Context, v int) bool {
	select {
	case c <- v:
		return true
	case <-ctx.Done():
		return false
	}
}

func (c channel) take(ctx context.Context) (v int) {
	select {
	case v = <-c:
	case <-ctx.Done():
	}
	return v
}

// A poller is woken by nothing but its own timer.
type poller chan int

const pollInterval = 200 * time.Microsecond

func (p poller) put(ctx context.Context, v int) bool {
	for ; ctx.Err() == nil; time.Sleep(pollInterval) {
		select {
		case p <- v:
			return true
		default:
		}
	}
	return false
}

func (p poller) take(ctx context.Context) int {
	for ; ctx.Err() == nil; time.Sleep(pollInterval) {
		select {
		case v := <-p:
			return v
		default:
		}
	}
	return 0
}

type queueSpec struct{ Items []int }

type queueState struct {
	sut queue
	ref *mbt.Reference[*queueSpec]
}

const capacity = 2

// queueModel checks a queue of the given capacity. With a timeout, a call may give up at any time.
func queueModel(newQueue func() queue, timeout time.Duration) mbt.Runnable {
	within := func(t *mbt.T, call func(context.Context)) func() {
		return func() {
			ctx := t.Context()
			if timeout > 0 {
				limited, cancel := context.WithTimeout(ctx, timeout)
				defer cancel()
				ctx = limited
			}
			call(ctx)
		}
	}
	m := mbt.New[*queueState]("queue")
	m.Clients(clients)
	m.Setup(func(t *mbt.T) *queueState { return &queueState{newQueue(), mbt.NewReference(t, "queue", &queueSpec{})} })
	m.Transition("put").Do(func(s *queueState, t *mbt.T) {
		v, ok := value(t), false
		ready := func(q *queueSpec) bool { return timeout > 0 || len(q.Items) < capacity }
		s.ref.CallWhen(t, ready, within(t, func(ctx context.Context) { ok = s.sut.put(ctx, v) }), func(q *queueSpec, t *mbt.T) {
			if ok || timeout == 0 {
				mbt.Equal(t, "put", ok, true)
				mbt.Equal(t, "had room", true, len(q.Items) < capacity)
				q.Items = append(q.Items, v)
			}
		})
	})
	m.Transition("take").Do(func(s *queueState, t *mbt.T) {
		var v int
		ready := func(q *queueSpec) bool { return timeout > 0 || len(q.Items) > 0 }
		s.ref.CallWhen(t, ready, within(t, func(ctx context.Context) { v = s.sut.take(ctx) }), func(q *queueSpec, t *mbt.T) {
			if v != 0 || timeout == 0 {
				mbt.Equal(t, "v", v, q.Items[0])
				q.Items = q.Items[1:]
			}
		})
	})
	return m
}

func newChannel() queue { return make(channel, capacity) }

func TestBufferedChannel(t *testing.T) { trial.Run(t, queueModel(newChannel, 0), mbt.Steps(steps)) }

func TestCallsThatTimeOut(t *testing.T) {
	trial.Run(t, queueModel(newChannel, 50*time.Microsecond), mbt.Steps(steps))
}

func TestQueueThatPolls(t *testing.T) {
	trial.Run(t, queueModel(func() queue { return make(poller, capacity) }, 0), mbt.Steps(steps))
}

// A send and its receive overlap, so the specification lets the value rest for a moment between them.
func TestUnbufferedChannel(t *testing.T) {
	type state struct {
		sut channel
		ref *mbt.Reference[*int]
	}
	never := func(*int) bool { return false }
	m := mbt.New[*state]("unbuffered")
	m.Clients(clients)
	m.Setup(func(t *mbt.T) *state { return &state{make(channel), mbt.NewReference(t, "in transit", new(0))} })
	m.Transition("send").Do(func(s *state, t *mbt.T) {
		v, sent := value(t), false
		s.ref.CallWhen(t, never, func() { sent = s.sut.put(t.Context(), v) }, func(inTransit *int, t *mbt.T) {
			mbt.Equal(t, "sent", sent, *inTransit == 0)
			if sent {
				*inTransit = v
			}
		})
	})
	m.Transition("receive").Do(func(s *state, t *mbt.T) {
		var v int
		s.ref.CallWhen(t, func(inTransit *int) bool { return *inTransit != 0 }, func() { v = s.sut.take(t.Context()) }, func(inTransit *int, t *mbt.T) {
			mbt.Equal(t, "v", v, *inTransit)
			*inTransit = 0
		})
	})
	trial.Run(t, m, mbt.Steps(steps))
}

// A drainer refuses new jobs as soon as close begins, which returns once the old ones are done.
type drainer struct {
	mu     sync.Mutex
	idle   sync.Cond
	jobs   int
	closed bool
}

func (d *drainer) begin() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.closed {
		d.jobs++
	}
	return !d.closed
}

func (d *drainer) finish(most int) int {
	d.mu.Lock()
	defer d.mu.Unlock()
	finished := min(most, d.jobs)
	d.jobs -= finished
	d.idle.Broadcast()
	return finished
}

func (d *drainer) close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for d.closed = true; d.jobs > 0; {
		d.idle.Wait()
	}
}

func TestCloseThatDrains(t *testing.T) {
	type spec struct {
		Jobs   int
		Closed bool
	}
	type state struct {
		sut drainer
		ref *mbt.Reference[*spec]
	}
	m := mbt.New[*state]("drainer")
	m.Clients(clients)
	m.Setup(func(t *mbt.T) *state {
		s := &state{ref: mbt.NewReference(t, "jobs", &spec{})}
		s.sut.idle.L = &s.sut.mu
		t.Cleanup(func() { s.sut.finish(steps) })
		return s
	})
	m.Transition("begin").Do(func(s *state, t *mbt.T) {
		var accepted bool
		s.ref.Call(t, func() { accepted = s.sut.begin() }, func(ref *spec, t *mbt.T) {
			mbt.Equal(t, "accepted", accepted, !ref.Closed)
			if accepted {
				ref.Jobs++
			}
		})
	})
	m.Transition("finish").Do(func(s *state, t *mbt.T) {
		var finished int
		s.ref.Call(t, func() { finished = s.sut.finish(1) }, func(ref *spec, t *mbt.T) {
			mbt.Equal(t, "finished", finished, min(ref.Jobs, 1))
			ref.Jobs -= finished
		})
	})
	m.Transition("close").Weight(0.4).Do(func(s *state, t *mbt.T) {
		s.ref.CallWhen(t, func(ref *spec) bool { return ref.Jobs == 0 }, s.sut.close, func(ref *spec, _ *mbt.T) { ref.Closed = true })
	})
	trial.Run(t, m, mbt.Steps(steps))
}
