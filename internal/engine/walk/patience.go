package walk

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/gombat/gombat/internal/base/source"
)

// In real time, a slow call looks like a blocked one. Taking it for blocked only adds overlap, unless the
// test ends: then its checks are ignored. So the first waits for a transition's calls are long. They get
// shorter once its calls have stayed blocked, but not shorter than those have taken to return.

const (
	// readyPatience is for a call that must return. After it, the actions of other calls are
	// finished, in case it waits for one of them.
	readyPatience = 100 * time.Millisecond
	// These are the first waits for a plain call, and for one whose reference says that it may block.
	firstPatience, firstPatienceIfNotReady = time.Second, 100 * time.Millisecond
	// minLastPatience is the shortest wait before a test is ended for its blocked calls.
	minLastPatience = 200 * time.Microsecond
)

// briefPatience is about how long a goroutine takes to block, or to return once it has been woken. A
// replay can afford to make sure.
func (w *Walker) briefPatience() time.Duration {
	if w.script != nil {
		return 100 * time.Microsecond
	}
	return 20 * time.Microsecond
}

// CallTimes holds how long the calls of each transition have taken in a run. The zero value is ready.
type CallTimes struct{ byTransition sync.Map }

type transitionKey struct {
	name string
	pos  source.Pos
}

// callTimes may lose an update if several workers change it at once, which does no harm.
type callTimes struct{ allowance, longest atomic.Int64 }

func (w *Walker) timesOf(k *call) *callTimes {
	key := transitionKey{k.transition.Name, k.transition.Pos}
	times, known := w.cfg.CallTimes.byTransition.Load(key)
	if !known {
		first := &callTimes{}
		first.allowance.Store(int64(firstPatience))
		if k.op != nil {
			first.allowance.Store(int64(firstPatienceIfNotReady))
		}
		if w.cfg.StepTimeout > 0 {
			first.allowance.Store(min(first.allowance.Load(), int64(w.cfg.StepTimeout)))
		}
		times, _ = w.cfg.CallTimes.byTransition.LoadOrStore(key, first)
	}
	return times.(*callTimes)
}

func (c *callTimes) patience() time.Duration {
	return time.Duration(max(c.allowance.Load(), 4*c.longest.Load()))
}

func (c *callTimes) returnedAfter(d time.Duration) {
	if int64(d) > c.longest.Load() {
		c.longest.Store(int64(d))
	}
}

// stayedBlocked also lowers the longest time, which may have been the machine's doing.
func (c *callTimes) stayedBlocked() {
	c.allowance.Store(c.allowance.Load() / 8)
	c.longest.Store(c.longest.Load() / 4 * 3)
}
