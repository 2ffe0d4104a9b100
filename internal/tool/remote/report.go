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
	// reportBegin matches the first line of a report, which may begin with an unfinished line of the
	// SUT's. The runtime indents further panics, and puts a panic's signal in brackets.
	reportBegin = regexp.MustCompile(`^(?:[^\t].*?)??(panic: |fatal error: |SIG[A-Z]+: )`)
	bubbleError = regexp.MustCompile(`^fatal error: .*(outside|multiple) (synctest )?bubble`)
	stackBegin  = regexp.MustCompile(`^goroutine \d+ .*\]:\n`)
)

// lastReport returns the offset of the runtime's report on a crash in the output of a process, or
// -1. It takes the last report, because the SUT may have logged panics that it survived, even with
// their stacks.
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
				if m := reportBegin.FindStringSubmatchIndex(line); m != nil {
					return max(report, offset+m[2])
				}
			}
		}
	}
	return report
}

// A cause is why the runtime ended a process, as far as mbtrun treats causes differently.
type cause int

const (
	otherCause cause = iota // a panic, a signal, or another fatal error
	dataRace
	mapRace
	stackOverflow
	memoryLimit
	outsideBubble
)

const outsideBubbleAdvice = `Something that was made in one test under Synctest has been used outside it: by a finalizer, by a goroutine that began before the test, or by a later test.
Make it in Setup and stop it in a Cleanup. If the SUT has no way to stop it, turn that feature off, or run without Synctest.`

// causeOf classifies a report by its first line. Nothing else depends on the wording of that line.
func causeOf(report string) cause {
	switch {
	case strings.HasPrefix(report, raceWarning):
		return dataRace
	case strings.HasPrefix(report, "fatal error: concurrent map"):
		return mapRace
	case strings.HasPrefix(report, "fatal error: stack overflow"):
		return stackOverflow
	case strings.HasPrefix(report, wire.OverLimit+"\n"):
		return memoryLimit
	case bubbleError.MatchString(report):
		return outsideBubble
	}
	return otherCause
}

// A crashParser turns the runtime's report on a worker's crash into a failure.
type crashParser struct {
	layout source.Layout
	target *Target
}

func (p crashParser) parse(report string, why cause) tb.Failure {
	if why == dataRace {
		return p.parseRace(report)
	}
	headline, _, _ := strings.Cut(report, "\n")
	f := tb.Failure{Identity: tb.Identity{Kind: tb.Crash}, Message: headline}
	if why == outsideBubble {
		f.Message += "\n" + outsideBubbleAdvice
	}
	goroutines := p.layout.ParseDump(report)
	if why == memoryLimit {
		f.Kind, f.Message = tb.Memory, fmt.Sprintf("the process passed its memory limit of %s", humanize.IBytes(p.target.Config.MemoryLimit))
	} else {
		goroutines = goroutines[:min(1, len(goroutines))] // the one that crashed comes first
	}
	for _, g := range goroutines {
		pos := g.Stack.Innermost()
		if pos == "" || f.Kind == tb.Memory && slices.ContainsFunc(g.Stack, isTestRunner) {
			continue
		}
		if why == stackOverflow {
			pos = recursionPos(g.Stack)
		}
		f.Stack = p.formatStack(g.Stack)
		if f.Kind == tb.Crash {
			f.Pos = pos
		}
		break
	}
	return f
}

func isTestRunner(f source.Frame) bool { return strings.HasPrefix(f.Function, "testing.") }

func (p crashParser) formatStack(stack source.Stack) string {
	for i := range stack {
		stack[i].Pos = p.target.Package.PortablePos(stack[i].Pos)
	}
	return stack.String()
}

// recursionPos returns the same position for an endless recursion, wherever in its cycle
// the stack happened to run out.
func recursionPos(stack source.Stack) source.Pos {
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

// parseRace reads the race detector's report. A race is known by the lesser of its two lines,
// since either access may come first.
func (p crashParser) parseRace(report string) tb.Failure {
	f := tb.Failure{Identity: tb.Identity{Kind: tb.Race}, Message: "data race"}
	var stacks []string
	for _, access := range raceAccess.FindAllStringSubmatch(report, 2) {
		var stack source.Stack
		for _, frame := range raceFrame.FindAllStringSubmatch(access[2], -1) {
			stack = p.layout.Append(stack, frame[1], source.Pos(frame[2]))
		}
		if pos := stack.Innermost(); pos != "" {
			f.Pos = min(cmp.Or(f.Pos, pos), pos)
		}
		stacks = append(stacks, strings.ToLower(access[1])+":\n"+p.formatStack(stack))
	}
	f.Stack = strings.Join(stacks, "\n\n")
	return f
}
