// Package planted holds small subjects with one bug each, of a known shortest length.
// Each stands for a kind of bug that is hard to find or hard to shrink, and each has
// a correct twin.
package planted

import (
	"github.com/gombat/gombat/benchmarks/bugs/trial"
)

// Bugs returns the subjects with their bugs.
func Bugs() []trial.Bug { return subjects(true) }

// Twins returns the same subjects without their bugs.
func Twins() []trial.Bug { return subjects(false) }

func subjects(buggy bool) []trial.Bug {
	return []trial.Bug{
		ringBug(buggy),
		tombstoneBug(buggy),
		protocolBug(buggy),
		counterBug(buggy),
		handlesBug(buggy),
		pooledHandlesBug(buggy),
		lockBug(buggy),
		deepStateBug(buggy),
		sixInOrderBug(buggy),
		powerOfTwoBug(buggy),
		sumBug(buggy),
		oneChildBug(buggy),
		launchedChildBug(buggy),
	}
}
