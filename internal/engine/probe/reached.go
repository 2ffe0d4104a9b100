package probe

import "bytes"

// MaxCounters bounds the counters of one overlay, which numbers them. Rewritten code declares no variables
// for them, since depending on those would change the order in which its own are initialised.
const MaxCounters = 1 << 22

// The states of a counter within the process.
const (
	unreached = iota
	newlyReached
	reported
)

var (
	// reached has the state of each counter, which any goroutine may pass. Its pages take no memory until they are written.
	reached [MaxCounters]uint8
	// numCounters and files change only while packages are initialised.
	numCounters int
	files       []string
)

// AddFile notes a rewritten file, whose counters are below end. The description is empty if the file is no part of the code coverage.
func AddFile(end int, description string) {
	numCounters = max(numCounters, end)
	if description != "" {
		files = append(files, description)
	}
}

// Files returns the descriptions of the binary's files, which only mbtrun reads.
func Files() []string { return files }

// NewlyReached returns the counters that the process has passed, and that no earlier call has returned.
//
//go:norace
func NewlyReached() (counters []uint32) {
	for next := 0; ; next++ {
		skipped := bytes.IndexByte(reached[next:numCounters], newlyReached)
		if skipped < 0 {
			return counters
		}
		next += skipped
		reached[next], counters = reported, append(counters, uint32(next))
	}
}
