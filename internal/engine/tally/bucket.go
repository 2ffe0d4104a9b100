package tally

import (
	"math"
	"slices"
)

// A Bucket is a range of test numbers on a logarithmic scale. The buckets end after 1, 2, 3, 5,
// 7, 10, 15, 20, 30, 50, ... generated tests. Checkpoints store buckets by number, so these
// bounds must never change.
type Bucket uint8

const (
	// noBucket stands for something that has never happened.
	noBucket Bucket = iota
	// TraceFileBucket holds the trace files, which are replayed before any test is generated.
	TraceFileBucket
)

// bucketEnds holds, for each bucket, the number of the first test after it.
var bucketEnds = func() []int64 {
	ends := []int64{noBucket: -1, TraceFileBucket: 0, 1, 2, 3, 5, 7}
	for scale := int64(1); scale <= math.MaxInt64/70; scale *= 10 {
		ends = append(ends, 10*scale, 15*scale, 20*scale, 30*scale, 50*scale, 70*scale)
	}
	return append(ends, math.MaxInt64)
}()

// LastBucket is the highest.
var LastBucket = Bucket(len(bucketEnds) - 1)

// BucketOf returns the bucket of a test, given its number. A trace file has the number -1.
func BucketOf(test int64) Bucket {
	i, _ := slices.BinarySearch(bucketEnds, min(test, math.MaxInt64-1)+1)
	return Bucket(i)
}

// End returns the number of the first test after the bucket.
func (b Bucket) End() int64 { return bucketEnds[b] }

// Earlier returns the earlier of two buckets. Subtracting 1 wraps noBucket around, so that it
// counts as the latest.
func Earlier(a, b Bucket) Bucket { return min(a-1, b-1) + 1 }

// countAsOf returns 1 if something that first happened in b had happened by the end of another
// bucket, and otherwise 0.
func (b Bucket) countAsOf(end Bucket) int64 {
	if b != noBucket && b <= end {
		return 1
	}
	return 0
}

// A Histogram counts tests by bucket.
type Histogram []int64

// HistogramOf returns the histogram of the tests numbered from first up to, but not including, end.
func HistogramOf(first, end int64) Histogram {
	var h Histogram
	for ; first < end; first = BucketOf(first).End() {
		bucket := BucketOf(first)
		h = append(append(h, make(Histogram, int(bucket)-len(h))...), min(end, bucket.End())-first)
	}
	return h
}

// Plus returns the sum of two histograms, and changes neither.
func (h Histogram) Plus(other Histogram) Histogram {
	if len(other) == 0 {
		return h
	}
	sum := make(Histogram, max(len(h), len(other)))
	copy(sum, h)
	for bucket, n := range other {
		sum[bucket] += n
	}
	return sum
}
