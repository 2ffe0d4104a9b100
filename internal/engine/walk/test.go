package walk

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
)

// A Test is the engine's side of an mbt.T. There is a new one for every test.
type Test struct {
	tb.T
	w *Walker
	drawing
	// handle is for the next callback. Setup and the steps up to the first call have the two below.
	handle                  *Handle
	setupHandle, stepHandle Handle
	detail                  Detail
	wantsValues             bool
	listener                Listener
	skipAllowed             bool
	cleanupTakenOver        atomic.Bool // the test has hung, and another goroutine runs its cleanups

	faultSource FaultSource
	effect      *effectRun // set only in a test that stands in for the real one in an effect
	sharedWithCalls

	mu      sync.Mutex // results and faults may come from any goroutine
	results []trace.Result
	faults  *faultLog // nil until it is needed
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

func (t *Test) pointer() graph.Handle { return graph.Handle(t.handle) }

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
	return int32(t.w.Tape.running())
}

// A Score is a number that the search is to make greater.
type Score struct {
	Name  string
	Value float64
}

// Target passes a score on to the driver.
func (t *Test) Target(name string, score float64) {
	w := t.inCallback("Target")
	if math.IsNaN(score) {
		t.Abort(tb.Misuse, "Target(%q): the score is NaN, which is neither greater nor less than another", name)
	}
	w.Scores, w.Events = append(w.Scores, Score{name, score}), w.Events|Scored
	w.publish()
}

// IsProperty reports whether the test is that of a property.
func (w *Walker) IsProperty() bool { return w.cfg.Model.Property }

func (t *Test) takeResults() []trace.Result {
	t.mu.Lock()
	defer t.mu.Unlock()
	results := t.results
	t.results = nil
	return results
}
