// Package walk executes tests: Setup, then the steps, then the cleanups. A Driver chooses the
// steps and the values. A Supervisor runs the tests on their own goroutine, and detects hangs.
package walk

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/probe"
	"github.com/gombat/gombat/internal/engine/schedule"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
)

// Config holds the settings that are the same for all tests of a run.
type Config struct {
	Model       *graph.Model
	Steps       int
	LoopLimit   int           // 0: none
	StepTimeout time.Duration // 0: none
	// CallTimeout is how long a call that must return is waited for. It is usually the StepTimeout.
	CallTimeout time.Duration
	CallTimes   *CallTimes
	// Disabled reports, by transition ID, which transitions of a model are disabled. It returns
	// nil if none is.
	Disabled func(*graph.Model) []bool
	Env      *tb.Env
	// Bubble, if set, calls a function in a synctest bubble.
	Bubble func(func())
	// Instrumented lists the rewritten packages, if a scheduler is to run each test. That needs a Bubble.
	Instrumented []string
	// Tolerant lets a test go on past a variable that panics when the engine reads it.
	// Its old value is then the zero value.
	Tolerant bool
	// Analysis, if not nil, keeps the tests to what an analysis can sample, and is told what that leaves out.
	Analysis *Omissions
	// FailOnRace makes a report of the race detector a failure of the running test.
	FailOnRace bool
	// NewCompleter returns the Completer for one strict script.
	NewCompleter func() Completer
}

// A Driver makes the decisions of one test.
type Driver interface {
	// Begin is called before Setup.
	Begin(*Walker)
	// Next returns the next step, or a nil edge to end the test.
	Next(*Walker) (*Instance, *graph.Edge)
	// Draw fills in the value of a choice.
	Draw(*Walker, *trace.Choice)
}

// A Detail says how much a test records beyond its steps and choices.
type Detail uint8

// The levels of detail.
const (
	Searching  Detail = iota
	Shrinking         // also what each Pick chose from
	Explaining        // also results, picked elements, variables and monitors, as text
)

// The bits of Walker.Events.
const (
	Moved    = 1 << iota // the last step changed its instance's state
	Observed             // Walker.Readings is long
	NewGuard             // before the last step, a guard gave a result whose count was still zero
	Scored               // Walker.Scores has grown
)

// The bits of Walker.requests.
const (
	pinged   = 1 << iota // set by the watchdog, and cleared by the walker to show that it is not hung
	stopping             // end the test after this step
)

// A phase is the kind of user code that is running.
type phase uint8

const (
	choosing phase = iota // guards, weights and variables
	acting
	settingUp
	monitoring
	checking // invariants
	ending   // AtEnd checks
	cleaningUp
)

// A Walker runs one test at a time, and reuses its memory for the next.
type Walker struct {
	// Limit, Detail, Listener, Pacer, Faults and Schedule apply to the current test. Begin may change them.
	Limit    int
	Detail   Detail
	Listener Listener
	Pacer    Pacer
	Faults   FaultSource
	Schedule schedule.Plan
	// Departed, if Begin sets it, is told of each decision of the test's scheduler before it takes effect.
	// It must not synchronise with other goroutines in a way that the race detector sees.
	Departed func(step int, d schedule.Departure)
	// Events collects bits that guide the search. The driver clears it.
	Events uint8
	// Readings collects those of the instances that move and of their ancestors, if Begin has set
	// KeepsReadings. The driver truncates it.
	Readings      []Reading
	KeepsReadings bool
	// Scores collects the calls of Target. The driver may clear it too.
	Scores []Score
	Tape   Tape
	// Taken counts the current test's steps, without abandoned ones.
	Taken int
	// Last is the instance that made the last step.
	Last *Instance
	// Origins lists the elements of the pool that is being drawn from.
	Origins []trace.Origin
	// elementText, if not nil, shows an element of the slice that is being picked from.
	elementText func(position int) string
	// Generator identifies the code that makes the value with parts that is being begun.
	Generator uintptr
	// Probes records what the instrumented code of the current test does. It is nil in an ordinary build.
	Probes *probe.Recorder

	cfg       *Config
	test      *Test
	ctx       context.Context // the run's
	driver    Driver
	script    *Script // the driver, or the one that it wraps, if that follows a trace
	phase     phase
	current   *Instance        // whose callback is running
	invariant *graph.Invariant // or AtEnd check, that is running
	rejected  bool             // a Require of the running action was false
	err       error            // the mistakes in a child model that was launched
	root      Instance
	results   []bool // the results of the last evaluation of guards, parallel to State.Checks
	scratch   EnabledSet
	groups    []*modelGroup
	instanceSet
	retries
	rootCells []graph.Cell
	labels    map[any]int32
	result    TestResult
	races     int // how many of the race detector's reports have been handled
	purity
	calls *calls // nil unless the test has clients or has made a call
	references
	oldReadAt int                 // the stamp of the last step that has called Old
	hung      bool                // a call of the test is still running
	leaked    bool                // goroutines of the test stay blocked
	scheduler *schedule.Scheduler // nil unless the Config is instrumented
	stepBegan int64               // on the test's clock, under a scheduler
	thread    *thread
	// takeUp continues the walk of a test on the calling goroutine, and then does what the one that began it would have.
	takeUp func(*Test)

	// requests holds the bits by which other goroutines signal the walker. Checking it costs a
	// step one atomic load, whereas a progress counter for the watchdog would cost an atomic write.
	requests  atomic.Uint32
	published atomic.Uint32
	goroutine atomic.Int64

	// mu is held between tests. Once the watchdog has set abandonedByWatchdog, it owns the
	// current test, and this walker must not end it or begin another.
	mu                  sync.Mutex
	abandonedByWatchdog bool
}

