package fsmmodel

import (
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/mbt"
)

// An ending says whether an event returned an error, and whether the state changed.
type ending uint8

const (
	succeeded ending = iota
	canceled         // with an error, before the state changed
	failed           // with an error, although the state changed
	unknown          // with an error, and there is no machine to tell which of the two
)

// step is the action of an event's transition to dst.
func (e *Event[S]) step(s S, t *mbt.T, dst string) error {
	live := e.table.machine != nil
	how, err := succeeded, error(nil)
	if live {
		how, err = e.send(s, t, dst)
	} else if e.try != nil {
		err = e.try(s, t)
		if err != nil {
			how = unknown
		}
	}
	if t.Failed() {
		return nil
	}
	var outcome error
	if how != succeeded {
		a := e.allowanceFor(t, how, err, dst)
		if a.how == canceled {
			return a
		}
		outcome = a
	}

	// The state is checked before Do, whose own checks would report a wrong state less
	// clearly. With a NextIf it is checked after Do, on which the condition may depend.
	branching := outcome == nil && len(e.branches) > 0
	if live && !branching {
		e.checkArrival(s, t, dst)
	}
	if e.do != nil {
		e.do(s, t)
	}
	if live && branching && !t.Failed() {
		e.checkArrival(s, t, e.destination(s, t.State(), dst))
	}
	return outcome
}

// allowanceFor returns the declaration that covers an error, or fails the test.
func (e *Event[S]) allowanceFor(t *mbt.T, how ending, err error, dst string) *allowance {
	for _, a := range e.allowances {
		if a.covers(how, err) {
			return a
		}
	}
	switch how {
	case canceled:
		e.fail(t, tb.Error, "canceled on the way to "+dst, "was canceled: %v\nIf that is intended, declare it with MayCancel.", cancelReason(err))
	case failed:
		e.fail(t, tb.Error, "failed on the way to "+dst, "took place, but with an error: %v\nIf that is intended, declare it with MayFail. To stop an event, call Cancel in a before_ or leave_ callback.", cancelReason(err))
	default:
		e.fail(t, tb.Error, "failed on the way to "+dst, "returned an error: %v\nIf that is intended, declare it with MayCancel or MayFail.", err)
	}
	return nil
}
