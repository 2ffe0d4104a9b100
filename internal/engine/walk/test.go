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
	w                *Walker
	handle           Handle
	detail           Detail
	wantsValues      bool
	listener         Listener
	skipAllowed      bool
	cleanupTakenOver atomic.Bool // it hung, and another goroutine runs its cleanups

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

// Ask puts a choice on the tape. The caller completes the request, and passes it
// to Answer.
func (t *Test) Ask(name string, kind trace.Kind, lo, hi uint64) *trace.Choice {
	t.exitIfEnded()
	w := t.w
	if w.phase == cleaningUp {
		t.inCallback("the choice " + name)
	}
	c := extend(w, &w.Tape.Choices)
	*c = trace.Choice{}
	c.Name, c.Kind, c.Lo, c.Hi = name, kind, lo, hi
	return c
}

// Answer has the driver draw a value.
func (t *Test) Answer(c *trace.Choice) {
	t.w.driver.Draw(t.w, c)
	t.w.publish()
}

// AnswerFrom draws the position of one of a pool's elements.
func (t *Test) AnswerFrom(c *trace.Choice, origins []trace.Origin) {
	t.w.Origins = origins
	t.Answer(c)
	c.Origin = origins[c.Num]
}

// A Viewer is a driver that wants to know how the element that it last picked is shown.
type Viewer interface{ Shown(text string) }

// Show describes a picked element.
func (t *Test) Show(c *trace.Choice, text string, snapshot any) {
	c.Text, c.Picked = text, &snapshot
	if v, ok := t.w.driver.(Viewer); ok {
		v.Shown(text)
	}
	t.w.publish()
}

// StepNumber returns the number of the running step; 0 is Setup.
func (t *Test) StepNumber() int32 {
	t.exitIfEnded()
	return int32(len(t.w.Tape.Steps) - 1)
}

// Label numbers the distinct elements that picks have met in this test, in order
// of appearance. The key must be comparable.
func (t *Test) Label(key any) int32 {
	if t.w.labels == nil {
		t.w.labels = map[any]int32{}
	}
	label, known := t.w.labels[key]
	if !known {
		label = int32(len(t.w.labels))
		t.w.labels[key] = label
	}
	return label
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
