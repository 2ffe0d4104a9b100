package tb

import (
	"cmp"
	"slices"
	"sync"
)

// maxLate is how many different lines LateFailures remembers.
const maxLate = 20

// LateFailures collects what goroutines report after their test has ended. Such a report cannot
// fail the test any more, but it must not vanish. The zero value is ready.
type LateFailures struct {
	mu      sync.Mutex
	seen    []Identity
	pending []Failure
	forward func(Failure)
}

// add keeps the first failure of each line.
func (l *LateFailures) add(f Failure) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.seen) == maxLate || slices.Contains(l.seen, f.Identity) {
		return
	}
	l.seen = append(l.seen, f.Identity)
	f.Message = cmp.Or(f.Message, noMessage)
	if l.forward != nil {
		l.forward(f)
		return
	}
	l.pending = append(l.pending, f)
}

// Take returns the failures that have come since the last call.
func (l *LateFailures) Take() []Failure {
	l.mu.Lock()
	defer l.mu.Unlock()
	pending := l.pending
	l.pending = nil
	return pending
}

// Forward hands each failure that has not been taken, and each that is yet to come, to a
// function. It is for the time after a run has been reported.
func (l *LateFailures) Forward(to func(Failure)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, f := range l.pending {
		to(f)
	}
	l.pending, l.forward = nil, to
}
