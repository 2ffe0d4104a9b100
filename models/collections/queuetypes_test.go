package collections

import (
	"sync"

	"github.com/gombat/gombat/mbt"
)

func channelOps() Queue[chan int, int] {
	return Queue[chan int, int]{
		New:             func(_ *mbt.T, capacity int) chan int { return make(chan int, capacity) },
		Capacities:      []int{0, 1, 2},
		Put:             func(c chan int, n int) bool { c <- n; return true },
		Take:            func(c chan int) (int, bool) { n, ok := <-c; return n, ok },
		Close:           func(c chan int) { close(c) },
		NoPutAfterClose: true,
	}
}

func oversizedOps() Queue[chan int, int] {
	ops := channelOps()
	ops.New = func(_ *mbt.T, capacity int) chan int { return make(chan int, max(capacity, 1)) }
	return ops
}

// A stoppable is a channel that a second one closes, so that a Put may be pending then.
type stoppable struct {
	elements chan string
	done     chan struct{}
}

func (q stoppable) put(element string) bool {
	select {
	case <-q.done:
		return false
	default:
	}
	select {
	case <-q.done:
		return false
	case q.elements <- element:
		return true
	}
}

func (q stoppable) take() (string, bool) {
	select {
	case <-q.done:
		return "", false
	case element := <-q.elements:
		return element, true
	}
}

func stoppableOps(closeDiscards bool) Queue[stoppable, string] {
	return Queue[stoppable, string]{
		New: func(_ *mbt.T, capacity int) stoppable {
			return stoppable{make(chan string, capacity), make(chan struct{})}
		},
		Capacities:    []int{0, 1, 2},
		Put:           stoppable.put,
		Take:          stoppable.take,
		Close:         func(q stoppable) { close(q.done) },
		CloseDiscards: closeDiscards,
	}
}

type queueBug int

const (
	noQueueBug queueBug = iota
	wakesOnlyIfEmpty
	wakesNoPutter
	closeWakesOneTaker
	closeWakesOnePutter
	waitsOnce
	takesNewest
)

// A condQueue is the usual queue of a mutex and two conditions, with at most one bug.
type condQueue struct {
	mu                sync.Mutex
	notEmpty, notFull sync.Cond
	elements          []int
	capacity          int
	closed            bool
	bug               queueBug
	yield             func(name string)
}

// wait leaves a gap between a wake-up and the lock, in which another call may come first.
func (q *condQueue) wait(c *sync.Cond) {
	c.Wait()
	q.mu.Unlock()
	q.yield("woken")
	q.mu.Lock()
}

func (q *condQueue) put(n int) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.elements) >= q.capacity && !q.closed {
		q.wait(&q.notFull)
		if q.bug == waitsOnce {
			break
		}
	}
	if q.closed {
		return false
	}
	q.elements = append(q.elements, n)
	if q.bug != wakesOnlyIfEmpty || len(q.elements) == 1 {
		q.notEmpty.Signal()
	}
	return true
}

func (q *condQueue) take() (n int, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.elements) == 0 && !q.closed {
		q.wait(&q.notEmpty)
	}
	last := len(q.elements) - 1
	switch {
	case last < 0:
		return 0, false
	case q.bug == takesNewest:
		n, q.elements = q.elements[last], q.elements[:last]
	default:
		n, q.elements = q.elements[0], q.elements[1:]
	}
	if q.bug != wakesNoPutter {
		q.notFull.Signal()
	}
	return n, true
}

func (q *condQueue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	wake := func(c *sync.Cond, onlyOne bool) {
		if onlyOne {
			c.Signal()
		} else {
			c.Broadcast()
		}
	}
	wake(&q.notEmpty, q.bug == closeWakesOneTaker)
	wake(&q.notFull, q.bug == closeWakesOnePutter)
}

func condQueueOps(bug queueBug) Queue[*condQueue, int] {
	return Queue[*condQueue, int]{
		New: func(t *mbt.T, capacity int) *condQueue {
			q := &condQueue{capacity: capacity, bug: bug, yield: t.Yield}
			q.notEmpty.L, q.notFull.L = &q.mu, &q.mu
			return q
		},
		Put:   (*condQueue).put,
		Take:  (*condQueue).take,
		Close: (*condQueue).close,
	}
}

// forgetfulOps returns an unbuffered queue whose Put hands its element over, and then sleeps until Close.
func forgetfulOps() Queue[stoppable, string] {
	ops := stoppableOps(true)
	ops.Capacities = []int{0}
	ops.Put = func(q stoppable, element string) bool {
		ok := q.put(element)
		<-q.done
		return ok
	}
	return ops
}
