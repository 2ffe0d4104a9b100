package walk

import (
	"time"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/engine/schedule"
	"github.com/gombat/gombat/internal/engine/tb"
)

// runScheduled runs a test in its bubble, under a scheduler. It reports whether the walk stays blocked.
func (w *Walker) runScheduled(t *Test) (blocked bool) {
	cfg := schedule.Config{
		Plan: w.Schedule, Probes: w.Probes, Departed: w.Departed, Hasty: w.cfg.CallTimeout < w.cfg.StepTimeout,
		Failed:    func() bool { return t.Flags.Load()&tb.HasVerdict != 0 },
		Abandoned: func() bool { return !t.alive() },
		WalkCounts: func() bool {
			return !t.inEffect.Load() && (w.phase == acting || w.phase == settingUp || w.phase == ending || w.phase == cleaningUp && w.calls == nil)
		},
		Panicked: func(r any) { t.reportUnwinding(r) },
		Stuck:    func() { w.reportBlockedWalk(t) },
	}
	if t.detail == Explaining {
		cfg.Tick = t.tick
	}
	s := schedule.New(cfg)
	t.scheduler.Store(s)
	w.scheduler = s
	w.takeUp = func(t *Test) {
		me := w.newThread()
		defer s.JoinWalk().Detach()
		defer func() {
			if me.retired.Load() {
				s.LeaveWalk()
			} else {
				s.EndWalk()
			}
		}()
		w.run(t, me)
	}
	outcome := s.Run(func() { go w.takeUp(t) })
	if !t.alive() {
		return true
	}
	if outcome.HadChoice || outcome.Divergence != "" {
		w.Tape.schedule, w.Tape.instrumented = outcome.Record, w.cfg.Instrumented
	}
	w.leaked = outcome.Leaked
	var f *tb.Failure
	switch {
	case outcome.NestedWait:
		f = &tb.Failure{Identity: tb.Identity{Kind: tb.Misuse, Pos: w.cfg.Model.Pos}, Message: nestedWait, Stalled: true}
	case outcome.WalkBlocked:
		stuck := w.copyOfStuck()
		f = stuck.blockedWalkFailure(outcome.Left, source.Goroutines())
		stuck.locate(f, true)
	case len(outcome.Left) > 0:
		f = w.leakFailure(outcome.Left)
	}
	if f != nil && !t.Failed() {
		t.Report(*f)
	}
	if outcome.WalkBlocked {
		w.cleanUpBeside(t)
	}
	return outcome.WalkBlocked
}

const nestedWait = "synctest.Wait is called in a package that is not instrumented, while the scheduler is using it; add the package of the test to mbtrun's patterns"

// tick returns the next time on the test's clock, which must not order goroutines for the race detector.
func (t *Test) tick() (now int64) {
	schedule.Unsynchronised(func() { now = t.clock.Add(1) })
	return now
}

// beginScheduledStep is called before a step is put on the tape.
func (w *Walker) beginScheduledStep() {
	inPlan := len(w.Tape.Steps)
	if w.script != nil {
		inPlan = w.script.at
	}
	w.scheduler.BeginStep(inPlan)
	w.stepBegan = w.test.tick()
}

// scheduledTime is the waiter under a scheduler.
type scheduledTime struct {
	w      *Walker
	test   *Test
	gaveUp bool
}

func (s *scheduledTime) pause(calls []*call) {
	if len(calls) == 1 && !s.test.settling.Load() && !s.test.over.Load() {
		s.w.scheduler.Await(calls[0].goroutine)
	} else {
		s.w.scheduler.AwaitIdle()
	}
	s.test.exitIfEnded()
	s.w.showProgress()
	for _, k := range calls {
		k.blocked = !k.returned()
	}
}

func (s *scheduledTime) waitUntil(holds func() bool, _ time.Duration, mustHold bool) bool {
	for returned := true; returned && !holds(); {
		returned, s.gaveUp = s.w.scheduler.AwaitReturn(mustHold)
		s.test.exitIfEnded()
		s.w.showProgress()
	}
	return holds()
}

func (s *scheduledTime) timedOut() bool { return s.gaveUp }
