package worker

import (
	"cmp"
	"runtime"
	"sync"
	"time"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/schedule"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
	"github.com/gombat/gombat/internal/host/wire"
)

// How long new goroutines are given to end, or to crash the process, before the worker
// moves on and the crash would be blamed on something else.
const (
	stepSettling   = time.Millisecond
	testSettling   = 10 * time.Millisecond
	batchSettling  = 10 * time.Millisecond
	replaySettling = 50 * time.Millisecond
)

// settle waits until there are no more goroutines than before, or until the time most has passed.
func settle(before int, most time.Duration) {
	for start := time.Now(); runtime.NumGoroutine() > before && time.Since(start) < most; {
		// A goroutine that is on its way out needs microseconds, and a sleep takes far longer.
		runtime.Gosched()
		if time.Since(start) > 200*time.Microsecond {
			time.Sleep(50 * time.Microsecond)
		}
	}
}

// A recorder is a driver that writes another driver's decisions to the journal.
type recorder struct {
	*server
	walk.Driver
	beforeTest, beforeStep int // numbers of goroutines

	mu  sync.Mutex // a hung test may still hold the recorder
	err error
}

func (r *recorder) record(driver walk.Driver, test int64) walk.Driver {
	r.Driver, r.beforeTest = driver, runtime.NumGoroutine()
	r.beforeStep = r.beforeTest + 1 // a replay's own goroutine is yet to start
	r.keepError(r.journal.Restart(test))
	return r
}

func (r *recorder) keepError(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.err = cmp.Or(r.err, err)
}

// failed returns the first error in writing the journal. The recorder may be nil.
func (r *recorder) failed() error {
	if r == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.err
}

// Begin implements walk.Driver.
func (r *recorder) Begin(w *walk.Walker) {
	r.Driver.Begin(w)
	conditions := wire.Conditions{Instrumented: r.plan.Walk.Instrumented}
	if clients := r.plan.Walk.Model.Clients; clients > 1 && !w.IsAnalysed() {
		conditions.Clients = clients
	}
	if script, ok := r.Driver.(*walk.Script); ok && script.Try > 0 {
		conditions.Tries = script.Try + 1
	}
	r.keepError(r.journal.Append(wire.Entry{Conditions: &conditions}))
	w.Faults.Fired = func(f trace.Fault) { r.keepError(r.journal.Append(wire.Entry{Fault: &f})) }
	w.Departed = func(step int, d schedule.Departure) {
		err := r.journal.AppendDeparture(step, d)
		if err != nil { // keepError takes a lock
			r.keepError(err)
		}
	}
}

// Next implements walk.Driver.
func (r *recorder) Next(w *walk.Walker) (*walk.Instance, *graph.Edge) {
	r.keepError(r.journal.Append(wire.Entry{Finished: w.Tape.LastStep()}))
	if !r.plan.Synctest { // in a bubble, waiting would move the SUT's clock
		settle(r.beforeStep, stepSettling)
		r.limit.check()
	}
	in, e := r.Driver.Next(w)
	if e != nil {
		step := &trace.Step{By: in.Ref(), Transition: e.Transition.Name, From: e.From.Name, To: e.Ordinary.To.Name, Overlaps: w.Overlaps()}
		r.keepError(r.journal.Append(wire.Entry{Begun: step, Action: e.Transition.ActionPos}))
	}
	r.beforeStep = runtime.NumGoroutine()
	return in, e
}

// Draw implements walk.Driver.
func (r *recorder) Draw(w *walk.Walker, c *trace.Choice) {
	r.Driver.Draw(w, c)
	if c.Kind == trace.Pooled {
		c.Origin = w.Origins[c.Num]
	}
	if last := w.Tape.Last(); last.AtEnd() && int(last.Choices) == len(w.Tape.Choices)-1 {
		r.keepError(r.journal.Append(wire.Entry{Begun: w.Tape.LastStep()})) // Next is not called before an AtEnd check
		return
	}
	r.keepError(r.journal.Append(wire.Entry{Drawn: c}))
}

// Shown implements walk.Viewer.
func (r *recorder) Shown(text string) { r.keepError(r.journal.Append(wire.Entry{Shown: &text})) }

func (r *recorder) settleTest(most time.Duration) { settle(r.beforeTest, most) }
