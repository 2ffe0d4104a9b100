// Package subjects holds ten data structures with planted faults. Each has a model that
// asserts nothing, and in testdata/mbt a weak suite that reveals none of the faults.
//
// A structure and its correct twin are one piece of code, in which each fault has a fix
// that can be switched on. A fault never has a block of its own, which would lead selection
// by code coverage straight to it. For each fault, testdata/faults has a test that reveals it.
package subjects

import "github.com/gombat/gombat/mbt"

// A Subject is a data structure with its model.
type Subject struct {
	// Name is that of the Go test, without "Test".
	Name string
	// Faults names the planted faults, in the order of their constants.
	Faults []string

	model func(fixes, *transcript) mbt.Runnable
}

// All returns the subjects, the paper's stack first.
func All() []Subject {
	return []Subject{
		{"Stack", []string{"pop-unchecked", "top-ambiguous"}, stackModel},
		{"Ring", []string{"back-does-not-wrap", "clear-keeps-head"}, ringModel},
		{"Heap", []string{"last-child-ignored", "remove-only-sinks"}, heapModel},
		{"SortedList", []string{"remove-takes-next", "negative-index"}, sortedListModel},
		{"LinkedList", []string{"stale-tail", "reverse-needs-node"}, linkedListModel},
		{"HashSet", []string{"zero-means-free", "negative-hash", "no-tombstone"}, hashSetModel},
		{"DisjointSets", []string{"joined-twice", "stale-size"}, disjointSetsModel},
		{"Tree", []string{"duplicate-counted", "successor-child-lost"}, treeModel},
		{"Cache", []string{"update-evicts", "update-stays-old"}, cacheModel},
		{"Account", []string{"negative-deposit", "fee-not-covered", "undo-repeats"}, accountModel},
	}
}

// A fault is the position of a planted fault among those of its subject.
type fault int

// fixes is a set of faults that are mended.
type fixes uint

const (
	faulty fixes = 0
	twin         = ^faulty
)

func (f fixes) mends(x fault) bool { return f&(1<<x) != 0 }

func (f fixes) without(x fault) fixes { return f &^ (1 << x) }
