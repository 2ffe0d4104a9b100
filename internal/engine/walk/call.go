package walk

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/probe"
	"github.com/gombat/gombat/internal/engine/schedule"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
)

// A call is the function that an action has given to Call. It is in flight from then until the rest of
// the action runs. Its function starts only when the call is released, together with others.
type call struct {
	in         *Instance
	transition *graph.Transition
	step       int // on the tape
	thread     *thread
	handle     *Handle
	op         *operation          // nil for a call that is not on a reference
	goroutine  *schedule.Goroutine // under a scheduler, from its release
	next       Handle              // for the steps after this one

	held, released bool
	// blocked says that a wait for the call has ended in vain. Until then, patience is how long one lasts.
	blocked  bool
	patience time.Duration
	times    *callTimes
	barrier  *barrier

	overlapped bool // another step has run while it was in flight
	readOld    bool
	results    []trace.Result // guarded by Test.mu

	began, ended atomic.Int64 // on the test's clock
	// late marks a call that was in flight when its test ended. Its checks and its outcome are ignored.
	late atomic.Bool
}

func (k *call) returned() bool { return k.ended.Load() != 0 }

// calls is the part of a test that deals with calls. A test has it from its first call, or from
// Setup if its model has clients.
type calls struct {
	inFlight []*call // in the order of their steps
	// resumed is the call whose action is being finished, and lender the thread that waits for that.
	resumed *call
	lender  *thread
	idle    []*thread

	waiter waiter
	// wakeup is signalled when a call or a cleanup returns.
	wakeup chan struct{}
	// starting counts the released calls that have yet to run, as far as the walk waits for that.
	starting atomic.Int32
	// inWait has the calls in flight while the walk waits in a bubble, where it cannot time out by itself.
	inWait atomic.Pointer[[]*call]

	unsettled  bool // something has run since Settle
	checksDue  bool // a step has ended since the monitors and invariants have run
	waitedLast bool // nothing has run since waitForBlocked has waited in vain
	made       bool // the test has made a call
	besideSUT  bool // the next step begins although the SUT's own goroutines may have work to do
	foundStuck bool
	leaked     bool // a call or a cleanup has not returned in the end

	mu      sync.Mutex
	threads map[*thread]*call // all that have parked, with the call that each is in
}

// sharedWithCalls is the part of a test that the functions of calls use.
type sharedWithCalls struct {
	calls     atomic.Pointer[calls]
	scheduler atomic.Pointer[schedule.Scheduler]
	clock     atomic.Int64 // orders the beginnings and ends of calls
	running   atomic.Int32 // functions of calls
	returns   atomic.Int32
	// settling says that no step begins until the running calls have returned.
	settling  atomic.Bool
	over      atomic.Bool // the cleanups have begun
	yielded   atomic.Bool
	longHolds atomic.Int32
	inEffect  atomic.Bool
	// failedCall is the call in whose function the test has first failed.
	failedCall atomic.Pointer[call]
}

// startCalls prepares a test for calls.
func (w *Walker) startCalls() {
	t := w.test
	c := &calls{wakeup: make(chan struct{}, 1), threads: map[*thread]*call{}}
	c.waiter = &realTime{w: w, test: t, calls: c}
	if w.scheduler != nil {
		c.waiter = &scheduledTime{w: w, test: t}
	} else if w.cfg.Bubble != nil {
		c.waiter = &fakeTime{w: w, test: t, calls: c}
	}
	w.calls, w.needsAfterStep = c, true
	w.Tape.timings = append(w.Tape.timings, make([]timing, len(w.Tape.Steps))...)
	t.calls.Store(c)
	t.setupHandle.use.Store(ofSetup)
	t.Flags.Or(tb.Concurrent)
	t.Review(t.reviewFailure)
}

// reviewFailure runs on a goroutine that reports a failure, in a test with calls or references.
func (t *Test) reviewFailure(f *tb.Failure) bool {
	id := int64(source.GoroutineID())
	if t.inEffect.Load() && t.w.goroutine.Load() == id && f.Kind == tb.Assertion {
		f.Kind, f.Message = tb.Misuse, "an effect reports to the t of its action; use the one that the effect is given, since it also runs in orders that do not fit\n"+f.Message
	}
	k := t.calls.Load().callOn(id)
	if k != nil && !k.late.Load() {
		t.failedCall.CompareAndSwap(nil, k)
	}
	return k == nil || !k.late.Load() || f.Kind == tb.Race
}

