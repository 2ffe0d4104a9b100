package schedule

import (
	"cmp"
	"slices"
	"sync/atomic"
	"testing/synctest"
	"time"

	"github.com/gombat/gombat/internal/base/registry"
	"github.com/gombat/gombat/internal/engine/probe"
)

// A Config connects a scheduler to its test.
type Config struct {
	Plan Plan
	// Hasty makes a wait that may end in a verdict short, for a replay while shrinking.
	Hasty bool
	// Tick, if not nil, gives the times of events.
	Tick func() int64
	// Failed reports that the test has failed, and Abandoned that its watchdog has given up on it.
	Failed, Abandoned func() bool
	// WalkCounts is called on the walk. It is false in code that a replay may run more or less often, such as a guard.
	WalkCounts func() bool
	// Departed, if not nil, is told of each departure before it takes effect.
	Departed func(step int, d Departure)
	// Panicked is called by a deferred function of a goroutine that has panicked.
	Panicked func(any)
	// Stuck is called on the walk if that can never go on. The walk's goroutine then exits.
	Stuck func()
	// Probes, if not nil, sees the goroutine that has the turn.
	Probes *probe.Recorder
}

// A Scheduler runs one test.
type Scheduler struct {
	cfg  Config
	walk *Goroutine
	// clock stands for the passing of time among the goroutines that may run.
	clock Goroutine

	// These are shared with goroutines that do not have the turn.
	bubble   int
	over     bool
	arrivals atomic.Pointer[Goroutine]
	adopted  registry.List[Goroutine]
	woken    chan struct{}
	rounds   atomic.Int64

	live     []*Goroutine
	runnable []*Goroutine // those that have waited longest first
	urgent   []*Goroutine // they run before any decision
	// last has the turn, or had it last, and shown is the same for events.
	last, shown *Goroutine
	decided     *Goroutine // by a goroutine that could not carry it out
	// mayWake counts the goroutines that something else than the scheduler may wake.
	mayWake int
	created int
	// By step: its number in the plan, and the goroutines that were started in it.
	planSteps, started []int
	record             Record
	progress
	strategy
	timers
	locks
	objects
	wait wait
}

// New returns a scheduler for the calling goroutine's bubble.
func New(cfg Config) *Scheduler {
	s := &Scheduler{cfg: cfg, woken: make(chan struct{}, 1)}
	s.timer = time.NewTimer(year) // the first timer of a process synchronises, which sleepUntil would hide
	s.timer.Stop()
	s.follow(cfg.Plan)
	s.beginStep(0)
	s.walk = s.newGoroutine()
	s.add(s.walk, Name{})
	s.giveTurn(s.walk)
	return s
}

// An Outcome says how a test has ended.
type Outcome struct {
	Record
	// WalkBlocked says that the walk is blocked for good, in code that is not rewritten.
	WalkBlocked bool
	// Left has the goroutines that had not ended, and Leaked says that some could not be made to.
	Left   []Report
	Leaked bool
	// NestedWait says that code which is not rewritten has called synctest.Wait.
	NestedWait bool
}

// Run starts the walk by calling start, and returns when that has ended and nothing more can happen.
func (s *Scheduler) Run(start func()) (o Outcome) {
	defer activate(s)()
	start()
	for goOn := true; goOn; {
		o.NestedWait = !waitForAllBlocked()
		goOn = !o.NestedWait && s.round()
	}
	o.WalkBlocked, o.Left = s.walk.state != ended, s.reports()
	o.Record = s.finishRecord()
	store(&s.over, true)
	if !o.NestedWait {
		o.Leaked = !s.endAll()
	}
	return o
}

// waitForAllBlocked returns false if another goroutine of the bubble is already waiting in the same way.
func waitForAllBlocked() (waited bool) {
	defer func() { _ = recover() }()
	synctest.Wait()
	return true
}

// Rounds counts how often all goroutines have been found blocked, and Bubble is the number of theirs in
// a dump. It may be called from outside the bubble.
func (s *Scheduler) Rounds() (rounds int64, bubble int) { return s.rounds.Load(), load(&s.bubble) }

// round runs when every goroutine is blocked. It wakes one, or lets time pass, or returns false.
func (s *Scheduler) round() bool {
	Unsynchronised(func() { s.rounds.Add(1) })
	g := s.last
	if request := load(&g.request); request != nil {
		store(&g.request, nil)
		request()
		g.send(false)
		return true
	}
	store(&g.hasTurn, false)
	if g.state == running {
		s.stopAt(g, g.site, outside)
		g.blockedIn = s.rounds.Load()
		s.mayWake++
	}
	s.takeArrivals()
	next := s.decided
	if next == nil {
		next = s.decide()
	}
	s.decided = nil
	switch next {
	case nil:
		return s.idle()
	case &s.clock:
		s.advance()
	default:
		s.resume(next)
	}
	return true
}

