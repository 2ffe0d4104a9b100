package hooks

import (
	"reflect"
	"sync"

	"github.com/gombat/gombat/internal/engine/schedule"
)

// Lock calls that method.
func (r Receiver) Lock() { r.lock("Lock", true) }

// RLock calls that method.
func (r Receiver) RLock() { r.lock("RLock", true) }

// Unlock calls that method.
func (r Receiver) Unlock() { r.unlock("Unlock") }

// RUnlock calls that method.
func (r Receiver) RUnlock() { r.unlock("RUnlock") }

// YieldAndUnlock is Unlock for a package in which a TryLock may see that the lock is held.
func (r Receiver) YieldAndUnlock() {
	r.site.Yield()
	r.Unlock()
}

// YieldAndRUnlock is the same for RUnlock.
func (r Receiver) YieldAndRUnlock() {
	r.site.Yield()
	r.RUnlock()
}

// TryLock calls that method.
func (r Receiver) TryLock() bool { return r.try("TryLock") }

// TryRLock calls that method.
func (r Receiver) TryRLock() bool { return r.try("TryRLock") }

func (r Receiver) lock(method string, yields bool) {
	switch g, lock := r.controlled(method); {
	case g != nil:
		if yields {
			g.Point(r.site.engine())
		}
		g.Lock(lock, r.site.engine())
	case method == "Lock":
		r.value.(interface{ Lock() }).Lock()
	default:
		r.value.(interface{ RLock() }).RLock()
	}
}

func (r Receiver) unlock(method string) {
	switch g, lock := r.controlled(method); {
	case g != nil:
		g.Unlock(lock)
	case method == "Unlock":
		r.value.(interface{ Unlock() }).Unlock()
	default:
		r.value.(interface{ RUnlock() }).RUnlock()
	}
}

func (r Receiver) try(method string) bool {
	switch g, lock := r.controlled(method); {
	case g != nil:
		g.Point(r.site.engine())
		return g.TryLock(lock, r.site.engine())
	case method == "TryLock":
		return r.value.(interface{ TryLock() bool }).TryLock()
	}
	return r.value.(interface{ TryRLock() bool }).TryRLock()
}

// controlled returns a nil goroutine unless a scheduler controls this one, and the method is that of a mutex.
func (r Receiver) controlled(method string) (*schedule.Goroutine, schedule.Lock) {
	g := schedule.Current()
	if g == nil {
		return nil, schedule.Lock{}
	}
	lock := mutexOf(r.value, method)
	if lock.Of == nil {
		return nil, lock
	}
	lock.Shared = lock.Shared || method[0] == 'R' || method == "TryRLock"
	return g, lock
}

// mutexOf returns the mutex that a method of a value belongs to, if there is one.
func mutexOf(value any, method string) schedule.Lock {
	switch m := declarerOf(reflect.ValueOf(value), method).(type) {
	case *sync.Mutex, *sync.RWMutex:
		return schedule.Lock{Of: m}
	case readLocker:
		return schedule.Lock{Of: m.of, Shared: true}
	}
	return schedule.Lock{}
}