// callOn returns the call whose action runs on a goroutine, or nil. c may be nil.
func (c *calls) callOn(goroutine int64) *call {
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for th, k := range c.threads {
		if th.id == goroutine {
			return k
		}
	}
	return nil
}

func (c *calls) setCall(th *thread, k *call) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.threads[th] = k
}

// Call runs f beside the steps of other instances, and returns when f has.
func (h *Handle) Call(f func()) { h.makeCall(f, nil) }

func (h *Handle) makeCall(f func(), op *operation) {
	if h.test.over.Load() && h.use.Load() != afterCall {
		f()
		return
	}
	if use := h.use.Load(); use != unrestricted {
		if use == afterCall {
			h.test.Abort(tb.Misuse, "an action makes a second call; give each call a transition of its own")
		}
		h.checkUse("a call", true)
	}
	t := h.test
	t.exitIfEnded()
	w := t.w
	if t.depth > 0 && w.phase == acting && !w.cfg.Model.Property {
		t.Abort(tb.Misuse, "a call is made inside a generator, where other steps would draw into its value; draw the value first, and then make the call")
	}
	// Outside a step there is nothing to overlap, and an analysis samples steps one at a time.
	if w.phase != acting || w.cfg.Model.Property || w.cfg.Analysis != nil {
		w.callAlone(f, op)
		return
	}
	k := w.beginCall(op)
	w.handOver()
	k.run(t, f)
	if op != nil && !k.late.Load() && len(w.calls.inFlight) == 0 {
		w.checkReferences()
	}
}

func (w *Walker) callAlone(f func(), op *operation) {
	t := w.test
	if op != nil && w.phase != cleaningUp && source.GoroutineKey() != w.thread.key {
		t.Abort(tb.Misuse, "a call on reference %q is made on a goroutine that the test has started; calls overlap only as the steps of a model's clients or children", op.reference.name)
	}
	if w.cfg.Analysis != nil && w.phase == acting && !w.cfg.Model.Property {
		w.beginAnalysedCall(op)
	}
	if w.scheduler == nil {
		defer probe.Mute().End()
	}
	if op == nil || w.phase == cleaningUp {
		f()
		return
	}
	w.releaseOperation(op, w.Tape.running(), w.current)
	began := t.clock.Add(1)
	op.Optional = true // unless f returns, its results are not known
	func() {
		defer func() {
			t.exitIfEnded()
			w.returnOperation(op, began, t.clock.Add(1))
		}()
		f()
		op.Optional = false
	}()
	w.checkReferences()
}

// beginCall suspends the running step.
func (w *Walker) beginCall(op *operation) *call {
	t := w.test
	if w.rejected {
		panic(rejection{})
	}
	if source.GoroutineKey() != w.thread.key {
		t.Abort(tb.Misuse, "a call is made on another goroutine than the action's; Gombat runs the calls of several clients or children at once, so the action needs none")
	}
	w.exitOnVerdict()
	if w.calls == nil {
		w.startCalls()
	}
	c, in := w.calls, w.current
	w.noteStep()
	k := &call{in: in, transition: w.Tape.Last().Edge.Transition, step: len(w.Tape.Steps) - 1, thread: w.thread, handle: t.handle, op: op}
	k.overlapped, k.readOld = len(c.inFlight) > 0, w.oldReadAt == w.stamp()
	k.held = w.Pacer != nil && w.Pacer.Hold(w)
	timing := &w.Tape.timings[k.step]
	timing.held, timing.isCall, timing.Ended = k.held, true, trace.Never
	if w.Detail == Explaining {
		w.Tape.annotate(annotation{results: t.takeResults()})
	}
	k.next.reporter, k.next.test = &t.T, t
	k.handle.call, t.handle = k, &k.next
	k.handle.use.Store(inCall)
	c.prepareToPark(k.thread)
	c.setCall(k.thread, k)
	c.inFlight, c.made, c.unsettled, in.call = append(c.inFlight, k), true, true, k
	w.deactivate(in)
	w.retries.reset()
	w.Taken, w.phase = w.Taken+1, choosing
	return k
}

