package schedule

import (
	"slices"
	"sync"
)

// A goroutine that waits for a real mutex would stall the bubble. So it waits here until the mutex is
// known to be free, and then takes it with TryLock, which the race detector sees as usual.

// A Lock is a mutex in one of its modes.
type Lock struct {
	// Of is a *sync.Mutex or a *sync.RWMutex. Any other pointer stands for a lock that only the scheduler knows.
	Of     any
	Shared bool
}

func (l Lock) try() bool {
	switch m := l.Of.(type) {
	case *sync.Mutex:
		return m.TryLock()
	case *sync.RWMutex:
		if l.Shared {
			return m.TryRLock()
		}
		return m.TryLock()
	}
	return true
}

// real returns nil for a lock that only the scheduler knows.
func (l Lock) real() sync.Locker {
	if l.Shared {
		return l.Of.(*sync.RWMutex).RLocker()
	}
	real, _ := l.Of.(sync.Locker)
	return real
}

// isFree reports whether the real lock is not held in its mode, so that unlocking it would end the process.
func (l Lock) isFree() bool {
	_, isRW := l.Of.(*sync.RWMutex)
	other := Lock{l.Of, isRW && !l.Shared}
	if l.real() == nil || !other.try() {
		return false
	}
	other.real().Unlock()
	return true
}

type locks struct {
	holders map[any][]holder
	// lockWaiters wait for a lock, and pollers for one that unrewritten code holds.
	lockWaiters, pollers []*Goroutine
	condWaiters          map[*sync.Cond][]*Goroutine
}

type holder struct {
	g      *Goroutine
	site   Site
	shared bool
}

func setIn[K comparable, V any](m *map[K]V, k K, v V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[k] = v
}

// waitingWriter returns a goroutine behind which a new reader has to wait, or nil.
func (s *Scheduler) waitingWriter(of any) *Goroutine {
	if i := slices.IndexFunc(s.lockWaiters, func(g *Goroutine) bool { return g.wants == Lock{Of: of} }); i >= 0 {
		return s.lockWaiters[i]
	}
	return nil
}

// mostLost is how often others may take a mutex ahead of a waiter. Go's own also stops that after a while.
const mostLost = 4

func (s *Scheduler) isAvailable(g *Goroutine, l Lock) bool {
	if holders := s.holders[l.Of]; len(holders) > 0 && (!l.Shared || !holders[0].shared) {
		return false
	}
	goesFirst := func(other *Goroutine) bool {
		return other != g && other.wants.Of == l.Of && (other.entitled && !l.Shared || l.Shared && !other.wants.Shared)
	}
	return g.entitled || !slices.ContainsFunc(s.lockWaiters, goesFirst)
}

// acquire records a goroutine as a holder if the lock is available, and otherwise blocks it.
func (s *Scheduler) acquire(g *Goroutine, l Lock, site Site) bool {
	if !s.isAvailable(g, l) {
		if g.wants.Of == nil {
			g.wants, g.lost, s.lockWaiters = l, 0, append(s.lockWaiters, g)
		} else if !l.Shared {
			g.lost++
			g.entitled = g.lost >= mostLost
		}
		s.stopAt(g, site, blocked)
		return false
	}
	s.stopWanting(g)
	s.hold(g, l, site)
	return true
}

func (s *Scheduler) hold(g *Goroutine, l Lock, site Site) {
	setIn(&s.holders, l.Of, append(s.holders[l.Of], holder{g, site, l.Shared}))
}

func (s *Scheduler) stopWanting(g *Goroutine) {
	if g.wants.Of != nil {
		g.wants, g.entitled, s.lockWaiters = Lock{}, false, without(s.lockWaiters, g)
	}
}

func without(list []*Goroutine, g *Goroutine) []*Goroutine {
	return slices.DeleteFunc(list, func(other *Goroutine) bool { return other == g })
}

// release removes a holder: the goroutine itself, or else any, unless onlyOwn. It reports whether there was one.
func (s *Scheduler) release(g *Goroutine, l Lock, onlyOwn bool) bool {
	holders := s.holders[l.Of]
	i := slices.IndexFunc(holders, func(h holder) bool { return h.g == g })
	if len(holders) == 0 || holders[0].shared != l.Shared || i < 0 && onlyOwn {
		return false
	}
	s.holders[l.Of] = slices.Delete(holders, max(i, 0), max(i, 0)+1)
	for _, waiter := range s.lockWaiters { // a writer lets in the readers that have waited for it
		waiter.entitled = waiter.entitled || !l.Shared && waiter.wants == Lock{l.Of, true}
	}
	s.wakeLockWaiters()
	return true
}

