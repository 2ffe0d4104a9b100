package schedule

import (
	"runtime"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/engine/probe"
)

// A Goroutine is one that a scheduler controls. Only that goroutine calls its methods.
type Goroutine struct {
	s    *Scheduler
	wake chan struct{}
	// order sorts the goroutines that wake together.
	order int
	// atomicSections counts the reasons for which it must not be preempted, and unwinding says that it
	// has been made to exit. Only the goroutine itself uses them.
	atomicSections int
	unwinding      bool
	// probe is nil for the walk, whose goroutines each have their own.
	probe *probe.Probe
	mailbox
	status
}

// A mailbox is shared by a goroutine and whoever has the turn. It is accessed by load and store.
type mailbox struct {
	hasTurn     bool
	command     command
	request     func()
	nextArrival *Goroutine
	key         uintptr // under which it is registered
	id          int     // the runtime's, if the test is being explained or the goroutine was adopted
}

// A command is what a goroutine is to do when it is woken.
type command uint8

const (
	goOn        command = iota
	exit                // the test is over
	reportStuck         // only for the walk
	leaveSelect
)

// A status is the scheduler's knowledge of a goroutine.
type status struct {
	name      Name
	startedAt Site
	state     state
	site      Site // of its latest point
	// points counts its stops and choices in a step.
	step, points int
	priority     float64
	index        int // in Scheduler.live
	// watched marks a call or a cleanup, whose end the walk may wait for. adopted marks a goroutine that
	// unrewritten code has started, and whose end is never seen.
	watched, adopted bool
	// inOperation says that it is in the real operation at its site, and inSelect that this has several cases.
	inOperation, inSelect bool
	yields                bool // it has stopped in order to let others run
	spunIn                int  // the latest Scheduler.epoch in which it has done so
	hasRun, interrupted   bool
	// These are for the Wait of a sync.Cond.
	signalled, waitsForSignal bool
	// wants is set until it has that lock. A writer that waits keeps new readers out.
	wants Lock
	// lost counts how often it has been woken for that lock in vain. entitled says that it goes before newcomers.
	lost     int
	entitled bool
	// blockedIn is the round in which it has last blocked in a real operation.
	blockedIn int64
}

type state uint8

const (
	unborn state = iota // it has yet to ask for its first turn
	runnable
	running
	blocked  // the scheduler will make it runnable
	sleeping // likewise, by the clock
	outside  // it has blocked in a real operation, and will say when it wakes
	awaiting // the walk waits for other goroutines
	ended
)

func (s *Scheduler) newGoroutine() *Goroutine { return &Goroutine{s: s, wake: make(chan struct{}, 1)} }

// park waits for the turn.
func (g *Goroutine) park() {
	for <-g.wake; !load(&g.hasTurn); {
		<-g.wake
	}
	g.obey()
}

func (g *Goroutine) obey() {
	c := load(&g.command)
	store(&g.command, goOn)
	if c == reportStuck {
		g.s.cfg.Stuck()
	}
	if c == reportStuck || c == exit {
		g.unwinding = true
		runtime.Goexit()
	}
}

// enter waits for the turn, if the goroutine has lost it while it was blocked.
func (g *Goroutine) enter() {
	if !load(&g.hasTurn) {
		g.s.arrive(g)
		g.park()
	}
}

// do runs a function that uses the scheduler's state. The goroutine must have the turn.
func (g *Goroutine) do(f func()) {
	if raceEnabled && !load(&g.s.over) {
		store(&g.request, f)
		store(&g.hasTurn, false)
		g.park()
	} else {
		f()
	}
}

// ask is do for a function with a result.
func ask[T any](g *Goroutine, f func() T) T {
	if !raceEnabled {
		return f()
	}
	var result T
	g.do(func() { store(&result, f()) })
	return load(&result)
}

// stop gives up the turn, after the goroutine's state has been set, and waits for it again.
func (g *Goroutine) stop() {
	s := g.s
	if load(&s.over) {
		g.unwinding = true
		runtime.Goexit()
	}
	store(&g.hasTurn, false)
	// Unless something may have been woken, there is no need to wait for the scheduler's goroutine.
	if !raceEnabled && s.mayWake == 0 {
		switch next := s.decide(); {
		case next == g:
			s.giveTurn(g)
			return
		case next == nil || next == &s.clock:
			s.decided = next
		default:
			s.resume(next)
		}
	}
	g.park()
}

