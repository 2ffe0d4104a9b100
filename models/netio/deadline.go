package netio

import (
	"time"

	"github.com/gombat/gombat/mbt"
)

// A deadline is unset, long past or far ahead, so that no test depends on the clock.
// Only the blocking models also use one that runs out soon.
type deadline string

const (
	never  deadline = "never"
	future deadline = "future"
	past   deadline = "past"
	soon   deadline = "soon"
)

// moment is how far ahead a deadline of soon lies.
const moment = time.Millisecond

func pickDeadline(t *mbt.T) deadline {
	return mbt.Pick(t, "deadline", []deadline{never, future, past})
}

func (d deadline) time() time.Time {
	switch d {
	case future:
		return time.Now().Add(24 * time.Hour)
	case soon:
		return time.Now().Add(moment)
	case past:
		return time.Unix(1, 0)
	default:
		return time.Time{}
	}
}

// expires reports whether a pending call has to time out.
func (d deadline) expires() bool { return d == past || d == soon }
