package search

// A batch is a series of tests that learn from each other, and so must run one after another.
// Different batches are independent, and can run on different workers.

// BatchSize is the number of tests in a batch, once a run is under way. It must be large enough for
// the corpus to reach a state that is ten particular steps deep, and small enough that little work
// is lost when a batch has to be run again.
const BatchSize = 256

// singleTests is how many tests at the start of a run are each a batch of their own, so that all
// workers can share a short run of a slow SUT. So few tests would gain little from each other.
const singleTests = BatchSize / 2

// FirstBatch is the number of a run's first batch. The single tests have negative numbers, and batch
// 0 has the rest of the first BatchSize tests. Every later batch thus has the number that version 1
// of the checkpoint's format gives it.
const FirstBatch = -singleTests

// BatchStart returns the number of a batch's first test.
func BatchStart(batch int64) int64 {
	if batch <= 0 {
		return batch - FirstBatch
	}
	return batch * BatchSize
}

// BatchOf returns the number of the batch that has a test.
func BatchOf(test int64) int64 {
	if test < singleTests {
		return FirstBatch + test
	}
	return test / BatchSize
}

// BatchLength returns the number of tests in a whole batch.
func BatchLength(batch int64) int64 {
	if batch <= 0 {
		return BatchStart(batch+1) - BatchStart(batch)
	}
	return BatchSize
}
