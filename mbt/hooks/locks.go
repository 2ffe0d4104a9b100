package hooks

import (
	"reflect"
	"runtime"
	"slices"
	"sync"

	"github.com/gombat/gombat/internal/engine/schedule"
)

// A Locker has the methods of a value that may be a mutex.
type Locker struct {
	value any
	site  Site
}

// Lockable takes a pointer to a mutex, a value that embeds one, or any other value that has the method
// which is then called.
func Lockable(value any, s Site) Locker { return Locker{value, s} }

// Lock calls that method.
func (l Locker) Lock() { l.lock("Lock", true) }

// RLock calls that method.
func (l Locker) RLock() { l.lock("RLock", true) }

// Unlock calls that method.
func (l Locker) Unlock() { l.unlock("Unlock") }

// RUnlock calls that method.
func (l Locker) RUnlock() { l.unlock("RUnlock") }

// YieldAndUnlock is Unlock for a package in which a TryLock may see that the lock is held.
func (l Locker) YieldAndUnlock() {
	l.site.Yield()
	l.Unlock()
}

// YieldAndRUnlock is the same for RUnlock.
func (l Locker) YieldAndRUnlock() {
	l.site.Yield()
	l.RUnlock()
}

// TryLock calls that method.
func (l Locker) TryLock() bool { return l.try("TryLock") }

// TryRLock calls that method.
func (l Locker) TryRLock() bool { return l.try("TryRLock") }

// LockMethod returns a replacement for a method expression such as (*sync.Mutex).Lock.
func LockMethod[T any](_ func(T), method func(Locker), s Site) func(T) {
	return func(value T) { method(Locker{value, s}) }
}

func (l Locker) lock(method string, yields bool) {
	switch g, lock := l.controlled(method); {
	case g != nil:
		if yields {
			g.Point(l.site.engine())
		}
		g.Lock(lock, l.site.engine())
	case method == "Lock":
		l.value.(interface{ Lock() }).Lock()
	default:
		l.value.(interface{ RLock() }).RLock()
	}
}

func (l Locker) unlock(method string) {
	switch g, lock := l.controlled(method); {
	case g != nil:
		g.Unlock(lock)
	case method == "Unlock":
		l.value.(interface{ Unlock() }).Unlock()
	default:
		l.value.(interface{ RUnlock() }).RUnlock()
	}
}

func (l Locker) try(method string) bool {
	switch g, lock := l.controlled(method); {
	case g != nil:
		g.Point(l.site.engine())
		return g.TryLock(lock, l.site.engine())
	case method == "TryLock":
		return l.value.(interface{ TryLock() bool }).TryLock()
	}
	return l.value.(interface{ TryRLock() bool }).TryRLock()
}

// controlled returns a nil goroutine unless a scheduler controls this one, and the method is that of a mutex.
func (l Locker) controlled(method string) (*schedule.Goroutine, schedule.Lock) {
	g := schedule.Current()
	if g == nil {
		return nil, schedule.Lock{}
	}
	lock := mutexOf(reflect.ValueOf(l.value), method)
	if lock.Of == nil {
		return nil, lock
	}
	lock.Shared = lock.Shared || method[0] == 'R' || method == "TryRLock"
	return g, lock
}

var (
	mutexType      = reflect.TypeFor[*sync.Mutex]()
	rwMutexType    = reflect.TypeFor[*sync.RWMutex]()
	readLockerType = reflect.TypeOf(new(sync.RWMutex).RLocker())
)

// mutexOf returns the mutex that a method of a value belongs to. The compiler's wrapper for a method of an
// embedded mutex is not rewritten, so it must not be called.
func mutexOf(v reflect.Value, method string) schedule.Lock {
	if !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return schedule.Lock{}
	}
	switch v.Type() {
	case mutexType:
		return schedule.Lock{Of: (*sync.Mutex)(v.UnsafePointer())}
	case rwMutexType, readLockerType:
		return schedule.Lock{Of: (*sync.RWMutex)(v.UnsafePointer()), Shared: v.Type() == readLockerType}
	}
	v = reflect.Indirect(v)
	if v.Kind() != reflect.Struct {
		return schedule.Lock{}
	}
	i, _ := promotingField(v.Type(), method, nil)
	if i < 0 {
		return schedule.Lock{}
	}
	field := v.Field(i)
	if field.Kind() == reflect.Interface {
		field = field.Elem()
	} else if field.Kind() == reflect.Struct && field.CanAddr() {
		field = field.Addr()
	}
	return mutexOf(field, method)
}

// promotingField returns the embedded field from which a struct has a method, and how deep that is
// declared. The index is -1 if the struct declares the method itself.
func promotingField(t reflect.Type, method string, outer []reflect.Type) (index, depth int) {
	index = -1
	if t.Kind() != reflect.Struct || declares(t, method) || declares(reflect.PointerTo(t), method) {
		return index, 0
	}
	for i := range t.NumField() {
		field := t.Field(i)
		inner := field.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		_, byValue := inner.MethodByName(method)
		_, byPointer := reflect.PointerTo(inner).MethodByName(method)
		if field.Anonymous && (byValue || byPointer) && !slices.Contains(outer, inner) {
			if _, below := promotingField(inner, method, append(outer, t)); index < 0 || below+1 < depth {
				index, depth = i, below+1
			}
		}
	}
	return index, depth
}

// declares reports whether a type has a method whose code is in a source file.
func declares(t reflect.Type, method string) bool {
	m, found := t.MethodByName(method)
	if !found {
		return false
	}
	pc := m.Func.Pointer()
	file, _ := runtime.FuncForPC(pc).FileLine(pc)
	return file != "<autogenerated>"
}
