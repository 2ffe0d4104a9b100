package tb

import (
	"cmp"
	"slices"
	"sync"
)

// maxLate is how many distinct failures LateFailures keeps.
const maxLate = 20

// LateFailures collects the failures that goroutines report after their test has ended. They can
// no longer fail the test, but the user must still hear of them. The zero value is ready to use.
type LateFailures struct {
	mu      sync.Mutex
	seen    []Identity
	pending []Failure
	forward func(Failure)
}

// add keeps a failure, unless one with the same identity has been added before.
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

// Forward passes all pending and future failures to a function. It is called once the run has
// been reported, when nothing will call Take any more.
func (l *LateFailures) Forward(to func(Failure)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, f := range l.pending {
		to(f)
	}
	l.pending, l.forward = nil, to
}
