package collections

import (
	"errors"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gombat/gombat/mbt"
)

// A Queue describes a bounded blocking queue of type Q, with elements E, to [QueueModel].
// New, Put, Take and Close are required.
type Queue[Q, E any] struct {
	// New returns an empty queue, once for each test.
	New func(t *mbt.T, capacity int) Q

	// Capacities has those to try; the default is 1, 2 and 3. At 0, a Put waits for a Take, as on
	// an unbuffered channel. Keep them small, or no test will fill the queue.
	Capacities []int

	// Element turns a number into an element, a different one for each number. It may be nil if E
	// is int, string or any. Elements are compared as by [mbt.Equal].
	Element func(n int) E

	// Put waits for room, and adds an element. It returns false if the queue is closed first.
	Put func(q Q, element E) (ok bool)
	// Take waits for an element, and removes the oldest. It returns false if the queue is closed
	// and empty.
	Take func(q Q) (element E, ok bool)
	// Close wakes every call that waits, and does not wait for the queue to be emptied. It is
	// called once, at the end of the test at the latest.
	Close func(q Q)

	// NoPutAfterClose makes the model close the queue only when every Put has returned, and put
	// nothing afterwards. A bare channel needs that.
	NoPutAfterClose bool
	// CloseDiscards allows Take to return false from a closed queue that still has elements.
	CloseDiscards bool
}

// Three clients may wait at once, which a Close that wakes only some of them cannot hide. The
// fourth is there to wake them.
const (
	queueClients = 4
	maxWaiting   = queueClients - 1
)

// errQueueClosed is the outcome of a Put or a Take that has returned false.
var errQueueClosed = errors.New("closed")

// QueueModel returns the contract of a bounded blocking queue. Four clients put, take and close at
// once. Each element must come out once and in order, and a Put must wait while the queue is full.
// A call that goes on waiting although it could return, as after a lost wake-up, fails as "stuck".
//
// Run it with [mbt.Synctest] if the queue waits on channels or a [sync.Cond]. A stuck call is then
// known at once, and not only after the [mbt.StepTimeout].
func QueueModel[Q, E any](ops Queue[Q, E]) mbt.Runnable {
	ops.Capacities = slices.Clone(ops.Capacities)
	if len(ops.Capacities) == 0 {
		ops.Capacities = []int{1, 2, 3}
	}

	m := mbt.New[*queueState[Q, E]]("queue contract")
	m.Clients(queueClients)
	m.Setup(ops.setUp)
	m.Initial("working")
	m.Final("done")

	put := m.Transition("put").When("a client is left to take", (*queueState[Q, E]).mayPut).Try((*queueState[Q, E]).put)
	m.Transition("take").When("a client is left to put", (*queueState[Q, E]).mayTake).
		Try((*queueState[Q, E]).take).Catch(errQueueClosed, "done")
	closing := m.Transition("close").Weight(0.1).When("open", (*queueState[Q, E]).open).Do((*queueState[Q, E]).close)

	if ops.NoPutAfterClose {
		put.When("open", (*queueState[Q, E]).open)
		closing.When("every put can return", func(s *queueState[Q, E]) bool { return s.excess() <= 0 })
	} else {
		put.Catch(errQueueClosed, "")
	}
	return m
}

// queueSpec is the specification's state. Elements are numbered from 1, as their Puts begin.
//
// It has no bound, since no single instant of a Put fits a capacity of 0: the element enters before
// the Take that makes room for it. So the bound is checked apart, when a Put returns.
type queueSpec struct {
	Elements []int
	Closed   bool
	// Entered has the elements that have ever been in the queue, sorted. The state is copied for
	// each order that is tried, and a map would be slow to copy.
	Entered []int
}

func (q *queueSpec) hasEntered(n int) bool { return slices.Contains(q.Entered, n) }

func (q *queueSpec) enter(n int) {
	q.Elements, q.Entered = append(q.Elements, n), append(q.Entered, n)
	slices.Sort(q.Entered)
}

type queueState[Q, E any] struct {
	ops      Queue[Q, E]
	sut      Q
	capacity int
	ref      *mbt.Reference[*queueSpec]

	// These count calls as they begin. Guards read nothing else, so they do not depend on timing.
	puts, takes int
	closing     bool

	accepted    int // counts the Puts that have returned true
	pendingPuts sync.WaitGroup
	offered     atomic.Int64 // is a copy of puts that a running call may read
}

