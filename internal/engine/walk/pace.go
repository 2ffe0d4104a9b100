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
	c := w.calls
	overlap := len(c.inFlight) > 0 && w.Taken < w.Limit && w.Pacer != nil && w.Pacer.Overlap(w)
	if !overlap || len(c.inFlight) == 0 {
		w.Settle()
	}
}

// Overlaps reports whether a step that began now would do so without waiting for earlier calls.
func (w *Walker) Overlaps() bool {
	return w.calls != nil && w.calls.unsettled && len(w.calls.inFlight) > 0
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
// If the call does not return, Await settles the test.
func (w *Walker) Await(in *Instance) {
	k := in.call
	k.held = false
	w.release(false)
	w.calls.waiter.pause([]*call{k})
	w.exitOnVerdict()
	if k.returned() {
		w.finishCall(k)
	} else {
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
		if len(c.inFlight) > 0 || w.looksAtSUT() {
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
		if !c.waiter.waitUntil(c.anyReturned, w.cfg.CallTimeout) {
			w.exitOnVerdict()
			w.reportStuck(due, w.whyDue)
		}
	}
	w.test.settling.Store(false)
	c.unsettled = false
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
	return w.waitForBlockedUpTo(patience)
}

func (w *Walker) waitForBlockedUpTo(limit time.Duration) bool {
	c, began := w.calls, realNow()
	c.waitedLast = !c.waiter.waitUntil(c.anyReturned, limit)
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
		if !w.waitForBlockedUpTo(w.cfg.CallTimeout) {
			w.reportStuck(w.calls.inFlight, whyNotReleased)
			w.exitOnVerdict()
		}
	}
}
