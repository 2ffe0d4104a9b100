package walk

import (
	"time"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/tb"
)

// releasePatience is how long calls are given to return after the context has ended, or a cleanup has run.
const releasePatience = 300 * time.Microsecond

// endCalls ends the context of a test with calls, and runs its cleanups. After each of these it finishes
// the calls that return.
func (w *Walker) endCalls(t *Test) {
	c := w.calls
	w.noteUnfinishedCalls()
	t.over.Store(true)
	w.release(true)
	t.CancelContext()
	w.runCleanups(0)
	limit := w.cfg.CallTimeout
	if t.Failed() { // it is probably a call that has been found stuck
		limit = min(limit, readyPatience/10)
	}
	for began := realNow(); len(c.inFlight) > 0 && !c.leaked; w.runCleanups(0) {
		if !c.waiter.waitUntil(c.anyReturned, limit, true) {
			c.leaked = true
			w.reportStuck(c.inFlight, whyNotReleased)
		}
		// Nothing has happened that could have released it, so it was only slow.
		for _, k := range c.inFlight {
			if took := realNow() - began; k.returned() && took > readyPatience {
				w.timesOf(k).returnedAfter(took + firstPatience)
			}
		}
	}
	c.leaked = c.leaked || len(c.inFlight) > 0
	for _, k := range c.inFlight {
		c.idle = append(c.idle, k.thread)
	}
	for _, th := range c.idle {
		th.retired.Store(true)
		signal(th.wake)
	}
}

// noteUnfinishedCalls counts the steps whose calls have failed, and marks those in flight as late. A late
// step has no outcome, so it counts only if it could have had no other than to stay in its state.
func (w *Walker) noteUnfinishedCalls() {
	for i, timing := range w.Tape.timings {
		step := &w.Tape.Steps[i]
		switch e, slots := step.Edge, w.instances[step.Instance].slots; {
		case !timing.isCall || step.Outcome != unfinished:
		case timing.Failed || w.instances[step.Instance].call == nil:
			slots[e.FailedSlot]++
		case len(e.Arrivals) == 1 && e.Ordinary.To == e.From:
			slots[e.Ordinary.Slot]++
		}
	}
	for _, k := range w.calls.inFlight {
		k.late.Store(true)
		w.noteResults(k)
		timing := &w.Tape.timings[k.step]
		timing.Began = max(timing.Began, k.began.Load())
		if k.returned() || !k.blocked { // the test has failed, and has not waited for it
			timing.Ended = max(k.ended.Load(), timing.Began)
		}
		key := tally.CounterKey{Kind: tally.Called, Name: transitionName(k.in, k.transition)}
		if w.cfg.Bubble == nil && k.op == nil && k.blocked {
			key.Kind = tally.CutOff
		}
		w.addCount(key, k.transition.ActionPos, 1)
	}
}

// runCleanups runs the cleanups until only some are left.
func (w *Walker) runCleanups(keep int) {
	t, c := w.test, w.calls
	for {
		for _, k := range c.inFlight {
			k.blocked, k.patience = true, releasePatience
		}
		if len(c.inFlight) > 0 {
			c.waiter.pause(c.inFlight)
		}
		if w.finishReturned() {
			continue
		}
		if t.Cleanups() <= keep {
			return
		}
		w.runCleanup(t.NextCleanup())
	}
}

// runCleanup runs a cleanup on a goroutine of its own. If it blocks, it may be waiting for the rest of an
// action, or for a cleanup which that registers, so those then run beside it.
func (w *Walker) runCleanup(f func()) {
	t, c := w.test, w.calls
	cleanup, keep := &call{patience: readyPatience, thread: &thread{}}, t.Cleanups()
	started := make(chan struct{})
	if w.scheduler != nil {
		cleanup.goroutine = w.scheduler.Watch(0)
	}
	go func() {
		defer signal(c.wakeup)
		defer cleanup.ended.Store(1)
		if cleanup.goroutine != nil {
			close(started)
			defer cleanup.goroutine.End()
			cleanup.goroutine.Begin()
		} else {
			cleanup.thread.id = int64(source.GoroutineID())
			close(started)
		}
		w.callCleanup(t, f)
	}()
	<-started
	limit := w.cfg.StepTimeout
	if c.foundStuck {
		limit = min(w.cfg.CallTimeout, grace)
	}
	for c.waiter.pause([]*call{cleanup}); !cleanup.returned(); {
		if !c.waiter.waitUntil(func() bool { return cleanup.returned() || c.anyReturned() }, limit, true) {
			c.leaked = true
			w.reportStuck([]*call{cleanup}, func(*call) string { return "" })
			return
		}
		if !cleanup.returned() {
			w.runCleanups(keep)
		}
	}
	if raceEnabled {
		w.checkRaces(t)
	}
}

func whyNotReleased(*call) string {
	return "it must return when the test ends; give it t.Context(), or release it in a Cleanup"
}

// skipsEndChecks reports whether a blocked call keeps the last checks of a test from running, and counts that.
func (w *Walker) skipsEndChecks() bool {
	if !w.hasEndChecks && len(w.withInvariants)+len(w.monitors) == 0 {
		return false
	}
	key := tally.CounterKey{Kind: tally.EndChecked}
	if w.callsMayRun() {
		key.Kind = tally.EndUnchecked
	}
	w.addCount(key, w.cfg.Model.Pos, 1)
	return w.callsMayRun()
}

// markFailedStep notes on the tape which step a failure belongs to, since that may not be the last.
func (w *Walker) markFailedStep(f *tb.Failure, step int) {
	if f.During == tb.InAction && step < len(w.Tape.timings) {
		w.Tape.timings[step].Failed = true
	}
}
