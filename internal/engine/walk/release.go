package walk

import (
	"math/rand/v2"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/schedule"
)

// Go orders the goroutines here, so no seed could make a race repeat, and this file draws from math/rand.

// A barrier makes the calls that are released together start within nanoseconds of each other. Most
// races need that, and waking a goroutine takes microseconds.
type barrier struct {
	size    int32 // how many can spin at once
	arrived atomic.Int32
	// notifies says that the walk waits until the calls have started.
	notifies bool
}

// release starts the calls that have been made since the last release: all, or those that are not held.
func (w *Walker) release(all bool) {
	t, c := w.test, w.calls
	var buffer [8]*call
	group, b := buffer[:0], &barrier{notifies: w.cfg.Bubble != nil}
	for _, k := range c.inFlight {
		if k.released || k.held && !all {
			b.notifies = b.notifies || k.blocked
			continue
		}
		k.released, k.held, k.barrier = true, false, b
		switch {
		case k.op == nil:
			k.times = w.timesOf(k)
			k.patience = max(k.times.patience(), w.briefPatience())
		case k.op.ready == nil:
			k.patience = readyPatience
		default:
			k.patience = w.briefPatience()
		}
		if k.op != nil {
			w.releaseOperation(k.op, k.step, k.in)
		}
		if w.scheduler != nil {
			k.goroutine = w.scheduler.Watch(k.step)
		}
		if raceEnabled {
			// If the calls read the clock before they start, the detector would take that for synchronisation.
			k.began.Store(t.clock.Add(1))
		}
		group, b.notifies = append(group, k), b.notifies || k.patience < time.Millisecond
	}
	if len(group) > 1 && w.scheduler == nil {
		b.size = int32(min(len(group), runtime.GOMAXPROCS(0)))
		rand.Shuffle(len(group), func(i, j int) { group[i], group[j] = group[j], group[i] })
	}
	if b.notifies {
		c.starting.Add(int32(len(group)))
	}
	t.running.Add(int32(len(group)))
	w.publish()
	for _, k := range group {
		signal(k.thread.wake)
	}
}

// pass is called just before the function of a call.
func (b *barrier) pass(t *Test, c *calls, k *call) {
	if !raceEnabled {
		k.began.Store(t.clock.Add(1))
	}
	if b.notifies && c.starting.Add(-1) == 0 {
		signal(c.wakeup)
	}
	if b.size < 2 {
		return
	}
	// The calls may reach what they race for after different times, so each waits a little more.
	delay := rand.IntN(1 << rand.IntN(maxDelayBits))
	if b.arrived.Add(1) < b.size {
		b.spin()
	}
	for range delay {
		b.arrived.Load()
	}
}

const (
	// maxDelayBits makes the longest delay about a microsecond.
	maxDelayBits = 12
	// maxSpin is for a partner that gets no processor.
	maxSpin = 200 * time.Microsecond
)

func (b *barrier) spin() {
	const loadsPerClockReading = 1 << 10
	for began := realNow(); (realNow() - began).Abs() < maxSpin; {
		for range loadsPerClockReading {
			if b.arrived.Load() >= b.size {
				return
			}
		}
	}
}

// Yield may hold the calling goroutine back while others run. It does not sleep, which in a bubble would
// wait for ever on a goroutine that needs a mutex of the caller's.
func (h *Handle) Yield(name string) {
	if h.use.Load() == ofEffect {
		h.checkUse("a Yield", true)
	}
	t := h.test
	if g := schedule.Current(); g != nil {
		// The race detector would take the cache of callers, or fmt's pool, for synchronisation in the SUT.
		caller := source.Caller
		if raceEnabled {
			caller = source.UncachedCaller
		}
		g.Point(schedule.Site("Yield(" + strings.ReplaceAll(text.Name(name), " ", "_") + ") " + string(caller())))
		return
	}
	if !t.alive() || t.over.Load() {
		return
	}
	if !t.yielded.Load() {
		t.yielded.Store(true)
	}
	if rand.IntN(2) == 0 {
		return
	}
	othersMayRun := func() bool { return t.running.Load() > 1 || t.running.Load() == 1 && !t.settling.Load() }
	alone := !othersMayRun()
	most := 5 * time.Microsecond // for a goroutine of the SUT's own
	if !alone {
		// A few holds in a test are long, for calls that do I/O, or for many calls to go by.
		const longHolds = 2
		most = 40 * time.Microsecond
		if rand.IntN(16) == 0 && t.longHolds.Add(1) <= longHolds {
			most = 250 * time.Microsecond << rand.IntN(5)
		}
	}
	enough := t.returns.Load() + [...]int32{1, 1, 2, 16}[rand.IntN(4)]
	for began := realNow(); (realNow()-began).Abs() < most && (alone || t.returns.Load() < enough && othersMayRun()); {
		runtime.Gosched()
	}
}
