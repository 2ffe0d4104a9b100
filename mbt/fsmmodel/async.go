package fsmmodel

import (
	"runtime"
	"time"

	"github.com/looplab/fsm"
)

// How long a step waits for the SUT to complete an asynchronous transition.
const (
	firstWait = 250 * time.Millisecond // while it is unknown whether the SUT does that at all
	longWait  = 2 * time.Second        // when the SUT is expected to
)

// completeAsync ends the asynchronous transition that the event has begun in the state src.
//
// Package fsm leaves the call of Transition either to a goroutine of the SUT or to the
// sender of the event, and does not show which. To call it ahead of that goroutine would
// run the callbacks too early, and make the SUT's own call fail. So the step waits first,
// and remembers the result, so that a SUT which never calls it costs only one wait.
func (e *Event[S]) completeAsync(machine *fsm.FSM, src string, async fsm.AsyncError) {
	if async.Ctx == nil || async.Ctx.Err() == nil { // A canceled transition never completes.
		bySUT, known := e.completedBySUT.Load(src)
		if !known {
			e.completedBySUT.Store(src, awaitTransition(machine, firstWait))
		} else if bySUT.(bool) {
			awaitTransition(machine, longWait)
		}
	}
	_ = machine.Transition() // It fails only if the transition is complete already.
}

// awaitTransition waits until no transition is pending, and reports whether that
// happened within the limit. It adds up its sleeps instead of reading the clock, so that
// a pause of the whole process does not count against the SUT.
func awaitTransition(machine *fsm.FSM, limit time.Duration) bool {
	const interval = time.Millisecond
	for slept := time.Duration(0); inTransition(machine); slept += interval {
		if slept >= limit {
			return false
		}
		runtime.Gosched() // This is often enough, and much quicker than a sleep.
		if inTransition(machine) {
			time.Sleep(interval)
		}
	}
	// The state changes before the last callbacks run. Can waits for the lock that they hold.
	machine.Can("")
	return true
}
