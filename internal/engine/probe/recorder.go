// Package probe receives what instrumented code does: the blocks that it enters, and the operands that it
// compares. The search gets the deterministic part of that from a Recorder. Code coverage counts all of it.
//
// Under the scheduler, goroutines take turns at one recorder with no synchronisation that the race detector
// can see. So whatever instrumented code calls is marked go:norace, and in a build with the detector it does
// not allocate, since the runtime reports an allocation as a write.
package probe

// A Recorder collects the features and comparisons of one test at a time.
type Recorder struct {
	// Comparing says that comparisons are recorded. The search may set it at any step.
	Comparing bool
	// Features is appended to when a counter's count within the test reaches 1, 2, 3, 4, 8, 16, 32 or 128. A
	// feature is the counter's number times eight, plus the position of the count in that list. The search truncates it.
	Features []uint32
	// Comparisons has at most 256 entries, until the search truncates it. Equal operands are recorded too, and
	// an immediate repeat is dropped.
	Comparisons []Comparison

	counts  []uint8
	nonzero []uint32 // the counters that Reset must clear
	// tag is that of the latest switch statement, for its cases that are no constants.
	tag   switchTag
	texts textStore
}

const (
	bucketBits = 3
	maxCount   = 128
)

// buckets has, for each count that makes a feature, one more than its bucket.
var buckets = [256]uint8{1: 1, 2: 2, 3: 3, 4: 4, 8: 5, 16: 6, 32: 7, maxCount: 8}

// Enabled reports whether the binary has instrumented code.
func Enabled() bool { return numCounters > 0 }

// NumFeatures returns a number that every feature is below.
func NumFeatures() int { return numCounters << bucketBits }

// NewRecorder returns nil in an ordinary build.
func NewRecorder() *Recorder {
	if !Enabled() {
		return nil
	}
	return &Recorder{counts: make([]uint8, numCounters)}
}

// Reset prepares for a test.
func (r *Recorder) Reset() {
	for _, counter := range r.nonzero {
		r.counts[counter] = 0
	}
	r.Comparing, r.Features, r.Comparisons, r.nonzero, r.tag = false, r.Features[:0], r.Comparisons[:0], r.nonzero[:0], switchTag{}
	if raceEnabled {
		r.Features = withRoom(r.Features, len(r.counts)<<bucketBits)
		r.Comparisons = withRoom(r.Comparisons, maxComparisons)
		r.nonzero = withRoom(r.nonzero, len(r.counts))
		r.texts.refill()
	}
}

func withRoom[T any](empty []T, n int) []T {
	if cap(empty) < n {
		return make([]T, 0, n)
	}
	return empty
}

// addFeature is called when a count has reached the beginning of a bucket.
//
//go:norace
func (r *Recorder) addFeature(counter uint32, bucket uint8) {
	if bucket == 0 {
		r.nonzero = append(r.nonzero, counter)
	}
	r.Features = append(r.Features, counter<<bucketBits|uint32(bucket))
}

// IsFirstRun reports whether a feature stands for the first run of a block in a test, and not for a greater count.
func IsFirstRun(feature uint32) bool { return feature&(1<<bucketBits-1) == 0 }
