// Package libraries lists bugs in released versions of real libraries.
//
// Each package below it has an ordinary Gombat model of one library, in model.go, which
// follows the library's documentation and is aimed at no bug. Its peers.go lists the same
// transitions for rapid and gopter; a test checks that the two walk alike.
package libraries

import (
	"github.com/gombat/gombat/benchmarks/bugs/libraries/boltdb"
	"github.com/gombat/gombat/benchmarks/bugs/libraries/godslist"
	"github.com/gombat/gombat/benchmarks/bugs/libraries/lrucache"
	"github.com/gombat/gombat/benchmarks/bugs/libraries/memfs"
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
	}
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
