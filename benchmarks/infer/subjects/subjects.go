// Package subjects holds two sets of data structures with planted faults. Each has a model that
// asserts nothing, and in testdata/mbt a weak suite that reveals none of the faults.
//
// A structure and its correct twin are one piece of code, in which each fault has a fix
// that can be switched on. A fault never has a block of its own, which would lead selection
// by code coverage straight to it. For each fault, testdata/faults has a test that reveals it.
package subjects

import "github.com/gombat/gombat/mbt"

// A Set is a group of subjects whose figures are reported together.
type Set string

const (
	// Tuning has the subjects that the rules of inference were tuned on, so its figures flatter.
	Tuning Set = "tuning"
	// Second has subjects that were written without sight of those rules. Two rules have been
	// narrowed in view of them, so it is no longer a clean test either.
	Second Set = "second"
)

// A Subject is a data structure with its model.
type Subject struct {
	// Name is that of the Go test, without "Test".
	Name string
	Set  Set
	// Faults names the planted faults, in the order of their constants.
	Faults []string

	model func(fixes, *transcript) mbt.Runnable
}

// All returns the subjects, set by set, the paper's stack first.
func All() []Subject {
	return []Subject{
		{"Stack", Tuning, []string{"pop-unchecked", "top-ambiguous"}, stackModel},
		{"Ring", Tuning, []string{"back-does-not-wrap", "clear-keeps-head"}, ringModel},
		{"Heap", Tuning, []string{"last-child-ignored", "remove-only-sinks"}, heapModel},
		{"SortedList", Tuning, []string{"remove-takes-next", "negative-index"}, sortedListModel},
		{"LinkedList", Tuning, []string{"stale-tail", "reverse-needs-node"}, linkedListModel},
		{"HashSet", Tuning, []string{"zero-means-free", "negative-hash", "no-tombstone"}, hashSetModel},
		{"DisjointSets", Tuning, []string{"joined-twice", "stale-size"}, disjointSetsModel},
		{"Tree", Tuning, []string{"duplicate-counted", "successor-child-lost"}, treeModel},
		{"Cache", Tuning, []string{"update-evicts", "update-stays-old"}, cacheModel},
		{"Account", Tuning, []string{"negative-deposit", "fee-not-covered", "undo-repeats"}, accountModel},

		{"Trie", Second, []string{"prefix-is-removed", "prunes-short-words"}, trieModel},
		{"GapBuffer", Second, []string{"grows-once", "delete-past-end", "first-line-break"}, gapBufferModel},
		{"TokenBucket", Second, []string{"idle-time-banked", "rate-retroactive"}, tokenBucketModel},
		{"IntervalSet", Second, []string{"nested-shrinks", "empty-remnant"}, intervalSetModel},
		{"Inventory", Second, []string{"write-off-reserved", "cancel-shipped"}, inventoryModel},
		{"Session", Second, []string{"failures-add-up", "pending-survive", "read-only-sticks"}, sessionModel},
		{"MovingAverage", Second, []string{"peak-from-zero", "shrink-drops-one"}, movingAverageModel},
		{"BitSet", Second, []string{"next-keeps-offset"}, bitSetModel},
	}
}

// A fault is the position of a planted fault among those of its subject.
type fault int

// fixes is a set of faults that are fixed.
type fixes uint

const (
	faulty fixes = 0
	twin         = ^faulty
)

func (f fixes) mends(x fault) bool { return f&(1<<x) != 0 }

func (f fixes) without(x fault) fixes { return f &^ (1 << x) }
