// Package queue models a bounded queue. Its steps cost next to nothing, so that a campaign
// on it shows the cost of mbtrun itself.
package queue

import "github.com/gombat/gombat/mbt"

const capacity = 8

// A queue is a ring under test, with its reference.
type queue struct {
	ring       [capacity]int
	head, size int
	ref        []int
}

func (q *queue) hasRoom() bool  { return len(q.ref) < capacity }
func (q *queue) notEmpty() bool { return len(q.ref) > 0 }

func (q *queue) push(t *mbt.T) {
	v := t.Int("v", 0, 1000)
	q.ring[(q.head+q.size)%capacity] = v
	q.size++
	q.ref = append(q.ref, v)
}

func (q *queue) peek(t *mbt.T) { mbt.Equal(t, "result", q.ring[q.head], q.ref[0]) }
func (q *queue) len(t *mbt.T)  { mbt.Equal(t, "result", q.size, len(q.ref)) }

func (q *queue) pop(t *mbt.T) {
	q.peek(t)
	q.head, q.size = (q.head+1)%capacity, q.size-1
	q.ref = append(q.ref[:0], q.ref[1:]...)
}

// Passing returns a model in which no test fails.
func Passing() mbt.Runnable { return model(func(*mbt.T) *queue { return newQueue() }) }

// Failing returns a model in which every test fails, at its end. The message differs from
// test to test, which must not make a campaign keep them apart.
func Failing() mbt.Runnable {
	return model(func(t *mbt.T) *queue {
		q := newQueue()
		t.Cleanup(func() { t.Errorf("cannot close a queue that holds %v", q.ref) })
		return q
	})
}

func newQueue() *queue { return &queue{ref: make([]int, 0, capacity)} }

func model(setup func(*mbt.T) *queue) mbt.Runnable {
	m := mbt.New[*queue]("queue")
	m.Setup(setup)
	m.Transition("push").When("has room", (*queue).hasRoom).Do((*queue).push)
	m.Transition("pop").When("not empty", (*queue).notEmpty).Do((*queue).pop)
	m.Transition("peek").When("not empty", (*queue).notEmpty).Do((*queue).peek)
	m.Transition("len").Do((*queue).len)
	return m
}