// run waits for the call's release and runs its function. However that ends, it then waits for the walk.
func (k *call) run(t *Test, f func()) {
	muting := probe.Mute() // for good, if the thread exits while it is parked
	k.thread.park(t)
	c, completed := t.calls.Load(), false
	defer func() {
		if k.op != nil {
			k.op.Optional = !completed // its results are not known
		}
		k.ended.Store(t.clock.Add(1))
		t.running.Add(-1)
		t.returns.Add(1)
		signal(c.wakeup)
		k.thread.park(t)
		muting.End()
	}()
	if k.goroutine != nil {
		defer k.goroutine.End()
		k.goroutine.Begin()
		k.began.Store(t.tick())
	} else {
		k.barrier.pass(t, c, k)
	}
	f()
	completed = true
}

// finishCall runs the rest of the action whose call has returned.
func (w *Walker) finishCall(k *call) {
	t, c, me, phase := w.test, w.calls, w.thread, w.phase
	c.inFlight = slices.DeleteFunc(c.inFlight, func(o *call) bool { return o == k })
	late, timing := k.late.Load(), &w.Tape.timings[k.step]
	timing.Began = k.began.Load()
	if !late {
		timing.Ended = k.ended.Load()
		w.addCount(tally.CounterKey{Kind: tally.Called, Name: transitionName(k.in, k.transition)}, k.transition.ActionPos, 1)
	}
	if k.op != nil {
		k.op.Optional = k.op.Optional || late
		w.returnOperation(k.op, k.began.Load(), k.ended.Load())
	}
	k.in.call, c.resumed, c.lender, c.unsettled, c.waitedLast = nil, k, me, true, false
	w.activate(k.in)
	w.Tape.resumed, w.current, w.phase = k.step, k.in, acting
	k.handle.use.Store(afterCall)
	w.noteResults(k)
	c.prepareToPark(me)
	w.handTo(k.thread)
	me.park(t)

	if late {
		t.takeResults()
	} else if w.Detail == Explaining {
		w.Tape.annotate(annotation{results: t.takeResults()})
	}
	k.handle.use.Store(afterAction)
	c.setCall(k.thread, nil)
	w.Tape.resumed, c.resumed, w.phase = 0, nil, phase
	w.showProgress()
	if !late {
		w.exitOnVerdict()
	}
}

// noteResults adds to the tape what the function of a call has recorded.
func (w *Walker) noteResults(k *call) {
	if w.Detail == Explaining {
		w.test.mu.Lock()
		defer w.test.mu.Unlock()
		w.Tape.annotateStep(k.step, annotation{results: k.results})
		k.results = nil
	}
}

// exitOnVerdict ends the walk if the test has failed or is skipped.
func (w *Walker) exitOnVerdict() {
	if w.hasVerdict() {
		runtime.Goexit()
	}
}

// noteStep records how the last step has begun, unless that has been done. It must be called before any
// call is released or finished.
func (w *Walker) noteStep() {
	c, tape := w.calls, &w.Tape
	if len(tape.timings) >= len(tape.Steps) {
		return
	}
	now := w.test.clock.Add(1)
	tape.timings = append(tape.timings, timing{Timing: trace.Timing{Began: cmp.Or(w.stepBegan, now), Ended: now}, overlaps: w.Overlaps()})
	w.stepBegan = 0
	last := tape.Last()
	if last.AtEnd() {
		return
	}
	c.unsettled, c.waitedLast = true, false
	if last.Abandoned() || len(c.inFlight) == 0 {
		return
	}
	tape.concurrent = true
	name := transitionName(w.instances[last.Instance], last.Edge.Transition)
	for _, k := range c.inFlight {
		k.overlapped = true
		other := transitionName(k.in, k.transition)
		w.addCount(tally.CounterKey{Kind: tally.Overlapped, Name: min(name, other), Other: max(name, other)}, "", 1)
	}
}

// transitionName names a transition among those of all models of a run.
func transitionName(in *Instance, t *graph.Transition) string {
	if in.parent == nil {
		return t.Name
	}
	return in.model.Name + "." + t.Name
}

// stepOverlaps reports whether the running step overlaps another.
func (w *Walker) stepOverlaps() bool {
	c := w.calls
	return c != nil && w.phase == acting && (len(c.inFlight) > 0 || c.resumed != nil && c.resumed.overlapped)
}

// callsMayRun reports whether the SUT may be in use, so that variables and invariants must keep away.
func (w *Walker) callsMayRun() bool {
	c := w.calls
	return c != nil && len(c.inFlight) > 0 && (w.cfg.Bubble == nil || c.unsettled)
}
