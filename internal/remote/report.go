package remote

import (
	"regexp"
	"slices"
	"strings"
)

const (
	// runtimeStatus is the exit status of a process that the runtime ends, unless by a signal.
	runtimeStatus = 2
	raceWarning   = "WARNING: DATA RACE\n"
	// maxCauseLines is how many lines may lie between a report's beginning and its stack.
	maxCauseLines = 40
)

var (
	// cause matches the first line of a report, on which the SUT may have left something
	// unfinished. The runtime indents further panics, and puts a panic's signal in brackets.
	cause      = regexp.MustCompile(`^(?:[^\t].*?)??(panic: |fatal error: |SIG[A-Z]+: )`)
	stackBegin = regexp.MustCompile(`^goroutine \d+ .*\]:\n`)
)

// lastReport returns where, in the output of a process, the runtime's report on its death
// begins, or -1. The SUT may have logged panics that it survived, even with their stacks.
func lastReport(output string, status int) int {
	report := strings.LastIndex(output, raceWarning)
	if status >= 0 && status != runtimeStatus {
		return report
	}
	offset, linesLeft := len(output), 0
	for _, line := range slices.Backward(strings.SplitAfter(output, "\n")) {
		if offset -= len(line); stackBegin.MatchString(line) {
			linesLeft = maxCauseLines
		} else if linesLeft--; linesLeft >= 0 && !strings.HasPrefix(line, "[signal ") {
			if m := cause.FindStringSubmatchIndex(line); m != nil {
				return max(report, offset+m[2])
			}
		}
	}
	return report
}
