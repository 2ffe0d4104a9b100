package walk

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
)

// A Handle is what callbacks are given for a test; mbt.T is defined as one. Its fields
// lend that type the methods of testing.TB and nothing else.
type Handle struct {
	reporter
	test *Test
}

type reporter = testing.TB

// Test returns the test behind a handle.
func (h *Handle) Test() *Test { return h.test }

// A Test is the engine's side of an mbt.T. There is a new one for every test.
type Test struct {
	tb.T
	w *Walker
	drawing
	handle           Handle
	detail           Detail
	wantsValues      bool
	listener         Listener
	skipAllowed      bool
	cleanupTakenOver atomic.Bool // the test has hung, and another goroutine runs its cleanups

	mu      sync.Mutex // results may come from any goroutine
	results []trace.Result
}

// inCallback returns the walker, for a call that only the walk's own callbacks
// may make.
func (t *Test) inCallback(call string) *Walker {
	t.exitIfEnded()
	if t.w.phase == cleaningUp {
		t.Abort(tb.Misuse, "%s is called in a cleanup, after the walk has ended", call)
	}
	return t.w
}

func (t *Test) pointer() graph.Handle { return graph.Handle(&t.handle) }

// Detail says how much the test records.
func (t *Test) Detail() Detail { return t.detail }

// State returns the state of the instance whose callback is running.
func (t *Test) State() string {
	t.exitIfEnded()
	if t.w.phase == cleaningUp {
		return t.w.root.state.Declared
	}
	return t.w.current.state.Declared
}

// StepNumber returns the number of the running step; 0 is Setup.
func (t *Test) StepNumber() int32 {
	t.exitIfEnded()
	return int32(len(t.w.Tape.Steps) - 1)
}

// maxResults bounds the results that one step shows.
const maxResults = 100

// Record keeps a result of the running step.
func (t *Test) Record(r trace.Result) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.results) < maxResults {
		t.results = append(t.results, r)
	}
}

func (t *Test) takeResults() []trace.Result {
	t.mu.Lock()
	defer t.mu.Unlock()
	results := t.results
	t.results = nil
	return results
}