func (ops Queue[Q, E]) setUp(t *mbt.T) *queueState[Q, E] {
	if ops.New == nil || ops.Put == nil || ops.Take == nil || ops.Close == nil {
		t.Fatal("a Queue needs New, Put, Take and Close, and one of them is nil")
	}
	if slices.Min(ops.Capacities) < 0 {
		t.Fatalf("Queue.Capacities is %v; none may be negative", ops.Capacities)
	}
	ops.Element = numbered(t, "Queue.Element", ops.Element)
	capacity := mbt.Pick(t, "capacity", ops.Capacities)
	ref := mbt.NewReference(t, "queue", &queueSpec{})
	s := &queueState[Q, E]{ops: ops, sut: ops.New(t, capacity), capacity: capacity, ref: ref}
	t.Cleanup(s.release)
	return s
}

// excess is the number of Puts that have to wait for a further Take, while the queue is open.
func (s *queueState[Q, E]) excess() int { return s.puts - s.takes - s.capacity }

func (s *queueState[Q, E]) open() bool    { return !s.closing }
func (s *queueState[Q, E]) mayPut() bool  { return s.closing || s.excess() < maxWaiting }
func (s *queueState[Q, E]) mayTake() bool { return s.closing || s.takes-s.puts < maxWaiting }

// room is the number of further Puts that may return true before another Take begins.
func (s *queueState[Q, E]) room() int { return s.capacity + s.takes - s.accepted }

// putIsReady counts on a waiting Take only where there is no buffer. Otherwise a Take that is
// stuck would get a Put blamed too.
func (s *queueState[Q, E]) putIsReady(q *queueSpec) bool {
	return q.Closed || len(q.Elements) < s.capacity || s.capacity == 0 && s.room() > 0
}

func (s *queueState[Q, E]) put(t *mbt.T) error {
	s.puts++
	n, element := s.puts, s.ops.Element(s.puts)
	mbt.Record(t, "element", element)

	var ok bool
	s.offered.Store(int64(n))
	s.pendingPuts.Add(1)
	s.ref.CallWhen(t, s.putIsReady, func() {
		defer s.pendingPuts.Done()
		ok = s.ops.Put(s.sut, element)
	}, func(q *queueSpec, t *mbt.T) {
		mbt.Equal(t, "ok", ok, !q.Closed || q.hasEntered(n))
		if ok && !q.hasEntered(n) {
			q.enter(n)
		}
	})
	if !ok {
		return errQueueClosed
	}
	s.accepted++
	if s.room() < 0 {
		t.Fatalf("Put returned although the queue is full: its capacity is %d, and it has accepted %d while %d may have been taken", s.capacity, s.accepted, s.takes)
	}
	return nil
}

func (s *queueState[Q, E]) take(t *mbt.T) error {
	s.takes++
	var got E
	var ok bool
	var offered int
	s.ref.CallWhen(t, func(q *queueSpec) bool { return q.Closed || len(q.Elements) > 0 }, func() {
		got, ok = s.ops.Take(s.sut)
		offered = int(s.offered.Load())
	}, func(q *queueSpec, t *mbt.T) {
		if ok && len(q.Elements) == 0 && !q.Closed {
			s.handOver(q, got, offered)
		}
		switch {
		case ok && len(q.Elements) == 0:
			t.Fatalf("Take returned %v from an empty queue", got)
		case ok:
			mbt.Equal(t, "element", got, s.ops.Element(q.Elements[0]))
			q.Elements = q.Elements[1:]
		case !q.Closed:
			t.Fatal("Take returned false from an open queue")
		case len(q.Elements) > 0 && !s.ops.CloseDiscards:
			t.Fatal("Take returned false from a closed queue that still has elements; if that is intended, set CloseDiscards")
		}
	})
	if !ok {
		return errQueueClosed
	}
	return nil
}

// handOver lets an element enter on behalf of a Put that has not returned. Otherwise no order would
// fit without that Put, and the verdict would wait for it instead of finding it stuck.
func (s *queueState[Q, E]) handOver(q *queueSpec, element E, offered int) {
	for n := 1; n <= offered; n++ {
		if !q.hasEntered(n) && reflect.DeepEqual(element, s.ops.Element(n)) {
			q.enter(n)
			return
		}
	}
}

func (s *queueState[Q, E]) close(t *mbt.T) {
	s.closing = true
	s.ref.Call(t, s.closeSUT, func(q *queueSpec, _ *mbt.T) { q.Closed = true })
}

func (s *queueState[Q, E]) closeSUT() {
	if s.ops.NoPutAfterClose {
		s.pendingPuts.Wait()
	}
	s.ops.Close(s.sut)
}

// release lets the calls return that still wait when the test ends.
func (s *queueState[Q, E]) release() {
	if s.closing {
		return
	}
	if s.ops.NoPutAfterClose {
		for range s.excess() {
			s.ops.Take(s.sut)
		}
	}
	s.closeSUT()
}
