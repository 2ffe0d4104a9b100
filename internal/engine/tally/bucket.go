package tally

import (
	"math"
	"slices"
)

// An Bucket is a stretch of a run's tests. Each is about half as long as all before it: they
// end after 1, 2, 3, 5, 7, 10, 15, 20, 30, 50, ... generated tests. Checkpoints hold eras
// by number, so these bounds can never change.
type Bucket uint8

const (
	noBucket Bucket = iota
	// TraceFileBucket is the era of trace files, which come before any generated test.
	TraceFileBucket
)

// bucketEnds has, by era, the number of the first test after it.
var bucketEnds = func() []int64 {
	ends := []int64{noBucket: -1, TraceFileBucket: 0, 1, 2, 3, 5, 7}
	for scale := int64(1); scale <= math.MaxInt64/70; scale *= 10 {
		ends = append(ends, 10*scale, 15*scale, 20*scale, 30*scale, 50*scale, 70*scale)
	}
	return append(ends, math.MaxInt64)
}()

// BucketOf returns the era of the test with a number, which is -1 for a trace file.
func BucketOf(test int64) Bucket {
	i, _ := slices.BinarySearch(bucketEnds, min(test, math.MaxInt64-1)+1)
	return Bucket(i)
}

// End returns the number of the first test after the era.
func (e Bucket) End() int64 { return bucketEnds[e] }

// earlier returns the earlier of two eras, of which never is the latest.
func earlier(a, b Bucket) Bucket { return min(a-1, b-1) + 1 }

// by returns 1 if what first happened in e has happened by the end of another era, or 0.
func (e Bucket) by(end Bucket) int64 {
	if e != noBucket && e <= end {
		return 1
	}
	return 0
}

// A Histogram counts tests by era.
type Histogram []int64

// HistogramOf returns that of the tests whose numbers go from first up to end.
func HistogramOf(first, end int64) Histogram {
	var c Histogram
	for ; first < end; first = BucketOf(first).End() {
		era := BucketOf(first)
		c = append(append(c, make(Histogram, int(era)-len(c))...), min(end, era.End())-first)
	}
	return c
}

// Plus returns the sum of two censuses, and changes neither.
func (c Histogram) Plus(other Histogram) Histogram {
	if len(other) == 0 {
		return c
	}
	sum := make(Histogram, max(len(c), len(other)))
	copy(sum, c)
	for era, n := range other {
		sum[era] += n
	}
	return sum
}
