package remote

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/host/wire"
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
		offset -= len(line)
		if stackBegin.MatchString(line) {
			linesLeft = maxCauseLines
		} else {
			linesLeft--
			if linesLeft >= 0 && !strings.HasPrefix(line, "[signal ") {
				if m := cause.FindStringSubmatchIndex(line); m != nil {
					return max(report, offset+m[2])
				}
			}
		}
	}
	return report
}

// An autopsy reads the runtime's report on a worker.
type autopsy struct {
	wire.Hello
	target *Target
}

func (a autopsy) read(report string) tb.Failure {
	headline, _, _ := strings.Cut(report, "\n")
	if strings.HasPrefix(headline, "WARNING") {
		return a.race(report)
	}
	f := tb.Failure{Identity: tb.Identity{Kind: tb.Crash}, Message: headline}
	goroutines := a.Layout.ParseDump(report)
	if headline == wire.OverLimit {
		f.Kind, f.Message = tb.Memory, fmt.Sprintf("the process passed its memory limit of %s", humanize.IBytes(a.target.Orders.MemoryLimit))
	} else {
		goroutines = goroutines[:min(1, len(goroutines))] // the one that crashed comes first
	}
	for _, g := range goroutines {
		pos := g.Stack.Innermost()
		if pos == "" || f.Kind == tb.Memory && slices.ContainsFunc(g.Stack, isTestRunner) {
			continue
		}
		if strings.Contains(headline, "stack overflow") {
			pos = recurring(g.Stack)
		}
		f.Stack = a.show(g.Stack)
		if f.Kind == tb.Crash {
			f.Pos = pos
		}
		break
	}
	return f
}

func isTestRunner(f source.Frame) bool { return strings.HasPrefix(f.Function, "testing.") }

func (a autopsy) show(stack source.Stack) string {
	for i := range stack {
		stack[i].Pos = a.target.Package.Roots.Pos(stack[i].Pos)
	}
	return stack.String()
}

// recurring returns the same position for an endless recursion, wherever in its cycle
// the stack happened to run out.
func recurring(stack source.Stack) source.Pos {
	var positions []source.Pos
	for _, f := range stack {
		if f.Origin != source.Standard {
			positions = append(positions, f.Pos)
		}
	}
	sorted := slices.Sorted(slices.Values(positions))
	for i := 2; i < len(sorted); i++ {
		if sorted[i] == sorted[i-2] {
			return sorted[i]
		}
	}
	return positions[0]
}

var (
	raceAccess = regexp.MustCompile(`(?m)^((?:Previous )?(?i:atomic )?(?i:read|write)) at .*:\n((?:  .*\n)+)`)
	raceFrame  = regexp.MustCompile(`(?m)^  (\S.*)\(\)\n +(.*:\d+)`)
)

// race reads the race detector's report. A race is known by the lesser of its two lines,
// since either access may come first.
func (a autopsy) race(report string) tb.Failure {
	f := tb.Failure{Identity: tb.Identity{Kind: tb.Race}, Message: "data race"}
	var stacks []string
	for _, access := range raceAccess.FindAllStringSubmatch(report, 2) {
		var stack source.Stack
		for _, frame := range raceFrame.FindAllStringSubmatch(access[2], -1) {
			stack = a.Layout.Append(stack, frame[1], source.Pos(frame[2]))
		}
		if pos := stack.Innermost(); pos != "" {
			f.Pos = min(cmp.Or(f.Pos, pos), pos)
		}
		stacks = append(stacks, strings.ToLower(access[1])+":\n"+a.show(stack))
	}
	f.Stack = strings.Join(stacks, "\n\n")
	return f
}