// counts reports whether the goroutine's points are part of the schedule just now.
func (g *Goroutine) counts() bool {
	return g.atomicSections == 0 && !load(&g.s.over) && (g != g.s.walk || g.s.cfg.WalkCounts())
}

// Point lets other goroutines run before the operation at a site.
func (g *Goroutine) Point(site Site) {
	g.enter()
	if g.counts() {
		g.do(func() { g.s.stopAt(g, site, runnable) })
		g.stop()
	}
}

// Gosched is Point for a goroutine that wants others to run, as in a spin loop.
func (g *Goroutine) Gosched(site Site) {
	g.enter()
	g.do(func() {
		g.s.stopAt(g, site, runnable)
		g.yields, g.spunIn = true, g.s.epoch
		g.s.goscheds++
	})
	g.stop()
}

// Atomically runs a function in which the goroutine is not preempted. It is for code that runs only in
// the first test of a process, and would make that differ from its replays.
func (g *Goroutine) Atomically(f func()) {
	g.atomicSections++
	defer func() { g.atomicSections-- }()
	f()
}

// Choose returns a number below n, which is usually 0.
func (g *Goroutine) Choose(n int, site Site) int {
	g.enter()
	if n < 2 || !g.counts() {
		return 0
	}
	return ask(g, func() int { return g.s.choose(g, n, site) })
}

var closedChannel = func() chan struct{} {
	c := make(chan struct{})
	close(c)
	return c
}()

// MayBlock is called before a real operation on some channels. The operation must also wait for the
// channel that MayBlock returns, and call Interrupted if that wins. In any case it must then call Woken.
func (g *Goroutine) MayBlock(site Site, channels int) <-chan struct{} {
	g.enter()
	if load(&g.s.over) {
		return closedChannel
	}
	g.do(func() { g.site, g.inOperation, g.inSelect = site, true, channels > 1 })
	return g.wake
}

// Interrupted ends the goroutine, except that in a select it may return. That must then be tried again.
func (g *Goroutine) Interrupted() {
	if load(&g.command) == leaveSelect {
		store(&g.command, goOn)
		g.park()
		return
	}
	if load(&g.s.over) {
		store(&g.command, exit)
	}
	g.obey()
}

// Woken waits for the turn after a real operation.
func (g *Goroutine) Woken() {
	g.enter()
	g.do(func() { g.inOperation, g.inSelect = false, false })
}

// Go returns the goroutine that a go statement is about to start.
func (g *Goroutine) Go(site Site) *Goroutine {
	g.enter()
	child := g.s.newGoroutine()
	g.do(func() {
		child.startedAt = site
		g.s.add(child, g.s.nextName(g.s.stepOf(g)))
		g.s.mayWake++
	})
	return child
}

// Callback returns a function that runs f under the scheduler, each time that a timer or a context calls
// it on a new goroutine.
func (g *Goroutine) Callback(f func(), site Site) func() {
	g.enter()
	s := g.s
	order := ask(g, func() int {
		s.mayWake++ // for good, since the end of a timer is not always seen
		s.created++
		return s.created
	})
	return func() {
		callback := s.newGoroutine()
		callback.order, callback.startedAt, callback.index = order, site, -1
		callback.Run(f)
	}
}

// Run is the whole life of a goroutine of the SUT. A panic fails the test.
func (g *Goroutine) Run(f func()) {
	if load(&g.s.over) {
		return
	}
	g.register()
	defer g.End()
	defer func() {
		if r := recover(); r != nil && !load(&g.s.over) {
			g.enter()
			g.s.cfg.Panicked(r)
		}
	}()
	g.enter()
	f()
}

// Begin makes the calling goroutine the one that Watch has returned, and waits for its first turn.
func (g *Goroutine) Begin() {
	g.register()
	g.park()
}

// End says that the goroutine runs no more of the user's code.
func (g *Goroutine) End() {
	defer g.unregister()
	defer g.probe.Detach()
	g.enter()
	g.do(func() { g.s.end(g) })
}

func (g *Goroutine) register() {
	key := source.GoroutineKey()
	store(&g.key, key)
	if g.s.cfg.Tick != nil {
		store(&g.id, source.GoroutineID())
	}
	register(key, g)
	g.probe = g.s.cfg.Probes.Attach(&g.hasTurn)
}

func (g *Goroutine) unregister() { unregister(source.GoroutineKey(), g) }

// Unsynchronised runs a function whose synchronisation the race detector does not see.
func Unsynchronised(f func()) {
	raceDisable()
	f()
	raceEnable()
}
