package collections

import (
	"errors"
	"slices"
)

var (
	errModified  = errors.New("list was modified during iteration")
	errExhausted = errors.New("no more elements")
	errNoCurrent = errors.New("no element to remove")
)

// A failFastList is a list in the manner of Java's: adding or removing elements
// invalidates every iterator, except the one through which it is done.
type failFastList interface {
	Add(v int)
	Set(i, v int) // leaves iterators valid
	RemoveAt(i int)
	Clear() // invalidates iterators even if the list is empty
	Values() []int
	Iterator() failFastIterator
}

// A failFastIterator returns errModified from each method once it is invalid.
type failFastIterator interface {
	// Next returns the next element, or errExhausted.
	Next() (int, error)
	// Remove removes the element that Next last returned. It returns errNoCurrent
	// if there is none, or if that is already removed.
	Remove() error
}

// A versionedList is a failFastList that counts its modifications.
type versionedList struct {
	items   []int
	version int
}

func (l *versionedList) Add(v int) {
	l.items = append(l.items, v)
	l.version++
}

func (l *versionedList) RemoveAt(i int) {
	l.items = slices.Delete(l.items, i, i+1)
	l.version++
}

func (l *versionedList) Clear() {
	l.items = nil
	l.version++
}

func (l *versionedList) Set(i, v int)  { l.items[i] = v }
func (l *versionedList) Values() []int { return l.items }

func (l *versionedList) Iterator() failFastIterator {
	return &versionedIterator{list: l, version: l.version}
}

type versionedIterator struct {
	list      *versionedList
	version   int
	next      int
	removable bool
}

func (it *versionedIterator) Next() (int, error) {
	if it.version != it.list.version {
		return 0, errModified
	}
	if it.next == len(it.list.items) {
		return 0, errExhausted
	}
	it.next++
	it.removable = true
	return it.list.items[it.next-1], nil
}

func (it *versionedIterator) Remove() error {
	if it.version != it.list.version {
		return errModified
	}
	if !it.removable {
		return errNoCurrent
	}
	it.next--
	it.list.RemoveAt(it.next)
	it.version, it.removable = it.list.version, false
	return nil
}
