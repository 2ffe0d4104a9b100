package fsmmodel

import (
	"errors"
	"strings"

	"github.com/looplab/fsm"

	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/mbt"
)

// send gives the event to the live machine, and works out how it ended.
//
// The error is not enough for that, because a callback that sends a further event may
// pass on that event's error. So send also checks whether the state changed.
func (e *Event[S]) send(s S, t *mbt.T, dst string) (ending, error) {
	var err error
	if e.try != nil {
		err = e.try(s, t)
	} else {
		err = e.table.machineOf(s, t).Event(t.Context(), e.name)
	}
	if t.Failed() {
		return unknown, err
	}
	machine := e.table.machineOf(s, t)
	moved := machine.Current() != t.State()

	fsmErr, alone := findFSMError(err)
	// An AsyncError or a NoTransitionError is no error in itself. What counts is the
	// callback's error inside it, and any error that was joined to it.
	tookPlace := func(callbackErr error) {
		moved = true
		if alone {
			err = callbackErr
		}
	}
	switch own := fsmErr.(type) { //nolint:errorlint // it is unwrapped already
	case nil:
		if err == nil {
			// A wrapper that completes its asynchronous transitions may hide the AsyncError.
			awaitTransition(machine, longWait)
		}
	case fsm.AsyncError:
		e.completeAsync(machine, t.State(), own)
		tookPlace(own.Err)
	case fsm.NoTransitionError:
		if !moved || dst == t.State() {
			tookPlace(own.Err)
		}
	case fsm.InvalidEventError, fsm.UnknownEventError, fsm.InTransitionError:
		if !moved {
			e.fail(t, tb.Assertion, "refused in "+t.State(), "is in the table, but the machine refused: %v", err)
		}
	}
	if inTransition(machine) {
		e.fail(t, tb.Assertion, "stuck", "left the machine in mid-transition, where it refuses every event\n%s", whyStuck)
	}
	switch {
	case err == nil:
		return succeeded, nil
	case moved:
		return failed, err
	}
	return canceled, err
}

// checkArrival fails the test unless the event took the machine to the given state.
func (e *Event[S]) checkArrival(s S, t *mbt.T, want string) {
	got := e.table.machineOf(s, t).Current()
	if got == want {
		return
	}
	hint := "Either the machine's table differs, or a callback moves it on; NextIf declares that."
	if got == t.State() && e.try != nil {
		hint = "Either the machine's table differs, or Try does not send the event and return its error."
	}
	e.fail(t, tb.Assertion, "astray from "+t.State(), "left the machine in state %q, want %q\n%s", got, want, hint)
}

// findFSMError returns the first error of package fsm in err's tree, or nil. Unlike
// errors.As, it does not look inside that one, at what a callback reported.
//
// alone is false if the tree also holds an independent error, as errors.Join makes.
// In fmt.Errorf("%w: %w", label, cause), the label only describes the cause.
func findFSMError(err error) (found error, alone bool) { //nolint:revive // the error is what is searched for, not a failure
	switch wrapper := err.(type) { //nolint:errorlint // this is the unwrapping
	case fsm.AsyncError, fsm.CanceledError, fsm.NoTransitionError,
		fsm.InvalidEventError, fsm.UnknownEventError, fsm.InTransitionError:
		return err, true
	case interface{ Unwrap() error }:
		return findFSMError(wrapper.Unwrap())
	case interface{ Unwrap() []error }:
		parts := wrapper.Unwrap()
		for i, part := range parts {
			if found, alone := findFSMError(part); found != nil {
				isCause := i == len(parts)-1 && strings.HasSuffix(err.Error(), ": "+part.Error())
				return found, alone && (len(parts) == 1 || isCause)
			}
		}
	}
	return nil, false
}

// cancelReason returns the error inside an fsm.CanceledError, and any other error as it is.
func cancelReason(err error) error {
	cancel, direct := err.(fsm.CanceledError) //nolint:errorlint // a wrapper's words are kept
	switch {
	case !direct:
		return err
	case cancel.Err == nil:
		return errors.New("no reason given")
	}
	return cancel.Err
}
