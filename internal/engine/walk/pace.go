package walk

import (
	"slices"
	"time"
)

// A Pacer decides how the calls of a test overlap. Without one, every step waits until the calls
// before it have returned or are blocked.
type Pacer interface {
	// Overlap is asked while calls are in flight. It reports whether the next step begins without
	// waiting for them all. It may first wait for some, by Await.
	Overlap(*Walker) bool
	// Hold reports whether the call that the last step makes is to start only when it is waited for.
	Hold(*Walker) bool
}

// pace runs between the steps of a test with calls.
func (w *Walker) pace() {
	w.noteStep()
	if w.scheduler != nil { // it needs no barrier, and may run a call within the next action
		w.release(false)
	}
	if !w.mayOverlap() || w.Taken >= w.Limit || w.Pacer == nil || !w.Pacer.Overlap(w) {
		w.Settle()
	}
}

// mayOverlap reports whether there is anything that the next step could overlap. Variables and monitors
// must see each step by itself.
func (w *Walker) mayOverlap() bool {
	c := w.calls
	c.besideSUT = w.scheduler != nil && len(c.inFlight) == 0 && len(w.monitors)+w.numWithVariables == 0 && w.scheduler.HasOthers()
	return len(c.inFlight) > 0 || c.besideSUT
}

// IsScheduled reports whether a scheduler runs the test.
func (w *Walker) IsScheduled() bool { return w.cfg.Instrumented != nil }

// Overlaps reports whether a step that began now would do so without waiting for earlier calls.
func (w *Walker) Overlaps() bool {
	return w.calls != nil && w.calls.unsettled && (len(w.calls.inFlight) > 0 || w.calls.besideSUT)
}

// InFlight returns the number of calls that have been made, and whose actions have yet to go on.
func (w *Walker) InFlight() int { return len(w.calls.inFlight) }

// Caller returns the instance that has made the i-th of those calls, and whether that is expected to
// return soon: it is neither held nor blocked.
func (w *Walker) Caller(i int) (in *Instance, active bool) {
	k := w.calls.inFlight[i]
	return k.in, !k.held && !k.blocked
}

// Await releases the calls that are not held, waits for that of an instance, and finishes its action.
// If the call does not return, or nothing is left to overlap, Await settles the test.
func (w *Walker) Await(in *Instance) {
	c, k := w.calls, in.call
	k.held = false
	w.release(false)
	c.waiter.pause([]*call{k})
	// Settle would let time pass until a call that must return has, so no step would ever begin during its sleep.
	mustReturn := func(other *call) bool {
		return other != k && other.released && other.op != nil && other.op.ready == nil
	}
	if w.cfg.Bubble != nil && !c.anyReturned() && slices.ContainsFunc(c.inFlight, mustReturn) {
		c.waiter.waitUntil(c.anyReturned, minLastPatience, false)
	}
	w.exitOnVerdict()
	returned := k.returned()
	if returned {
		w.finishCall(k)
	}
	if !returned || !w.mayOverlap() {
		w.Settle()
	}
}

// Settle releases all calls, and finishes the actions of those that return, until the rest are blocked.
// It then checks what can be checked. Like Await, it ends the walk if the test fails.
func (w *Walker) Settle() {
	c := w.calls
	if c == nil || !c.unsettled {
		return
	}
	w.test.settling.Store(true)
	w.release(true)
	for {
		if len(c.inFlight) > 0 || w.scheduler != nil || w.looksAtSUT() {
			c.waiter.pause(c.inFlight)
		}
		w.exitOnVerdict()
		if w.finishReturned() {
			continue
		}
		w.checkReferences()
		due := w.dueCalls()
		if len(due) == 0 {
			break
		}
		if !c.waiter.waitUntil(c.anyReturned, w.cfg.CallTimeout, true) {
			w.exitOnVerdict()
			w.reportStuck(due, w.whyDue)
		}
	}
	w.test.settling.Store(false)
	c.unsettled, c.besideSUT = false, false
	if c.checksDue && !w.callsMayRun() {
		c.checksDue = false
		w.checkAfterStep()
	}
	if raceEnabled {
		w.checkRaces(w.test)
	}
	w.exitOnVerdict()
}

// looksAtSUT reports whether anything but actions may use the SUT.
func (w *Walker) looksAtSUT() bool {
	return len(w.monitors)+len(w.withInvariants)+w.numWithVariables > 0 || w.hasEndChecks
}

func (c *calls) anyReturned() bool { return slices.ContainsFunc(c.inFlight, (*call).returned) }

// finishReturned finishes the calls that have returned, and reports whether there were any.
func (w *Walker) finishReturned() (found bool) {
	for i := 0; i < len(w.calls.inFlight); {
		if k := w.calls.inFlight[i]; k.returned() {
			w.finishCall(k)
			found = true
		} else {
			i++
		}
	}
	return found
}

// dueCalls returns the blocked calls that must return.
func (w *Walker) dueCalls() (due []*call) {
	for _, k := range w.calls.inFlight {
		if k.op != nil && k.op.isReady() {
			due = append(due, k)
		}
	}
	return due
}

// settleForStep settles the test when no step can be made, and reports whether that may have changed.
func (w *Walker) settleForStep() bool {
	if w.calls == nil || !w.calls.unsettled {
		return false
	}
	w.Settle()
	return true
}

// waitForBlocked lets time pass when only a blocked call can move the test on, and reports whether one
// has returned. The test must be settled.
func (w *Walker) waitForBlocked() bool {
	c := w.calls
	if c == nil || len(c.inFlight) == 0 || c.waitedLast {
		return false
	}
	patience := minLastPatience
	for _, k := range c.inFlight {
		patience = max(patience, w.timesOf(k).patience())
	}
	return w.waitForBlockedUpTo(patience, false)
}

func (w *Walker) waitForBlockedUpTo(limit time.Duration, mustReturn bool) bool {
	c, began := w.calls, realNow()
	// A slow call may only now ask for the context, and can then wait for the test's end.
	over := func() bool { return c.anyReturned() || mustReturn && w.test.EndsSomething() }
	c.waitedLast = !c.waiter.waitUntil(over, limit, mustReturn)
	for _, k := range c.inFlight {
		if k.returned() {
			w.timesOf(k).returnedAfter(realNow() - began)
		} else if c.waitedLast {
			w.timesOf(k).stayedBlocked()
		}
	}
	c.unsettled = !c.waitedLast
	w.exitOnVerdict()
	w.Settle()
	return !c.waitedLast
}

// finishCalls gives the calls their time after the last step.
func (w *Walker) finishCalls() {
	w.Settle()
	for w.waitForBlocked() {
	}
	// If the test's end changes nothing, a call that is only slow can still be checked.
	for len(w.calls.inFlight) > 0 && !w.test.EndsSomething() {
		if !w.waitForBlockedUpTo(w.cfg.CallTimeout, true) {
			w.reportStuck(w.calls.inFlight, whyNotReleased)
			w.exitOnVerdict()
		}
	}
}
