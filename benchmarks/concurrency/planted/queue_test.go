package planted

import (
	"sync"

	"github.com/gombat/gombat/mbt"
)

// A queueBug selects what is wrong with the queue.
type queueBug int

// The bugs of the queue.
const (
	noBug queueBug = iota
	// lostWakeUp makes Put wake a taker only if the queue was empty. Of two takers, one then sleeps
	// on if two puts come before the first of them has run.
	lostWakeUp
	// closeWakesOne makes Close signal where it should broadcast.
	closeWakesOne
)

const capacity = 2

type queue struct {
	mu                sync.Mutex
	notEmpty, notFull sync.Cond
	items             []int
	closed            bool
	bug               queueBug
}

func (q *queue) put(v int) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.items) == capacity && !q.closed {
		q.notFull.Wait()
	}
	if q.closed {
		return false
	}
	q.items = append(q.items, v)
	if q.bug != lostWakeUp || len(q.items) == 1 {
		q.notEmpty.Signal()
	}
	return true
}

func (q *queue) take() (v int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.items) == 0 && !q.closed {
		q.notEmpty.Wait()
	}
	if len(q.items) > 0 {
		v, q.items = q.items[0], q.items[1:]
		q.notFull.Signal()
	}
	return v
}

func (q *queue) close(wakeAll bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	for _, waiters := range []*sync.Cond{&q.notEmpty, &q.notFull} {
		if wakeAll {
			waiters.Broadcast()
		} else {
			waiters.Signal()
		}
	}
}

type queueSpec struct {
	Items  []int
	Closed bool
}

type queueState struct {
	sut *queue
	ref *mbt.Reference[*queueSpec]
}

// blockingQueue returns a bounded blocking queue with Close.
func blockingQueue(bug queueBug) mbt.Runnable {
	m := mbt.New[*queueState]("queue")
	m.Clients(4)
	m.Setup(func(t *mbt.T) *queueState {
		q := &queue{bug: bug}
		q.notEmpty.L, q.notFull.L = &q.mu, &q.mu
		t.Cleanup(func() { q.close(true) })
		return &queueState{q, mbt.NewReference(t, "queue", &queueSpec{})}
	})
	m.Transition("put").Do(func(s *queueState, t *mbt.T) {
		v, ok := t.Int("v", 1, 9), false
		hasRoom := func(q *queueSpec) bool { return len(q.Items) < capacity || q.Closed }
		s.ref.CallWhen(t, hasRoom, func() { ok = s.sut.put(v) }, func(q *queueSpec, t *mbt.T) {
			mbt.Equal(t, "ok", ok, !q.Closed)
			if !hasRoom(q) {
				t.Fatal("put into a full queue")
			} else if ok {
				q.Items = append(q.Items, v)
			}
		})
	})
	m.Transition("take").Do(func(s *queueState, t *mbt.T) {
		var v int
		hasItem := func(q *queueSpec) bool { return len(q.Items) > 0 || q.Closed }
		s.ref.CallWhen(t, hasItem, func() { v = s.sut.take() }, func(q *queueSpec, t *mbt.T) {
			if len(q.Items) == 0 {
				mbt.Equal(t, "closed", v == 0, true)
				mbt.Equal(t, "closed", true, q.Closed)
				return
			}
			mbt.Equal(t, "v", v, q.Items[0])
			q.Items = q.Items[1:]
		})
	})
	m.Transition("close").Weight(0.1).Do(func(s *queueState, t *mbt.T) {
		s.ref.Call(t, func() { s.sut.close(bug != closeWakesOne) }, func(q *queueSpec, _ *mbt.T) { q.Closed = true })
	})
	return m
}