// begin prepares a test.
func (w *Walker) begin(ctx context.Context, driver Driver) {
	w.ctx, w.script = ctx, nil
	if w.cfg.Bubble != nil {
		// A bubble's channels must not be closed from outside it.
		ctx = context.WithoutCancel(ctx)
	}
	t := &Test{w: w}
	t.Init(ctx, w.cfg.Env)
	t.setupHandle.reporter, t.setupHandle.test = &t.T, t
	t.stepHandle.reporter, t.stepHandle.test, t.handle = &t.T, t, &t.stepHandle
	w.Pacer, w.Faults, w.calls, w.references, w.oldReadAt, w.hung = nil, FaultSource{}, nil, references{}, 0, false
	w.test, w.driver, w.leaked, w.Schedule, w.Departed = t, driver, false, schedule.Plan{}, nil
	w.Limit, w.Detail, w.Events, w.Taken, w.Last = w.cfg.Steps, Searching, 0, 0, nil
	w.phase, w.rejected, w.err, w.labels, w.Listener, w.Scores = settingUp, false, nil, nil, nil, w.Scores[:0]
	w.Readings, w.KeepsReadings = w.Readings[:0], false
	w.Tape.reset(w.cfg.Model.Property)
	w.instanceSet.reset()
	w.retries.reset()
	for _, group := range w.groups {
		group.launched = 0
	}
	if w.Probes != nil {
		w.Probes.Reset()
	}
	driver.Begin(w)
	t.faultSource = w.Faults
	t.detail, t.listener, t.wantsValues = w.Detail, w.Listener, w.Detail == Explaining || w.Listener != nil
}

// run executes the test. It does not return if user code calls runtime.Goexit,
// as FailNow does, but its deferred calls finish the test all the same.
func (w *Walker) run(t *Test, me *thread) {
	defer w.endTest(t, me)
	for w.walk(t, me) {
	}
}

// walk makes steps until the test ends. A false Require unwinds it with a panic, and it then
// returns true to be called again. That way a test needs one deferred recover, not one per step.
func (w *Walker) walk(t *Test, me *thread) (again bool) {
	returned := false
	defer func() {
		r := recover()
		if _, rejected := r.(rejection); rejected {
			again = true
		} else if !returned && !me.retired.Load() && t.alive() {
			t.reportUnwinding(r)
			w.locateFailure(true)
		}
	}()
	if w.phase == settingUp {
		w.setUp()
	} else if w.rejected {
		w.abandon()
	}
	for (w.requests.Load()|t.Flags.Load() == 0 || w.handleFlags(t, me)) && w.Taken < w.Limit {
		in, e := w.driver.Next(w)
		if e == nil {
			break
		}
		if w.scheduler != nil {
			w.beginScheduledStep()
		}
		w.step(in, e)
		if raceEnabled {
			w.checkRaces(t)
		}
	}
	if w.calls != nil && !w.hasVerdict() {
		w.finishCalls()
	} else if w.scheduler != nil && !w.hasVerdict() {
		w.scheduler.AwaitIdle()
	}
	if (w.calls == nil || w.hasVerdict() || !w.skipsEndChecks()) && w.hasEndChecks {
		w.checkAtEnd()
	}
	returned = true
	return false
}