func (s *Scheduler) wakeLockWaiters() {
	for _, g := range s.lockWaiters {
		if g.state == blocked && s.isAvailable(g, g.wants) {
			s.makeRunnable(g)
		}
	}
}

// Lock locks, with no point before that.
func (g *Goroutine) Lock(l Lock, site Site) {
	g.enter()
	s := g.s
	for !ask(g, func() bool { return s.acquire(g, l, site) }) {
		g.stop()
	}
	if l.try() {
		return
	}
	// Code that is not rewritten holds it. Once nothing else can run, all that is left is to really wait.
	g.do(func() {
		s.release(g, l, true)
		s.stopAt(g, site, blocked)
		s.pollers = append(s.pollers, g)
	})
	g.stop()
	l.real().Lock()
	g.do(func() { s.hold(g, l, site) })
}

// TryLock is that of the mutex, with no point before it.
func (g *Goroutine) TryLock(l Lock, site Site) bool {
	g.enter()
	if !ask(g, func() bool { return g.s.isAvailable(g, l) }) || !l.try() {
		return false
	}
	g.do(func() { g.s.hold(g, l, site) })
	return true
}

// Unlock unlocks. If the lock is not held, it panics where the runtime would end the process.
func (g *Goroutine) Unlock(l Lock) {
	g.enter()
	// A goroutine that is made to exit may have deferred an Unlock, and been stopped while it did not hold the lock.
	unwinding := g.unwinding
	held := ask(g, func() bool { return g.s.release(g, l, unwinding) })
	switch {
	case l.real() == nil || !held && unwinding:
	case !held && l.isFree():
		panic("sync: unlock of unlocked mutex")
	default:
		l.real().Unlock()
	}
}

// unblockLocks deals with what unrewritten code may have done to locks, and reports whether a goroutine can now run.
func (s *Scheduler) unblockLocks() bool {
	for _, g := range s.lockWaiters {
		if holders := s.holders[g.wants.Of]; len(holders) > 0 {
			Unsynchronised(func() {
				if (Lock{g.wants.Of, holders[0].shared}).isFree() {
					delete(s.holders, g.wants.Of)
				}
			})
		}
	}
	s.wakeLockWaiters()
	if len(s.runnable) == 0 && len(s.pollers) > 0 {
		s.makeRunnable(s.pollers[0])
		s.pollers = s.pollers[1:]
	}
	return len(s.runnable) > 0
}

func (s *Scheduler) forgetLockWaits(g *Goroutine) {
	s.stopWanting(g)
	for c, waiters := range s.condWaiters {
		s.condWaiters[c] = without(waiters, g)
	}
}

// releaseAllLocks keeps a package-level mutex that a failed test has left locked from failing all later ones.
func (s *Scheduler) releaseAllLocks() {
	for of, holders := range s.holders {
		for _, h := range holders {
			if l := (Lock{of, h.shared}); l.real() != nil && !l.isFree() {
				l.real().Unlock()
			}
		}
	}
}

// Wait is that of a sync.Cond, whose lock the two functions release and take.
func (g *Goroutine) Wait(c *sync.Cond, site Site, unlock, lock func()) {
	g.enter()
	s := g.s
	g.do(func() {
		g.signalled = false
		setIn(&s.condWaiters, c, append(s.condWaiters[c], g))
	})
	unlock()
	g.enter()
	waits := ask(g, func() bool {
		if !g.signalled {
			s.stopAt(g, site, blocked)
			g.waitsForSignal = true
		}
		return !g.signalled
	})
	if waits {
		g.stop()
	}
	lock()
}

// Signal wakes the goroutine that has waited longest on a sync.Cond, or all. It reports whether there was one.
func (g *Goroutine) Signal(c *sync.Cond, all bool) bool {
	g.enter()
	s := g.s
	return ask(g, func() bool {
		waiters := s.condWaiters[c]
		if len(waiters) == 0 {
			return false
		}
		woken := waiters[:1]
		if all {
			woken = waiters
		}
		for _, w := range woken {
			if w.waitsForSignal && w.state == blocked {
				s.makeRunnable(w)
			}
			w.signalled, w.waitsForSignal = true, false
		}
		s.condWaiters[c] = waiters[len(woken):]
		return true
	})
}
