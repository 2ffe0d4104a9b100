package netio

import (
	"time"

	"github.com/gombat/gombat/mbt"
)

// A deadline is unset, long past or far ahead, so that no test depends on the clock.
type deadline string

const (
	never  deadline = "never"
	future deadline = "future"
	past   deadline = "past"
)

func pickDeadline(t *mbt.T) deadline {
	return mbt.Pick(t, "deadline", []deadline{never, future, past})
}

func (d deadline) time() time.Time {
	switch d {
	case future:
		return time.Now().Add(24 * time.Hour)
	case past:
		return time.Unix(1, 0)
	default:
		return time.Time{}
	}
}