// showProgress tells the watchdog that the test is not hung.
func (w *Walker) showProgress() { w.requests.And(^uint32(pinged)) }

// handleFlags handles the walker's requests and the test's flags, and reports whether to continue.
func (w *Walker) handleFlags(t *Test, me *thread) bool {
	t.exitIfEnded()
	w.showProgress()
	if t.Flags.Load()&tb.Logged != 0 {
		w.noteLogs()
	}
	if w.calls != nil {
		if w.calls.resumed != nil {
			w.hasVerdict() // which locates a failure while its step is known
			w.handBack(t, me)
		}
		if !w.hasVerdict() {
			w.pace()
		}
	}
	return t.Flags.Load()&tb.HasVerdict == 0 && w.requests.Load()&stopping == 0
}

func (w *Walker) setUp() {
	root := &w.root
	*root = Instance{}
	w.addInstance(root, w.groupOf(w.cfg.Model), nil)
	w.current = root
	w.publish()
	state := root.model.Setup(graph.Handle(&w.test.setupHandle))
	if w.hasVerdict() {
		return
	}
	root.value, root.ready = state, true
	if root.model.Clients > 1 && w.cfg.Analysis == nil {
		w.addClients()
	}
	// The SUT's goroutines overlap the steps as calls do.
	if w.scheduler != nil && w.calls == nil && w.cfg.Analysis == nil && !root.model.Property {
		w.startCalls()
	}
	w.returned(nil)
	if raceEnabled {
		w.checkRaces(w.test)
	}
	w.afterStep()
}

// endTest counts a step that did not finish, if there is one, and runs the cleanups.
func (w *Walker) endTest(t *Test, me *thread) {
	if me.retired.Load() {
		return
	}
	if t.alive() && w.calls != nil && w.calls.resumed != nil { // the rest of an action has failed
		me.retired.Store(true)
		w.handTo(w.calls.lender)
		return
	}
	defer w.cleanUp(t, false)
	if !t.alive() {
		return
	}
	if raceEnabled {
		w.checkRaces(t)
	}
	if t.Flags.Load()&tb.HasVerdict != 0 {
		w.locateFailure(false)
	}
	if w.calls != nil {
		w.noteStep()
	}
	if last := w.Tape.Last(); last.Outcome == unfinished && last.Edge != nil && !t.skipAllowed && !w.Tape.isCall(len(w.Tape.Steps)-1) {
		w.instances[last.Instance].slots[last.Edge.FailedSlot]++
		w.Taken++
	}
	w.phase = cleaningUp
	if w.Detail == Explaining {
		w.explain()
	}
	w.countFaults(t)
	w.publish()
	if w.calls != nil {
		w.endCalls(t)
	}
	if len(w.unchecked)+len(w.operations) > 0 {
		w.endReferences()
	}
}

// cleanUp runs the cleanups. It defers its own recursive call, so that the remaining ones run even
// if one calls runtime.Goexit. afterHang is true on the goroutine that takes over the cleanups of a
// hung test. If the test's own goroutine wakes after that, it leaves them alone.
func (w *Walker) cleanUp(t *Test, afterHang bool) {
	if !afterHang && t.cleanupTakenOver.Load() {
		return
	}
	f := t.NextCleanup()
	if f == nil {
		return
	}
	defer w.cleanUp(t, afterHang)
	w.showProgress()
	w.callCleanup(t, f)
	if raceEnabled && !afterHang {
		w.checkRaces(t)
	}
}

func (w *Walker) locateInCleanup(f *tb.Failure) {
	f.During, f.Pos = tb.InCleanup, cmp.Or(f.Pos, w.cfg.Model.Pos)
}

func (w *Walker) callCleanup(t *Test, f func()) {
	returned := false
	defer func() {
		if r := recover(); !returned {
			t.reportUnwinding(r)
		}
		t.Locate(w.locateInCleanup)
	}()
	f()
	returned = true
}

// exitIfEnded ends the calling goroutine if its test has ended. The walker may be running
// another test by then, which this goroutine must not touch.
func (t *Test) exitIfEnded() {
	if !t.alive() {
		runtime.Goexit()
	}
}

func (t *Test) alive() bool { return t.Flags.Load()&tb.Ended == 0 }

// publish tells the race detector that what the walk has written so far may be
// read by a supervisor that finds it hung.
func (w *Walker) publish() {
	if raceEnabled {
		w.published.Add(1)
	}
}
