package collections

import (
	"testing"

	"github.com/gombat/gombat/mbt"
)

func newVersionedList() failFastList { return &versionedList{} }

func TestFailFast(t *testing.T) { mbt.Run(t, failFastModel(newVersionedList), mbt.FailOnWarnings()) }

func TestFailFastFaults(t *testing.T) {
	removingBy := func(remove func(*versionedIterator) error) mbt.Runnable {
		return failFastModel(func() failFastList { return &faultyRemoval{remove: remove} })
	}
	checkCaught(t, []fault{
		{"Clear goes unnoticed", failFastModel(func() failFastList { return &silentClear{} }), "stale"},
		{"Set invalidates", failFastModel(func() failFastList { return &noisySet{} }), errModified.Error()},
		{"Remove works twice", removingBy(removeAndStayArmed), "remove nothing"},
		{"Remove invalidates its own iterator", removingBy(removeAndGoStale), errModified.Error()},
		{"Remove goes unnoticed by other iterators", removingBy(removeSilently), "stale"},
	})
}

type silentClear struct{ versionedList }

func (l *silentClear) Clear() { l.items = nil }

type noisySet struct{ versionedList }

func (l *noisySet) Set(i, v int) {
	l.items[i] = v
	l.version++
}

// A faultyRemoval is a list whose iterators have another Remove.
type faultyRemoval struct {
	versionedList
	remove func(*versionedIterator) error
}

func (l *faultyRemoval) Iterator() failFastIterator {
	return faultyIterator{l.versionedList.Iterator().(*versionedIterator), l.remove}
}

type faultyIterator struct {
	*versionedIterator
	remove func(*versionedIterator) error
}

func (it faultyIterator) Remove() error { return it.remove(it.versionedIterator) }

func removeAndStayArmed(it *versionedIterator) error {
	err := it.Remove()
	it.removable = it.next > 0
	return err
}

func removeAndGoStale(it *versionedIterator) error {
	version := it.version
	err := it.Remove()
	it.version = version
	return err
}

func removeSilently(it *versionedIterator) error {
	err := it.Remove()
	if err == nil {
		it.version--
		it.list.version--
	}
	return err
}
