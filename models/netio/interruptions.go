package netio

import (
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"time"

	"github.com/gombat/gombat/mbt"
)

// The blocking models keep two records, because a Close or a new deadline need not reach all
// calls at one instant. From its beginning it may make a call fail, which the types here record.
// From its return it must wake a call, which a reference records.

// A closeRecord says how far a Close has got.
type closeRecord struct{ begun, returned bool }

// explains reports whether an error is the one that this Close may cause.
func (c closeRecord) explains(err error) bool {
	return c.begun && (errors.Is(err, net.ErrClosed) || errors.Is(err, io.ErrClosedPipe))
}

// A deadlineLog has the deadlines that have been given to one kind of call.
type deadlineLog struct {
	times []time.Time
	// current is the index of the oldest that may still be in force.
	current int
}

// begin records a deadline that is about to be set.
func (l *deadlineLog) begin(at time.Time) { l.times = append(l.times, at) }

// confirm records that the latest deadline has replaced the others.
func (l *deadlineLog) confirm() { l.current = len(l.times) - 1 }

// watch is called before a call begins. The function that it returns reports whether any deadline
// that was in force during the call had passed when it returned.
func (l *deadlineLog) watch() (passed func(returned time.Time) bool) {
	first := l.current
	return func(returned time.Time) bool {
		return slices.ContainsFunc(l.times[first:], func(at time.Time) bool { return !at.IsZero() && !returned.Before(at) })
	}
}

// checkTimeout reports whether an error is a timeout, and fails if no deadline explains it.
func checkTimeout(t *mbt.T, call string, err error, deadlinePassed bool) bool {
	timedOut := errors.Is(err, os.ErrDeadlineExceeded)
	if timedOut && !deadlinePassed {
		t.Helper()
		t.Fatalf("%s: %v; but no deadline has passed", call, err)
	}
	return timedOut
}

// errEnded is the outcome of a call that has failed for good, and for a reason.
var errEnded = errors.New("ended")

func pickAnyDeadline(t *mbt.T) deadline {
	return mbt.Pick(t, "deadline", []deadline{never, past, soon, future})
}

// outwait lets a deadline of soon run out, which shows whether it was really replaced.
func outwait[S any](S, *mbt.T) { time.Sleep(2 * moment) }
