package mbt

// FileOf returns the trace file that Run would save for a failure. Run itself would
// also fail the test that called it.
func FileOf(f Failure) ([]byte, error) { return f.finding.Trace.Encode() }
