package walk

import (
	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/schedule"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/trace"
)

// A FaultSource says which faults of a test fire. With the zero value, only those of a script do.
type FaultSource struct {
	// NewPlan is called with Seed at the test's first call of Fault, on any goroutine.
	NewPlan func(seed uint64) FaultPlan
	Seed    uint64
	// Fired, if not nil, is told of each fault before it takes effect.
	Fired func(trace.Fault)
}

// A FaultPlan reports whether the nth call of Fault with a name in a test fires. It is called on any
// goroutine, but never on two at once.
type FaultPlan func(name string, nth int) bool

// A faultLog has the faults of one test. Test.mu guards it.
type faultLog struct {
	plan     FaultPlan
	scripted map[stepFault]bool // those that have yet to fire
	byName   map[string]*faultCount
	fired    []firedFault
}

type stepFault struct {
	step int // on the tape
	trace.Fault
}

type firedFault struct {
	stepFault
	metBy int // the step whose call has asked, if the test is being explained; or else the same step
}

type faultCount struct {
	pos          source.Pos
	asked, fired int
	barred       int // calls at times when no fault may fire, which are not among those asked
	step, inStep int // inStep counts the calls since that step began
}

func (t *Test) faultLog() *faultLog {
	if t.faults == nil {
		t.faults = &faultLog{scripted: map[stepFault]bool{}, byName: map[string]*faultCount{}}
	}
	return t.faults
}

// Fault reports whether an operation should fail. It may be called from any goroutine.
func (h *Handle) Fault(name string) bool {
	if h.use.Load() == ofEffect {
		h.checkUse("a Fault", true)
	}
	t := h.test
	step, mayFire := t.faultStep()
	if !t.alive() {
		return false
	}
	if omissions := t.w.cfg.Analysis; omissions != nil {
		schedule.Unsynchronised(func() { omissions.faults.Store(true) })
		return false
	}
	name = text.Name(name)
	if raceEnabled {
		return t.decideFaultUnderRace(name, step, mayFire)
	}
	return t.decideFault(name, step, mayFire, source.Caller, source.GoroutineID)
}

// decideFaultUnderRace has another goroutine decide, and hides the wait for it from the race detector. That
// would take the test's lock for synchronisation in the SUT, and miss the races between two calls of Fault.
func (t *Test) decideFaultUnderRace(name string, step int, mayFire bool) (fires bool) {
	var onWalk bool
	schedule.Unsynchronised(func() { onWalk = t.w.OnWalkGoroutine() })
	if onWalk { // a plan may ask the driver there
		return t.decideFault(name, step, mayFire, source.Caller, source.GoroutineID)
	}
	pos, id, decided := source.UncachedCaller(), source.GoroutineID(), make(chan bool, 1)
	go func() {
		decided <- t.decideFault(name, step, mayFire, func() source.Pos { return pos }, func() int { return id })
	}()
	schedule.Unsynchronised(func() { fires = <-decided })
	return fires
}

// decideFault counts a call of Fault, and reports whether it fires. The caller's position and goroutine
// are slow to find, and seldom needed.
func (t *Test) decideFault(name string, step int, mayFire bool, caller func() source.Pos, goroutine func() int) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	log := t.faultLog()
	count := log.byName[name]
	if count == nil {
		count = &faultCount{pos: caller()}
		log.byName[name] = count
	}
	if !mayFire {
		count.barred++
		return false
	}
	if count.step != step {
		count.step, count.inStep = step, 0
	}
	count.asked, count.inStep = count.asked+1, count.inStep+1
	if log.plan == nil && t.faultSource.NewPlan != nil {
		log.plan = t.faultSource.NewPlan(t.faultSource.Seed)
	}
	fault := stepFault{step, trace.Fault{Name: name, Nth: count.inStep}}
	if !log.scripted[fault] && (log.plan == nil || !log.plan(name, count.asked)) {
		return false
	}
	delete(log.scripted, fault)
	fired := firedFault{fault, step}
	if t.detail == Explaining {
		if k := t.calls.Load().callOn(int64(goroutine())); k != nil {
			fired.metBy = k.step
		}
	}
	count.fired, log.fired = count.fired+1, append(log.fired, fired)
	if t.faultSource.Fired != nil {
		t.faultSource.Fired(fault.Fault)
	}
	return true
}

// faultStep returns the latest step, and whether a fault may fire now. It reads two words of the walker
// without a lock, so that a step does not have to publish them. On another goroutine than the walk's
// they may be a moment old, and the fault then counts for the step before.
//
//go:norace
func (t *Test) faultStep() (step int, mayFire bool) {
	phase, step := t.w.phase, len(t.w.Tape.Steps)-1
	switch {
	case t.over.Load() || step == 0 || phase == ending || phase == cleaningUp:
		return 0, false
	case phase == acting:
		return step, true
	}
	// Guards, variables and invariants run more often in some replays, which would change the counts.
	return step, !t.w.OnWalkGoroutine()
}

// OnWalkGoroutine reports whether the calling goroutine is the one that runs the walk. It is slow.
func (w *Walker) OnWalkGoroutine() bool { return int64(source.GoroutineID()) == w.goroutine.Load() }

// scriptFaults has some faults fire in the step that will be at an index of the tape.
func (t *Test) scriptFaults(step int, faults []trace.Fault) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, f := range faults {
		f.Elsewhere = false
		t.faultLog().scripted[stepFault{step, f}] = true
	}
}

// hasFired reports whether a scripted fault has fired.
func (t *Test) hasFired(step int, f trace.Fault) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	f.Elsewhere = false
	return !t.faults.scripted[stepFault{step, f}]
}

// firedFaults returns the faults that have fired. Later ones do not change the result.
func (t *Test) firedFaults() []firedFault {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.faults == nil {
		return nil
	}
	return t.faults.fired
}

func (w *Walker) countFaults(t *Test) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.faults == nil {
		return
	}
	for name, count := range t.faults.byName {
		w.addCount(tally.CounterKey{Kind: tally.FaultAsked, Name: name}, count.pos, count.asked+count.barred)
		w.addCount(tally.CounterKey{Kind: tally.FaultFired, Name: name}, count.pos, count.fired)
	}
}