// arrive asks for the turn, on a goroutine that does not have it.
func (s *Scheduler) arrive(g *Goroutine) {
	Unsynchronised(func() {
		for pushed := false; !pushed; {
			first := s.arrivals.Load()
			store(&g.nextArrival, first)
			pushed = s.arrivals.CompareAndSwap(first, g)
		}
		signal(s.woken)
	})
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// takeArrivals makes the goroutines that have asked for the turn runnable, and returns them.
func (s *Scheduler) takeArrivals() (arrived []*Goroutine) {
	for g := s.arrivals.Swap(nil); g != nil; g = load(&g.nextArrival) {
		arrived = append(arrived, g)
	}
	slices.SortFunc(arrived, func(a, b *Goroutine) int { return cmp.Or(a.order-b.order, load(&a.id)-load(&b.id)) })
	for _, g := range arrived {
		if g.index < 0 {
			s.add(g, s.nextName(s.latestStep()))
		} else {
			s.mayWake--
		}
		s.makeRunnable(g)
	}
	return arrived
}

func (s *Scheduler) add(g *Goroutine, name Name) {
	s.created++
	g.name, g.order, g.index, g.priority = name, s.created, len(s.live), s.random.Float64()
	s.live = append(s.live, g)
}

func (s *Scheduler) nextName(step int) Name {
	s.started[step]++
	return Name{step, s.started[step]}
}

func (s *Scheduler) end(g *Goroutine) {
	s.stopAt(g, "", ended)
	moved := s.live[len(s.live)-1]
	s.live[g.index], moved.index = moved, g.index
	s.live = s.live[:len(s.live)-1]
	if g.watched {
		s.wait.returned = true
		s.madeProgress()
	}
	if g == s.walk {
		s.beginWait(forExits)
	}
}

func (s *Scheduler) latestStep() int { return len(s.planSteps) - 1 }

// stepOf returns the step to which the decisions of a goroutine belong.
func (s *Scheduler) stepOf(g *Goroutine) int {
	if g.name.IsCall() {
		return g.name.Step
	}
	return s.latestStep()
}

func (s *Scheduler) countPoint(g *Goroutine, site Site) {
	if step := s.stepOf(g); step != g.step {
		g.step, g.points = step, 0
	}
	g.points, g.site = g.points+1, site
}

// stopAt notes that the goroutine with the turn cannot or need not go on.
func (s *Scheduler) stopAt(g *Goroutine, site Site, state state) {
	s.countPoint(g, site)
	g.state, g.yields = state, false
	if state == runnable {
		s.runnable = append(s.runnable, g)
	}
}

func (s *Scheduler) makeRunnable(g *Goroutine) {
	g.state, g.yields = runnable, true
	s.runnable = append(s.runnable, g)
	if g == s.walk {
		s.beginWait(inAction)
	}
}

func (s *Scheduler) giveTurn(g *Goroutine) {
	s.noteSwitch(g)
	if g.state == runnable {
		i := len(s.runnable) - 1
		if s.runnable[i] != g {
			i = slices.Index(s.runnable, g)
		}
		s.runnable = slices.Delete(s.runnable, i, i+1)
	}
	if g != s.last {
		s.streak = 0
	}
	s.last, g.state, g.hasRun = g, running, true
	store(&g.hasTurn, true)
}

// resume gives the turn to a goroutine that is parked. If that is the walk and all others are blocked, it
// may go on to read what they have written, as after synctest.Wait.
func (s *Scheduler) resume(g *Goroutine) {
	synchronises := g.state == awaiting && s.wait.awaited == nil || load(&g.command) != goOn
	s.giveTurn(g)
	g.send(synchronises)
}

func (g *Goroutine) send(synchronises bool) {
	store(&g.hasTurn, true)
	if synchronises {
		signal(g.wake)
	} else {
		Unsynchronised(func() { signal(g.wake) })
	}
}

// endAll makes the remaining goroutines exit, one at a time, and reports whether they all have.
func (s *Scheduler) endAll() bool {
	for remaining := slices.Clone(s.live); len(remaining) > 0; remaining = s.takeArrivals() {
		for _, g := range remaining {
			if g.state != ended && g.state != unborn && g != s.walk {
				store(&g.command, exit)
				g.send(true)
				synctest.Wait()
				store(&g.hasTurn, false)
			}
		}
	}
	for _, g := range s.live {
		unregister(load(&g.key), g)
	}
	if s.cfg.Failed() {
		s.releaseAllLocks()
	}
	if slices.ContainsFunc(s.live, func(g *Goroutine) bool { return !g.adopted && g.state != unborn }) {
		return false
	}
	s.releaseWaitGroups()
	return true
}
