package gotest

import (
	"context"
	"testing"
	"time"

	"github.com/gombat/gombat/internal/engine/walk"
)

// maxReserve is the most time before go test's deadline that is kept for shrinking
// and reporting.
const maxReserve = time.Minute

// deadlines divides the time that go test has left. First the search ends, then the shrinking, and
// then the context, which abandons a step that is still running. Without a -timeout all three times
// are zero.
type deadlines struct{ searchEnd, shrinkEnd, contextEnd time.Time }

func deadlinesOf(t *testing.T) deadlines {
	deadline, ok := t.Deadline()
	if !ok {
		return deadlines{}
	}
	left := time.Until(deadline)
	reserve := min(max(left/4, min(left/2, 2*time.Second)), maxReserve)
	return deadlines{deadline.Add(-reserve), deadline.Add(-reserve * 7 / 10), deadline.Add(-reserve * 6 / 10)}
}

func (times deadlines) context(t *testing.T) context.Context {
	if times.contextEnd.IsZero() {
		return t.Context()
	}
	ctx, cancel := context.WithDeadlineCause(t.Context(), times.contextEnd, walk.ErrOutOfTime)
	t.Cleanup(cancel)
	return ctx
}
