package search

import "math"

// A batch is a series of tests that learn from each other, and so must run one after another.
// Different batches are independent, and can run on different workers. Each is longer than the one
// before, so a longer run goes deeper. A run of n tests has about √n/11 batches, so there are also
// more to share among its workers.

// BatchUnit is the length of batch 1, and the number of tests by which each later batch is longer than
// the one before. In the first release, every batch had this length.
const BatchUnit = 256

// singleTests is how many tests at the start of a run are each a batch of their own, so that all
// workers can share a short run of a slow SUT. So few tests would gain little from each other.
const singleTests = BatchUnit / 2

const (
	// FirstBatch is the number of a run's first batch. The single tests have negative numbers, and batch
	// 0 has the rest of the first BatchUnit tests.
	FirstBatch = -singleTests
	// LastBatch is the last one whose test numbers fit in an int64.
	LastBatch = 1<<28 - 1
)

// BatchStart returns the number of a batch's first test.
func BatchStart(batch int64) int64 {
	if batch <= 0 {
		return batch - FirstBatch
	}
	return BatchUnit * (1 + batch*(batch-1)/2)
}

// BatchOf returns the number of the batch that has a test, or LastBatch if that is less.
func BatchOf(test int64) int64 {
	if test < BatchUnit {
		return min(FirstBatch+test, 0)
	}
	batch := min(int64(math.Sqrt(2*float64(test)/BatchUnit))+1, LastBatch)
	for BatchStart(batch) > test {
		batch--
	}
	return batch
}

// BatchLength returns the number of tests in a whole batch.
func BatchLength(batch int64) int64 { return BatchStart(batch+1) - BatchStart(batch) }
