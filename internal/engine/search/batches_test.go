package search

import (
	"math"
	"testing"
)

func TestBatchesFollowEachOtherAndGrow(t *testing.T) {
	batches := []int64{1 << 20, LastBatch - 1}
	for batch := int64(FirstBatch); batch < 1000; batch++ {
		batches = append(batches, batch)
	}
	for _, batch := range batches {
		first, length := BatchStart(batch), BatchLength(batch)
		if BatchOf(first) != batch || BatchOf(first+length-1) != batch || BatchOf(first+length) != batch+1 {
			t.Errorf("batch %d has the %d tests from %d, which BatchOf denies", batch, length, first)
		}
		if batch > 0 && length != batch*BatchUnit {
			t.Errorf("batch %d has %d tests", batch, length)
		}
	}
	if BatchStart(FirstBatch) != 0 || BatchOf(math.MaxInt64) != LastBatch || BatchLength(LastBatch) <= 0 {
		t.Error("the first or the last batch is wrong")
	}
}
