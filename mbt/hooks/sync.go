package hooks

import (
	"sync"

	"github.com/gombat/gombat/internal/engine/schedule"
)

// A CondAt has the methods of a sync.Cond. The real Wait would end by waiting for a real mutex.
type CondAt struct {
	c    *sync.Cond
	site Site
}

// Cond wraps a sync.Cond.
func Cond(c *sync.Cond, s Site) CondAt { return CondAt{c, s} }

// Wait calls that method.
func (c CondAt) Wait() {
	g := schedule.Current()
	if g == nil {
		c.c.Wait()
		return
	}
	g.Point(c.site.engine())
	l := Locker{c.c.L, c.site}
	g.Wait(c.c, c.site.engine(), l.Unlock, func() { l.lock("Lock", false) })
}

// Signal calls that method.
func (c CondAt) Signal() {
	c.site.Yield()
	if g := schedule.Current(); g == nil || !g.Signal(c.c, false) {
		c.c.Signal()
	}
}

// Broadcast calls that method.
func (c CondAt) Broadcast() {
	c.site.Yield()
	if g := schedule.Current(); g != nil {
		g.Signal(c.c, true)
	}
	c.c.Broadcast()
}

// A WaitGroupAt has the methods of a sync.WaitGroup that need more than a point before them.
type WaitGroupAt struct {
	group *sync.WaitGroup
	site  Site
}

// WaitGroup wraps a sync.WaitGroup.
func WaitGroup(group *sync.WaitGroup, s Site) WaitGroupAt { return WaitGroupAt{group, s} }

// Go calls that method.
func (w WaitGroupAt) Go(f func()) {
	g := schedule.Current()
	if g == nil {
		w.group.Go(f)
		return
	}
	g.Point(w.site.engine())
	w.group.Add(1)
	go g.Go(w.site.engine()).Run(func() {
		defer w.group.Done()
		f()
		w.site.Yield()
	})
}

// Wait calls that method. It does so on another goroutine, so that this one can be ended if it waits for ever.
func (w WaitGroupAt) Wait() {
	g := schedule.Current()
	if g == nil {
		w.group.Wait()
		return
	}
	g.Point(w.site.engine())
	done := make(chan any, 1)
	go func() {
		defer func() { done <- recover() }()
		w.group.Wait()
	}()
	if misuse, _ := receive(g, done, w.site); misuse != nil {
		panic(misuse)
	}
}

// A OnceAt has the method of a sync.Once, which hides a mutex.
type OnceAt struct {
	once *sync.Once
	site Site
}

// Once wraps a sync.Once.
func Once(once *sync.Once, s Site) OnceAt { return OnceAt{once, s} }

// Do calls that method.
func (o OnceAt) Do(f func()) { o.site.exclusively(o.once, false, func() { o.once.Do(f) }) }

// DoGlobal is Do for a sync.Once that outlives a test.
func (o OnceAt) DoGlobal(f func()) { o.site.exclusively(o.once, true, func() { o.once.Do(f) }) }

// exclusively calls f under a lock that only the scheduler knows.
func (s Site) exclusively(lock any, isGlobal bool, f func()) {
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
type PoolAt struct{ pool *sync.Pool }

// Pool wraps a sync.Pool.
func Pool(pool *sync.Pool, _ Site) PoolAt { return PoolAt{pool} }

// Get calls that method.
func (p PoolAt) Get() any {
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
	} else {
		p.pool.Put(x)
	}
}
