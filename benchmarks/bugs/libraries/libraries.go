// Package libraries lists bugs in released versions of real libraries.
//
// Each library has a package below this one, with a model that follows the library's
// documentation and is aimed at no bug. Most are described once, as a [trial.Spec], and their
// package comments tell their bugs. Four have an ordinary Gombat model in model.go, and the
// same transitions for rapid and gopter in peers.go; a test checks that the two walk alike.
//
// The list is a yardstick for the search, so no bug may join or leave it because of how a tool fares.
package libraries

import (
	"github.com/gombat/gombat/benchmarks/bugs/libraries/billy"
	"github.com/gombat/gombat/benchmarks/bugs/libraries/bitset"
	"github.com/gombat/gombat/benchmarks/bugs/libraries/boltdb"
	"github.com/gombat/gombat/benchmarks/bugs/libraries/datastructures"
	"github.com/gombat/gombat/benchmarks/bugs/libraries/godslist"
	"github.com/gombat/gombat/benchmarks/bugs/libraries/iradix"
	"github.com/gombat/gombat/benchmarks/bugs/libraries/lrucache"
	"github.com/gombat/gombat/benchmarks/bugs/libraries/memfs"
	"github.com/gombat/gombat/benchmarks/bugs/libraries/radix"
	"github.com/gombat/gombat/benchmarks/bugs/libraries/rate"
	"github.com/gombat/gombat/benchmarks/bugs/libraries/roaring"
	"github.com/gombat/gombat/benchmarks/bugs/trial"
	"github.com/gombat/gombat/mbt"
)

// Bugs returns the bugs, each with the transitions disabled that lead to another.
func Bugs() []trial.Bug {
	doublyLinked := func() *mbt.Model[*godslist.List] { return godslist.Model(godslist.DoublyLinked) }
	inMemory := func() *mbt.Model[*memfs.Pair] { return memfs.Model(memfs.InMemory) }
	return []trial.Bug{
		// Several values inserted near the end land too early. The list must be walked from
		// its end, which takes five elements: two adds, then the insert. Set is disabled
		// because it prints a debugging line to standard output.
		bug("gods-insert", 3, doublyLinked, godslist.Peers(), "set"),

		// Replacing a value queues an eviction, which the callback is told in place of the
		// next real one: add a key, add it again, and have anything evicted.
		bug("lru-callback", 3, lrucache.Model, lrucache.Peers()),

		// Remove takes a directory that is not empty: make it, put something in it, remove it.
		bug("afero-remove", 3, inMemory, memfs.Peers(), "write", "write at", "read at"),
		// WriteAt moves the offset: open, and write at.
		bug("afero-write-at", 2, inMemory, memfs.Peers(), "remove", "write", "read at"),
		// An empty Write grows the file to the offset: open, seek past the end, and write.
		bug("afero-empty-write", 3, inMemory, memfs.Peers(), "remove", "write at", "read at"),

		// Next after the cursor's Delete skips a key, if the leaf was already changed in this
		// transaction: put two keys, go to the first, delete it, and go on.
		bug("bbolt-next", 4, boltdb.Model, boltdb.Peers(), "prev"),
		// Prev stops at a leaf that this transaction emptied. Leaves split only on commit:
		// put, commit, delete a middle leaf's keys, seek to the key after them, and go back.
		bug("bbolt-prev", 5, boltdb.Model, boltdb.Peers(), "next after delete"),

		described("iradix-lower-bound", 1, iradix.Spec(), "seek reverse lower bound"),
		described("radix-delete-prefix", 4, radix.Spec()),
		described("rate-zero-limit", 2, rate.Spec()),
		described("billy-rename", 4, billy.Spec()),
		described("bitset-shift-left", 2, bitset.Spec(), "shift right"),
		described("bitset-shift-right", 2, bitset.Spec(), "shift left"),
		described("roaring-xor", 4, roaring.Spec(), "or"),
		described("roaring-or", 3, roaring.Spec(), "xor"),
		described("workiva-avl", 6, datastructures.AVL()),
		described("workiva-yfast", 5, datastructures.YFast(), "successor"),
	}
}

// described returns a bug whose subject all tools take from one description.
func described(name string, shortest int, spec trial.Machine, disabled ...string) trial.Bug {
	return trial.Bug{Name: name, Shortest: shortest, Model: spec.Model, Machine: spec, Disabled: disabled}
}

func bug[S any](name string, shortest int, model func() *mbt.Model[*S], peers trial.Machine, disabled ...string) trial.Bug {
	return trial.Bug{
		Name:     name,
		Shortest: shortest,
		Model:    func(meter *trial.Meter) mbt.Runnable { return trial.Metered(model(), meter) },
		Machine:  peers,
		Disabled: disabled,
	}
}
