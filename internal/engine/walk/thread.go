package walk

import (
	"runtime"
	"sync/atomic"

	"github.com/gombat/gombat/internal/base/source"
)

// The walk runs on one goroutine at a time. An action that makes a call keeps its goroutine, so that
// a panic or a FailNow in the call is the action's, and the walk goes on in another. When the call has
// returned, the walk is lent to the action's goroutine until the step has ended. That goroutine is
// then idle, and takes the walk over at a later call. A test with no call has just one goroutine.

// A thread is a goroutine that can run the walk.
type thread struct {
	id   int64 // in a dump
	key  uintptr
	wake chan struct{}
	// retired says that the goroutine is exiting, and that another one ends the test. It is atomic
	// because it is also set for a call that is stuck, which has not synchronised with the walk since it began.
	retired atomic.Bool
}

// newThread makes the calling goroutine the one that runs the walk.
func (w *Walker) newThread() *thread {
	me := &thread{id: int64(source.GoroutineID()), key: source.GoroutineKey()}
	w.thread = me
	w.goroutine.Store(me.id)
	return me
}

// park waits until the thread is woken. It exits the goroutine if the test no longer needs it.
func (th *thread) park(t *Test) {
	<-th.wake
	if th.retired.Load() || !t.alive() {
		th.retired.Store(true)
		runtime.Goexit()
	}
}

// signal wakes whoever waits on a channel with room for one value, now or later.
func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// handTo gives the walk to a parked thread. The caller must not touch the walker until it gets that back.
func (w *Walker) handTo(th *thread) {
	w.thread = th
	w.goroutine.Store(th.id)
	w.publish()
	signal(th.wake)
}

// handOver gives the walk to an idle thread, or to a new one.
func (w *Walker) handOver() {
	c := w.calls
	if len(c.idle) == 0 {
		go w.takeUp(w.test)
		return
	}
	th := c.idle[len(c.idle)-1]
	c.idle = c.idle[:len(c.idle)-1]
	w.handTo(th)
}

// handBack returns the walk after the rest of an action, and waits until it is needed again.
func (w *Walker) handBack(t *Test, me *thread) {
	w.calls.idle = append(w.calls.idle, me)
	w.handTo(w.calls.lender)
	me.park(t)
}

// prepareToPark lets a thread be parked, and be woken if the watchdog ends the test.
func (c *calls) prepareToPark(th *thread) {
	if th.wake == nil {
		th.wake = make(chan struct{}, 1)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, known := c.threads[th]; !known {
		c.threads[th] = nil
	}
}

// wakeThreads makes the parked threads of a test that has ended exit.
func (t *Test) wakeThreads() {
	if c := t.calls.Load(); c != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		for th := range c.threads {
			signal(th.wake)
		}
	}
}
