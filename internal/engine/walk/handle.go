package walk

import (
	"sync/atomic"
	"testing"

	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
)

// A Handle is what callbacks are given for a test; mbt.T is defined as one. Its fields
// lend that type the methods of testing.TB and nothing else.
//
// An action that makes a call keeps its handle, and later steps get a new one. So a handle can tell
// what its user may do, although other actions run in the meantime.
type Handle struct {
	reporter
	test *Test
	use  atomic.Uint32
	call *call // set before use is first changed, and never again
}

type reporter = testing.TB

// The uses of a handle.
const (
	unrestricted = iota
	inCall       // the function of its action's call is running, or is about to
	afterCall    // the rest of that action is running
	afterAction
	ofSetup // in a test with calls, whose fakes may have kept it
	ofEffect
)

// Test returns the test behind a handle.
func (h *Handle) Test() *Test { return h.test }

// Drawing returns the test for a draw or a Require, or fails it if the handle may not be used for those.
func (h *Handle) Drawing() *Test {
	if h.use.Load() != unrestricted {
		h.checkUse("a draw or Require", true)
	}
	return h.test
}

// Walking returns the test for something that reads or changes the walk, or fails it if the handle
// may not be used for that.
func (h *Handle) Walking(what string) *Test {
	if h.use.Load() != unrestricted {
		h.checkUse(what, false)
	}
	return h.test
}

func (h *Handle) checkUse(what string, beforeCallOnly bool) {
	switch t := h.test; h.use.Load() {
	case inCall:
		t.Abort(tb.Misuse, "%s is made in the function of a call, which runs beside other steps; there, t serves only for reporting, Context, Client, Yield and Fault", what)
	case afterCall:
		if beforeCallOnly {
			t.Abort(tb.Misuse, "%s follows the action's call; move it before the call, or into a transition of its own", what)
		}
	case ofSetup:
		if t.running.Load() > 0 {
			t.Abort(tb.Misuse, "%s is made with the t of Setup while a call runs; use the action's own t, before its call", what)
		}
	case ofEffect:
		t.effect.test.Abort(tb.Misuse, "%s is made in an effect, which may run many times; there, t serves only for checks and for Bool", what)
	}
}

// Client returns the number of the client that acts, or that has launched the acting child.
func (h *Handle) Client() int {
	switch h.use.Load() {
	case inCall, afterCall, afterAction:
		return h.call.in.client()
	case ofEffect:
		return h.test.effect.op.client
	case ofSetup:
		return 0
	}
	if h.test.over.Load() || !h.test.alive() {
		return 0
	}
	return h.test.w.current.client()
}

// maxResults bounds the results that one step shows.
const maxResults = 100

// Record keeps a result of the handle's step.
func (h *Handle) Record(r trace.Result) {
	t := h.test
	t.mu.Lock()
	defer t.mu.Unlock()
	results := &t.results
	if h.use.Load() == inCall {
		results = &h.call.results
	}
	if len(*results) < maxResults {
		*results = append(*results, r)
	}
}
