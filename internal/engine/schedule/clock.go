package schedule

import (
	"cmp"
	"container/heap"
	"slices"
	"testing/synctest"
	"time"
)

// Timers are the bubble's own, and its clock moves only while the scheduler sleeps. Rewritten code tells
// the scheduler their deadlines, so that it can let one fire early, and can order those that tie.

const year = 365 * 24 * time.Hour

// endOfTime leaves room before the clock of a bubble overflows, in April 2262.
var endOfTime = time.Date(2255, 1, 1, 0, 0, 0, 0, time.UTC)

// A purpose says why time may have to pass.
type purpose uint8

const (
	inAction   purpose = iota // the walk is blocked in the user's code
	forIdle                   // it does not pass
	forReturn                 // a blocked call might return
	forVerdict                // it must
	forExits                  // the walk has ended, and the other goroutines must too
)

// A ticker makes time pass for ever. So a wait ends after some wake-ups, not counting those before a
// deadline that was set before it began.
const (
	fewWakeUps, hastyWakeUps, mostWakeUps = 100, 2000, 100_000
	// These are what a spell of spinning counts for; see spinningGoscheds.
	wakeUpsForGoscheds, wakeUpsForPoints = 200, 5000
)

// A wait is the time since the walk last went on.
type wait struct {
	purpose purpose
	awaited *Goroutine
	// returned says that a call or a cleanup has ended, and gaveUp that the wake-ups have run out.
	returned, gaveUp bool
	wakeUps          int
	older            int // the number of deadlines that were set before it
}

func (s *Scheduler) beginWait(p purpose) { s.wait = wait{purpose: p, older: s.deadlinesSet} }

type timers struct {
	deadlines    deadlineHeap
	deadlinesSet int
	byTimer      map[any]*deadline
	timer        *time.Timer
	// idlers wait until all others are blocked.
	idlers []*Goroutine
}

type deadline struct {
	when    time.Time
	number  int
	period  time.Duration // of a ticker
	sleeper *Goroutine
	stopped bool
}

type deadlineHeap []*deadline

func (h *deadlineHeap) Len() int      { return len(*h) }
func (h *deadlineHeap) Swap(i, j int) { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *deadlineHeap) Push(x any)    { *h = append(*h, x.(*deadline)) }

func (h *deadlineHeap) Less(i, j int) bool {
	a, b := (*h)[i], (*h)[j]
	return a.when.Before(b.when) || a.when.Equal(b.when) && a.number < b.number
}

func (h *deadlineHeap) Pop() any {
	*h = (*h)[:len(*h)-1]
	return nil
}

func (s *Scheduler) addDeadline(after time.Duration, d *deadline) {
	s.deadlinesSet++
	d.when, d.number = time.Now().Add(after), s.deadlinesSet
	if d.when.Before(endOfTime) {
		heap.Push(&s.deadlines, d)
	}
}

// SetTimer says that a timer fires after some time, and then at each period unless that is 0. A time
// of 0 stops it. The timer is nil if it cannot be set again.
func (g *Goroutine) SetTimer(timer any, after, period time.Duration) {
	g.enter()
	s := g.s
	g.do(func() {
		if old := s.byTimer[timer]; old != nil {
			old.stopped = true
			delete(s.byTimer, timer)
		}
		if after <= 0 {
			return
		}
		d := &deadline{period: period}
		s.addDeadline(after, d)
		if timer != nil {
			setIn(&s.byTimer, timer, d)
		}
	})
}

// Sleep is time.Sleep.
func (g *Goroutine) Sleep(d time.Duration, site Site) {
	if d <= 0 {
		g.Point(site)
		return
	}
	g.enter()
	g.do(func() {
		g.s.stopAt(g, site, sleeping)
		g.s.addDeadline(d, &deadline{sleeper: g})
	})
	g.stop()
}

// nextDeadline returns nil if none is known.
func (s *Scheduler) nextDeadline() *deadline {
	for len(s.deadlines) > 0 && s.deadlines[0].stopped {
		heap.Pop(&s.deadlines)
	}
	if len(s.deadlines) == 0 {
		return nil
	}
	return s.deadlines[0]
}

// clockMayOvertake reports whether a timer may fire although goroutines could run, as on a slow machine.
// That needs a call to be under way, or an action to wait for the SUT. So an action's own code takes no
// time, and a model that only sleeps can rely on all that was due having been done.
func (s *Scheduler) clockMayOvertake() bool {
	if len(s.deadlines) == 0 || s.walk.state == runnable || s.nextDeadline() == nil {
		return false
	}
	return s.walk.state == blocked || s.walk.inOperation ||
		slices.ContainsFunc(s.live, func(g *Goroutine) bool { return g.name.IsCall() && g.state != sleeping })
}

// sleepUntil lets time pass, and returns false if a goroutine has woken by then.
func (s *Scheduler) sleepUntil(when time.Time) bool {
	Unsynchronised(func() {
		select {
		case <-s.woken:
		default:
		}
		s.timer.Reset(time.Until(when))
		select {
		case <-s.woken:
			s.timer.Stop()
		case <-s.timer.C:
		}
	})
	synctest.Wait()
	return s.arrivals.Load() == nil
}

