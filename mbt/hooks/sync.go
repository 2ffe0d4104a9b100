package hooks

import (
	"reflect"
	"sync"

	"github.com/gombat/gombat/internal/engine/probe"
	"github.com/gombat/gombat/internal/engine/schedule"
)

// Wait calls that method.
func (r Receiver) Wait() {
	g, declarer := r.declarer("Wait")
	switch declarer := declarer.(type) {
	case *sync.Cond: // the real Wait would end by waiting for a real mutex
		g.Point(r.site.engine())
		l := Receiver{declarer.L, r.site}
		g.Wait(declarer, r.site.engine(), l.Unlock, func() { l.lock("Lock", false) })
	case *sync.WaitGroup:
		waitFor(g, declarer, r.site)
	default:
		r.value.(interface{ Wait() }).Wait()
	}
}

// Signal calls that method.
func (r Receiver) Signal() {
	if !r.wake("Signal") {
		r.value.(interface{ Signal() }).Signal()
	}
}

// Broadcast calls that method.
func (r Receiver) Broadcast() {
	r.wake("Broadcast")
	r.value.(interface{ Broadcast() }).Broadcast()
}

// wake reports whether a goroutine has waited under the scheduler.
func (r Receiver) wake(method string) bool {
	g, declarer := r.declarer(method)
	c, isCond := declarer.(*sync.Cond)
	if !isCond {
		return false
	}
	g.Point(r.site.engine())
	return g.Signal(c, method == "Broadcast")
}

// A WaitGroupAt has the methods of a sync.WaitGroup that change its counter.
type WaitGroupAt struct {
	group *sync.WaitGroup
	site  Site
}

// WaitGroup wraps a sync.WaitGroup.
func WaitGroup(group *sync.WaitGroup, s Site) WaitGroupAt { return WaitGroupAt{group, s} }

// Add calls that method.
func (w WaitGroupAt) Add(delta int) {
	if g := schedule.Current(); g != nil {
		g.Point(w.site.engine())
		g.Count(w.group, delta)
	}
	w.group.Add(delta)
}

// Done calls that method.
func (w WaitGroupAt) Done() { w.Add(-1) }

// Go calls that method.
func (w WaitGroupAt) Go(f func()) {
	g := schedule.Current()
	if g == nil {
		w.group.Go(f)
		return
	}
	w.Add(1)
	go g.Go(w.site.engine()).Run(func() {
		defer w.Done()
		f()
	})
}

// waitFor waits on another goroutine, so that this one can be ended if it waits for ever.
func waitFor(g *schedule.Goroutine, group *sync.WaitGroup, s Site) {
	g.Point(s.engine())
	done := make(chan any, 1)
	go func() {
		defer func() { done <- recover() }()
		group.Wait()
	}()
	if misuse, _ := receive(g, done, s); misuse != nil {
		panic(misuse)
	}
}

// Do calls that method. A sync.Once hides a mutex.
func (r Receiver) Do(f func()) {
	once, isOnce := r.value.(*sync.Once)
	if !isOnce {
		once, isOnce = declarerOf(reflect.ValueOf(r.value), "Do").(*sync.Once)
	}
	if isOnce {
		r.site.exclusively(once, false, func() { once.Do(f) })
	} else {
		r.value.(interface{ Do(func()) }).Do(f)
	}
}

// globalOnces has those whose function has run under a scheduler.
var globalOnces sync.Map

// DoGlobal is Do for a sync.Once that outlives a test. If its function runs again, the tests reset it, and
// it is then like any other.
func (r Receiver) DoGlobal(f func()) {
	r.Do(func() {
		g, once := r.declarer("Do")
		if _, again := globalOnces.Swap(once, nil); g == nil || again {
			f()
		} else {
			g.Atomically(f)
		}
	})
}

// exclusively calls f under a lock that only the scheduler knows. The search does not see f, which may
// do its work in only one test of a process.
func (s Site) exclusively(lock any, isGlobal bool, f func()) {
	defer probe.Mute().End()
	g := schedule.Current()
	if g == nil {
		f()
		return
	}
	g.Point(s.engine())
	g.Lock(schedule.Lock{Of: lock}, s.engine())
	defer g.Unlock(schedule.Lock{Of: lock})
	if isGlobal {
		g.Atomically(f)
	} else {
		f()
	}
}

// OnceFunc wraps the result of sync.OnceFunc.
func OnceFunc(f func(), s Site) func() {
	isGlobal := schedule.Current() == nil
	return func() { s.exclusively(&f, isGlobal, f) }
}

// OnceValue wraps the result of sync.OnceValue.
func OnceValue[T any](f func() T, s Site) func() T {
	isGlobal := schedule.Current() == nil
	return func() (v T) {
		s.exclusively(&f, isGlobal, func() { v = f() })
		return v
	}
}

// OnceValues wraps the result of sync.OnceValues.
func OnceValues[A, B any](f func() (A, B), s Site) func() (A, B) {
	isGlobal := schedule.Current() == nil
	return func() (a A, b B) {
		s.exclusively(&f, isGlobal, func() { a, b = f() })
		return a, b
	}
}

// A PoolAt has the methods of a sync.Pool.
type PoolAt struct {
	pool *sync.Pool
	site Site
}

// Pool wraps a sync.Pool.
func Pool(pool *sync.Pool, s Site) PoolAt { return PoolAt{pool, s} }

// Get calls that method.
func (p PoolAt) Get() any {
	defer probe.Mute().End() // whether New is called depends on earlier tests, and on the garbage collector
	g := schedule.Current()
	if g == nil {
		return p.pool.Get()
	}
	x := g.Get(p.pool)
	if x == nil && p.pool.New != nil {
		return p.pool.New()
	}
	return x
}

// Put calls that method.
func (p PoolAt) Put(x any) {
	if g := schedule.Current(); g != nil && x != nil {
		g.Put(p.pool, x)
		g.Point(p.site.engine()) // the caller may wrongly go on using x
	} else {
		p.pool.Put(x)
	}
}
