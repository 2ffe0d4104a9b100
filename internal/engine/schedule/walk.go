package schedule

import (
	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/engine/probe"
)

// The methods of this file are for the walk, on whichever goroutine is running it.

// JoinWalk makes the calling goroutine one of those that take turns at running the walk. It must
// detach the result before it exits.
func (s *Scheduler) JoinWalk() *probe.Probe {
	register(source.GoroutineKey(), s.walk)
	return s.cfg.Probes.Attach(&s.walk.hasTurn)
}

// LeaveWalk undoes JoinWalk.
func (s *Scheduler) LeaveWalk() { s.walk.unregister() }

// EndWalk says that the last cleanup has run.
func (s *Scheduler) EndWalk() { s.walk.End() }

// BeginStep says that a step begins, which has a number in the Plan.
func (s *Scheduler) BeginStep(inPlan int) {
	s.walk.enter()
	s.walk.do(func() { s.beginStep(inPlan) })
}

func (s *Scheduler) beginStep(inPlan int) {
	s.strategy.beginStep(&s.cfg.Plan, len(s.planSteps))
	s.planSteps, s.started = append(s.planSteps, inPlan), append(s.started, 0)
	s.record.Departures, s.record.Events = append(s.record.Departures, nil), append(s.record.Events, nil)
	s.madeProgress()
	s.beginWait(inAction)
}

// Watch returns a runnable goroutine for the call of a step, or for a cleanup if step is 0. Some other
// goroutine must then call its Begin and its End.
func (s *Scheduler) Watch(step int) *Goroutine {
	s.walk.enter()
	g := s.newGoroutine()
	s.walk.do(func() {
		name := Name{Step: step}
		if step == 0 {
			name = s.nextName(s.latestStep())
		}
		g.watched = true
		s.add(g, name)
		s.makeRunnable(g)
	})
	return g
}

// HasOthers reports whether the SUT has goroutines of its own.
func (s *Scheduler) HasOthers() bool {
	s.walk.enter()
	return ask(s.walk, func() bool {
		for _, g := range s.live {
			if g != s.walk && !g.watched {
				return true
			}
		}
		return false
	})
}

// Await lets the others run until a call has ended, or they are all blocked.
func (s *Scheduler) Await(call *Goroutine) { s.await(forIdle, call) }

// AwaitIdle lets the others run until they are all blocked.
func (s *Scheduler) AwaitIdle() { s.await(forIdle, nil) }

// AwaitReturn lets the others run and time pass, until a call or a cleanup has ended and all are blocked.
// If that does not happen, it says whether it has given up although timers were left. It tries much
// longer if the call must return.
func (s *Scheduler) AwaitReturn(mustReturn bool) (returned, gaveUp bool) {
	purpose := forReturn
	if mustReturn {
		purpose = forVerdict
	}
	s.await(purpose, nil)
	return s.wait.returned, s.wait.gaveUp
}

func (s *Scheduler) await(purpose purpose, call *Goroutine) {
	g := s.walk
	g.enter()
	g.do(func() {
		s.stopAt(g, "", awaiting)
		s.beginWait(purpose)
		s.wait.awaited = call
		if call != nil {
			s.depart(g, Departure{Kind: Await, To: call.name})
		}
	})
	g.stop()
	g.do(func() { s.wait.purpose, s.wait.wakeUps = inAction, 0 })
}

// WaitForOthers is synctest.Wait.
func (g *Goroutine) WaitForOthers(site Site) {
	g.enter()
	if g == g.s.walk {
		g.s.AwaitIdle()
		return
	}
	g.do(func() {
		g.s.stopAt(g, site, blocked)
		g.s.idlers = append(g.s.idlers, g)
	})
	g.stop()
}
