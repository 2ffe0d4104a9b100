package tally

import (
	"math"
	"slices"
)

// An Era is a stretch of a run's tests. Each is about half as long as all before it: they
// end after 1, 2, 3, 5, 7, 10, 15, 20, 30, 50, ... generated tests. Checkpoints hold eras
// by number, so these bounds can never change.
type Era uint8

const (
	never Era = iota
	// Scripted is the era of trace files, which come before any generated test.
	Scripted
)

// eraEnds has, by era, the number of the first test after it.
var eraEnds = func() []int64 {
	ends := []int64{never: -1, Scripted: 0, 1, 2, 3, 5, 7}
	for scale := int64(1); scale <= math.MaxInt64/70; scale *= 10 {
		ends = append(ends, 10*scale, 15*scale, 20*scale, 30*scale, 50*scale, 70*scale)
	}
	return append(ends, math.MaxInt64)
}()

// EraOf returns the era of the test with a number, which is -1 for a trace file.
func EraOf(test int64) Era {
	i, _ := slices.BinarySearch(eraEnds, min(test, math.MaxInt64-1)+1)
	return Era(i)
}

// End returns the number of the first test after the era.
func (e Era) End() int64 { return eraEnds[e] }

// earlier returns the earlier of two eras, of which never is the latest.
func earlier(a, b Era) Era { return min(a-1, b-1) + 1 }

// by returns 1 if what first happened in e has happened by the end of another era, or 0.
func (e Era) by(end Era) int64 {
	if e != never && e <= end {
		return 1
	}
	return 0
}

// A Census counts tests by era.
type Census []int64

// CensusOf returns that of the tests whose numbers go from first up to end.
func CensusOf(first, end int64) Census {
	var c Census
	for ; first < end; first = EraOf(first).End() {
		era := EraOf(first)
		c = append(append(c, make(Census, int(era)-len(c))...), min(end, era.End())-first)
	}
	return c
}

// Plus returns the sum of two censuses, and changes neither.
func (c Census) Plus(other Census) Census {
	if len(other) == 0 {
		return c
	}
	sum := make(Census, max(len(c), len(other)))
	copy(sum, c)
	for era, n := range other {
		sum[era] += n
	}
	return sum
}