// advance lets time pass until the next deadline, or until a timer that is not known wakes a goroutine.
func (s *Scheduler) advance() {
	s.noteSwitch(nil)
	began, when := time.Now(), s.nextDeadline().when
	ties := slices.ContainsFunc(s.deadlines[1:min(3, len(s.deadlines))], func(d *deadline) bool { return d.when.Equal(when) })
	if !ties || s.leaveSelectsBefore(when) {
		s.sleepUntil(when)
	}
	if len(s.runnable) > 0 && s.cfg.Tick != nil {
		held := s.runnable[max(0, slices.IndexFunc(s.runnable, func(g *Goroutine) bool { return g.hasRun }))]
		s.note(held, "is held up while %v passes", time.Since(began))
	}
	s.countPoint(s.last, s.last.site)
	for d := s.nextDeadline(); d != nil && !d.when.After(time.Now()); d = s.nextDeadline() {
		heap.Pop(&s.deadlines)
		if d.sleeper != nil {
			s.makeRunnable(d.sleeper)
		}
		if d.period > 0 {
			s.addDeadline(d.period, d)
		} else if d.number <= s.wait.older {
			s.wait.wakeUps = 0
		}
	}
}

// leaveSelectsBefore takes the goroutines out of their selects just before some timers tie, since the
// runtime would decide at random which of those wins. They try again before anything else runs. It
// returns false if a goroutine wakes sooner.
func (s *Scheduler) leaveSelectsBefore(when time.Time) bool {
	if time.Until(when) > 1 && !s.sleepUntil(when.Add(-1)) {
		return false
	}
	for _, g := range s.live {
		if g.state == outside && g.inSelect {
			g.state, s.urgent = blocked, append(s.urgent, g)
			s.mayWake--
			store(&g.command, leaveSelect)
			Unsynchronised(func() { signal(g.wake) })
		}
	}
	// They queue up again in the same order.
	slices.SortFunc(s.urgent, func(a, b *Goroutine) int { return cmp.Compare(a.blockedIn, b.blockedIn) })
	synctest.Wait()
	return true
}

func (s *Scheduler) unblockIdler() bool {
	if len(s.idlers) == 0 {
		return false
	}
	s.makeRunnable(s.idlers[0])
	s.idlers = s.idlers[1:]
	return true
}

// idle runs when nothing can happen unless time passes. It returns false if the test is at its end.
func (s *Scheduler) idle() bool {
	w := s.walk
	switch {
	case w.state == ended && len(s.live) == 0 || s.cfg.Abandoned():
		return false
	case s.passTime():
	case w.state == awaiting:
		s.resume(w)
	case w.state == ended || w.state == outside && !w.inOperation:
		return false
	default:
		s.noteSwitch(nil)
		s.stuckReports, w.interrupted = s.reports(), false
		s.forgetWaits(w)
		store(&w.command, reportStuck)
		s.resume(w)
	}
	return true
}

// forgetWaits keeps a goroutine that is made to exit from being woken for what it was waiting for.
func (s *Scheduler) forgetWaits(g *Goroutine) {
	if g.state == outside {
		s.mayWake--
	}
	for _, d := range s.deadlines {
		d.stopped = d.stopped || d.sleeper == g
	}
	g.inOperation, g.inSelect = false, false
	s.forgetLockWaits(g)
}

// passTime reports whether it was worth while, in that something may now run.
func (s *Scheduler) passTime() bool {
	spins := len(s.runnable) > 0
	switch {
	case s.points >= spinningPoints:
		s.wait.wakeUps += wakeUpsForPoints
	case spins:
		s.wait.wakeUps += wakeUpsForGoscheds
	case s.wait.purpose == forReturn || !s.ticksDuringSleep():
		s.wait.wakeUps++
	}
	s.madeProgress()
	if s.wait.wakeUps > s.wakeUpsAllowed() {
		if !s.hasOlderDeadline() {
			s.wait.gaveUp = true
			return false
		}
		s.wait.wakeUps = 0
	}
	if s.nextDeadline() != nil {
		s.advance()
		return true
	}
	if spins {
		return true
	}
	until := time.Now().Add(year)
	if s.walk.state == outside && !s.walk.inOperation || until.After(endOfTime) { // it may be in a long sleep
		until = endOfTime
	}
	s.countPoint(s.last, s.last.site)
	return s.mayWake > 0 && !s.sleepUntil(until)
}

// ticksDuringSleep reports whether the next timer comes while a call sleeps. That call is not stuck, however
// many there are, unless it goes on sleeping again and again.
func (s *Scheduler) ticksDuringSleep() bool {
	next := s.nextDeadline()
	return next != nil && (next.sleeper == nil || !next.sleeper.watched) && !s.cfg.Failed() &&
		slices.ContainsFunc(s.live, func(g *Goroutine) bool { return g.watched && g.state == sleeping })
}

func (s *Scheduler) wakeUpsAllowed() int {
	switch {
	case s.wait.purpose == forReturn || s.cfg.Failed():
		return fewWakeUps
	case s.wait.purpose == forExits || s.cfg.Hasty:
		return hastyWakeUps
	}
	return mostWakeUps
}

// hasOlderDeadline reports whether a sleep, or for a long wait any timer, has been pending since before the wait.
func (s *Scheduler) hasOlderDeadline() bool {
	return !s.cfg.Failed() && slices.ContainsFunc(s.deadlines, func(d *deadline) bool {
		ofWalk := d.sleeper == s.walk || d.sleeper != nil && d.sleeper.watched && d.number <= s.wait.older
		return !d.stopped && d.period == 0 && (ofWalk || d.number <= s.wait.older && s.wait.purpose != forReturn)
	})
}
