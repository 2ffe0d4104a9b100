package walk

import (
	"runtime"
	"slices"
	"syscall"
	"testing/synctest"
	"time"
)

// A waiter knows when the goroutines of a test are blocked, and lets time pass.
type waiter interface {
	// pause waits until each of some calls has returned, or seems to be blocked.
	pause([]*call)
	// waitUntil lets time pass until a condition holds, and reports whether it does. A change that
	// comes without calls.wakeup is noticed late. The limit is in real time, and 0 is none. mustHold says
	// that the test fails otherwise.
	waitUntil(holds func() bool, limit time.Duration, mustHold bool) bool
	// timedOut reports whether the last wait that was in vain has taken its whole limit.
	timedOut() bool
}

// realNow reads a clock that a synctest bubble does not fake.
func realNow() time.Duration {
	var now syscall.Timeval
	_ = syscall.Gettimeofday(&now) // it cannot fail for a valid address
	return time.Duration(now.Nano())
}

// waitForStart sleeps until the released calls run. A walk that spins any earlier keeps the processor
// that one of them needs to meet the others at their barrier.
func (c *calls) waitForStart() {
	for c.starting.Load() > 0 {
		<-c.wakeup
	}
}

// realTime is the waiter outside a bubble. It cannot know that a call is blocked, and takes it to be
// once the call's patience has run out.
type realTime struct {
	w     *Walker
	test  *Test
	calls *calls
	timer *time.Timer
}

func (r *realTime) pause(calls []*call) {
	if len(calls) == 0 {
		return
	}
	r.calls.waitForStart()
	began, waited := time.Now(), time.Duration(0)
	for {
		var patience time.Duration
		for _, k := range calls {
			if !k.returned() {
				patience = max(patience, k.patience)
			}
		}
		if waited >= patience {
			break
		}
		r.sleep(patience - waited)
		waited = time.Since(began)
	}
	for _, k := range calls {
		returned := k.returned()
		switch {
		case k.blocked || k.times == nil:
		case returned:
			k.times.returnedAfter(waited)
		default:
			k.times.stayedBlocked()
		}
		if !returned {
			k.blocked, k.patience = true, r.w.briefPatience()
		}
	}
}

// sleep waits for a wakeup, for at most some time and at most a fraction of the StepTimeout. It returns
// for how long it was willing to wait, or 0 if it was woken.
func (r *realTime) sleep(most time.Duration) time.Duration {
	defer r.test.exitIfEnded()
	r.w.showProgress()
	if most < time.Millisecond { // an idle process does not wake for a timer any sooner
		for began := time.Now(); time.Since(began) < most; runtime.Gosched() {
			select {
			case <-r.calls.wakeup:
				return 0
			default:
			}
		}
		return most
	}
	most = min(most, time.Second)
	if timeout := r.w.cfg.StepTimeout; timeout > 0 {
		most = min(most, max(timeout/checksPerTimeout, time.Microsecond))
	}
	if r.timer == nil {
		r.timer = time.NewTimer(most)
	} else {
		r.timer.Reset(most)
	}
	select {
	case <-r.calls.wakeup:
		return 0
	case <-r.timer.C:
		runtime.Gosched() // as the watchdog does, for a call that only waits for a processor
		return most
	}
}

// waitUntil adds up its sleeps, and reads no clock, so that a suspended process is not taken for stuck.
func (r *realTime) waitUntil(holds func() bool, limit time.Duration, _ bool) bool {
	if limit == 0 {
		limit = forever
	}
	for nap := time.Millisecond; limit > 0 && !holds(); nap = min(2*nap, time.Second) {
		limit -= r.sleep(min(limit, nap))
	}
	return holds()
}

func (*realTime) timedOut() bool { return true }

const forever = time.Duration(1<<63 - 1)

// fakeTime is the waiter in a synctest bubble.
type fakeTime struct {
	w        *Walker
	test     *Test
	calls    *calls
	timer    *time.Timer
	hitLimit bool
}

func (f *fakeTime) pause(calls []*call) {
	// While other calls are to go on running, waiting for all to block would end their overlap.
	if len(calls) == 1 && !f.test.settling.Load() && !f.test.over.Load() {
		const yields = 64
		f.calls.waitForStart()
		for i := 0; i < yields && !calls[0].returned(); i++ {
			runtime.Gosched()
		}
		if calls[0].returned() {
			return
		}
	}
	f.waitForAllBlocked()
	for _, k := range calls {
		k.blocked = !k.returned()
	}
}

func (f *fakeTime) waitForAllBlocked() {
	f.calls.inWait.Store(new(slices.Clone(f.calls.inFlight)))
	synctest.Wait()
	f.test.exitIfEnded()
	f.calls.inWait.Store(nil)
	f.w.showProgress()
}

// waitUntil sleeps for ever longer spans. If no timer is left, a year passes in microseconds. A ticker
// makes each span cost real time, and the spans then stop growing.
func (f *fakeTime) waitUntil(holds func() bool, limit time.Duration, _ bool) bool {
	// A single slow span may be the machine's doing.
	const slowSpans, minSlowTime = 3, 100 * time.Microsecond
	if limit == 0 {
		limit = forever
	}
	if f.timer == nil {
		f.timer = time.NewTimer(year)
	}
	defer f.timer.Stop()
	f.hitLimit = false
	began, slow := realNow(), 0
	for span, end := time.Millisecond, time.Now().Add(year); !holds() && time.Now().Before(end) && !f.hitLimit; {
		before := realNow()
		f.timer.Reset(min(span, time.Until(end)))
		f.calls.inWait.Store(new(slices.Clone(f.calls.inFlight)))
		select {
		case <-f.calls.wakeup:
		case <-f.timer.C:
		}
		f.waitForAllBlocked()
		now := realNow()
		if now-before > min(max(limit/(4*checksPerTimeout), minSlowTime), time.Second) {
			slow++
		} else {
			span = min(4*span, year)
		}
		f.hitLimit = slow >= slowSpans && now-began > limit
	}
	return holds()
}

func (f *fakeTime) timedOut() bool { return f.hitLimit }
