// Package registry finds values by the key of a goroutine, for code that has no other way to pass them
// along. It takes no lock, and the race detector sees none of its synchronisation, which would hide the
// races of the code that calls it.
package registry

import "sync/atomic"

// A List maps a few keys to values. Its zero value is empty.
type List[T any] struct{ first atomic.Pointer[entry[T]] }

// An entry is never changed, only replaced.
type entry[T any] struct {
	key   uintptr
	value *T
	next  *entry[T]
}

// Empty reports whether the list has no entry.
func (l *List[T]) Empty() bool {
	raceDisable()
	e := l.first.Load()
	raceEnable()
	return e == nil
}

// Find returns the latest value of a key, or nil.
//
//go:norace
func (l *List[T]) Find(key uintptr) *T {
	raceDisable()
	e := l.first.Load()
	raceEnable()
	for ; e != nil; e = e.next {
		if e.key == key {
			return e.value
		}
	}
	return nil
}

// Push hides any other value of the key, until this one is removed.
//
//go:norace
func (l *List[T]) Push(key uintptr, value *T) {
	raceDisable()
	e := &entry[T]{key, value, l.first.Load()}
	for !l.first.CompareAndSwap(e.next, e) {
		e.next = l.first.Load()
	}
	raceEnable()
}

// Remove undoes a Push, unless that has been done.
func (l *List[T]) Remove(key uintptr, value *T) {
	raceDisable()
	for first := l.first.Load(); !l.first.CompareAndSwap(first, first.without(key, value)); {
		first = l.first.Load()
	}
	raceEnable()
}

//go:norace
func (e *entry[T]) without(key uintptr, value *T) *entry[T] {
	switch {
	case e == nil:
		return nil
	case e.key == key && e.value == value:
		return e.next
	}
	return &entry[T]{e.key, e.value, e.next.without(key, value)}
}

// A Table spreads many keys over lists.
type Table[T any] [1 << 10]List[T]

// Of returns the list that a key belongs in.
func (t *Table[T]) Of(key uintptr) *List[T] { return &t[uint64(key)*0x9e3779b97f4a7c15>>54] }
