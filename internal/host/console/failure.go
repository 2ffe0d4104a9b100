// Package console writes failures and runs as text for a terminal.
package console

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
)

// A trace of more steps than these together is shown without its middle.
const firstSteps, lastSteps = 50, 150

// Failure writes a finding: the message at the user's line, the steps, and any stack.
func Failure(f *runner.Finding) string {
	var out strings.Builder
	if f.Pos != "" {
		out.WriteString(f.Pos.Short() + ": ")
	}
	message, explanation := SplitMessage(f)
	out.WriteString(text.Hang(message, "    ") + "\n")
	if !f.HasNoSteps() {
		fmt.Fprintf(&out, "\n%s:\n%s", Caption(f), Steps(f.Trace))
	}
	if explanation != "" {
		out.WriteString("\n  " + text.Hang(explanation, "  ") + "\n")
	}
	if f.Stack != "" {
		out.WriteString("\n  " + text.Hang(f.Stack, "  ") + "\n")
	}
	if note := Repeatability(f); note != "" {
		out.WriteString("\n" + note + "\n")
	}
	if f.Flaky != "" && !f.HasNoSteps() && !f.Trace.DependsOnScheduling() {
		fresh := "make all state in Setup"
		if f.Trace.Property {
			fresh = "let the tests share nothing"
		}
		out.WriteString("  Take every random decision from the *mbt.T, not from math/rand or a map's order, and " + fresh + ".\n")
	}
	return text.Printable(out.String())
}

// SplitMessage returns a failure's message, without the part that refers to its steps and so follows them.
func SplitMessage(f *runner.Finding) (message, explanation string) {
	if f.Kind == tb.NotLinearizable || f.Kind == tb.Stuck || f.Kind == tb.Timeout && f.Trace.Instrumented != nil {
		message, explanation, _ = strings.Cut(f.Message, "\n")
		return message, explanation
	}
	return f.Message, ""
}

// Repeatability says how a failure has behaved on replay, or is "" if nothing could make that vary.
func Repeatability(f *runner.Finding) string {
	departures, preemptions := f.Trace.CountDepartures()
	switch {
	case f.Flaky == "" && departures > 0 && preemptions == 0:
		return "its schedule needs no preemption, and replays exactly in an instrumented build"
	case f.Flaky == "" && departures > 0:
		return fmt.Sprintf("its schedule has %s, and replays exactly in an instrumented build", text.Count(preemptions, "preemption"))
	case f.Flaky == "" && f.LeakUnchecked:
		return "no time was left to check whether it fails only because of what earlier tests left behind"
	case f.Flaky == "":
		return f.Rate
	case f.NeedsScheduler():
		return "it depends on how Go schedules the goroutines: " + f.Flaky
	}
	return "flaky: " + f.Flaky
}

// Caption says where a test failed, and how it was found.
func Caption(f *runner.Finding) string {
	s := fmt.Sprintf("%s failed", text.Line(f.Trace.Model))
	length := f.Trace.Taken()
	switch {
	case f.Trace.Property && f.During == tb.InCleanup:
		s += " in " + string(f.During)
	case f.Trace.Property:
	case f.During == tb.InAction && f.Trace.Steps[f.Trace.Len()].AtEnd: // a crash does not say what was running
		s += fmt.Sprintf(" in AtEnd, after step %d", f.Trace.LastStep())
	case f.During == tb.InAction:
		s += fmt.Sprintf(" at step %d", f.Trace.FailedStep()) + overlapOfFailedStep(f.Trace)
	case length == 0:
		s += " in " + string(f.During)
	default:
		s += fmt.Sprintf(" in %s, after step %d", f.During, f.Trace.LastStep())
	}
	var facts []string
	if f.Test >= 0 {
		facts = append(facts, fmt.Sprintf("test %d", f.Test+1))
	}
	if length < f.Found && !f.Trace.Property {
		facts = append(facts, fmt.Sprintf("shrunk from %d steps", f.Found))
	}
	if f.Unfinished {
		facts = append(facts, "time ran out for shrinking")
	}
	if f.FailedAtLine > 0 {
		facts = append(facts, fmt.Sprintf("one of several bugs behind %s at this line", text.Count(f.FailedAtLine, "failed test")))
	} else if f.Count > 1 {
		facts = append(facts, fmt.Sprintf("%d tests failed this way", f.Count))
	}
	if f.Unexamined > 0 {
		facts = append(facts, fmt.Sprintf("no time was left to see if %s another bug", countOfSamples(f.Unexamined)))
	}
	if facts != nil {
		s += " (" + strings.Join(facts, ", ") + ")"
	}
	return s
}

// overlapOfFailedStep names the steps that ran at the same time as the failed one, and may be as much to blame.
func overlapOfFailedStep(t *trace.Trace) string {
	const mostNamed = 4
	failed := t.Steps[t.FailedStep()]
	var others []int
	for i, s := range t.Steps {
		if s.RanDuring(failed) || failed.RanDuring(s) {
			others = append(others, i)
		}
	}
	switch len(others) {
	case 0:
		return ""
	case 1:
		return fmt.Sprint(", which overlaps step ", others[0])
	}
	return ", which overlaps steps " + text.List(others, mostNamed)
}

func countOfSamples(n int) string {
	if n == 1 {
		return "one of them shows"
	}
	return fmt.Sprintf("%d of them show", n)
}

// Others lists the further ways to reach a bug, a line each. path says how to write that of a file.
func Others(f *runner.Finding, path func(file string) string) string {
	const mostWays, mostSteps = 8, 12
	if len(f.Others) == 0 {
		return ""
	}
	out := text.Count(len(f.Others), "other way") + " to reach this bug:\n"
	for _, way := range f.Others[:min(len(f.Others), mostWays)] {
		var names []string
		for _, s := range way.Trace.Completed().Steps[1:] {
			names = append(names, text.Line(s.Transition))
		}
		if len(names) > mostSteps {
			names = append([]string{"…"}, names[len(names)-mostSteps:]...)
		}
		out += "  " + strings.Join(names, ", ")
		if way.File != "" {
			out += ": " + path(way.File)
		}
		out += "\n"
	}
	if more := len(f.Others) - mostWays; more > 0 {
		out += fmt.Sprintf("  and %d more\n", more)
	}
	return text.Printable(out)
}

// Steps writes a trace as a table: number, instance, states, and the call with its
// results. A column that says nothing is left out. For a property it writes the values.
func Steps(t *trace.Trace) string {
	switch timeline := TimelineOf(t); {
	case t.Property && timeline != nil:
		return propertyValues(t) + "\n" + timeline.String()
	case t.Property:
		return propertyValues(t)
	case timeline != nil:
		return Setup(t) + timeline.String()
	}
	var shown []int
	var children, states bool
	var byWidth, moveWidth int
	for i, s := range t.Steps {
		if i > 0 && (i <= firstSteps || i > t.Len()-lastSteps) {
			shown = append(shown, i)
			children = children || s.By.Number > 0 || s.By.Client > 0
			states = states || s.From != graph.SoleState || s.To != graph.SoleState
			byWidth = max(byWidth, utf8.RuneCountInString(text.Line(t.Actor(s))))
			moveWidth = max(moveWidth, utf8.RuneCountInString(Move(s)))
		}
	}
	var out strings.Builder
	digits := max(len(fmt.Sprint(t.LastStep())), len(Number(t, t.Len())))
	row := func(number, by, move string, s *trace.Step) {
		line := fmt.Sprintf("  %*s  ", digits, number)
		if children {
			line += fmt.Sprintf("%-*s  ", byWidth, text.Line(by))
		}
		if states {
			line += fmt.Sprintf("%-*s  ", moveWidth, move)
		}
		out.WriteString(line + Call(s, strings.Repeat(" ", utf8.RuneCountInString(line))) + text.Line(Ending(s)) + "\n")
		indent := strings.Repeat(" ", utf8.RuneCountInString(line)+2)
		for _, note := range s.Notes {
			out.WriteString(indent + text.Hang(text.Printable(note), indent+"  ") + "\n")
		}
	}
	if showsSetup(t) || t.Len() == 0 {
		row("", "", "", t.Steps[0])
	}
	for n, i := range shown {
		if n > 0 && shown[n-1] < i-1 {
			fmt.Fprintf(&out, "  … %d steps …\n", i-1-shown[n-1])
		}
		row(Number(t, i), t.Actor(t.Steps[i]), Move(t.Steps[i]), t.Steps[i])
	}
	return out.String()
}

func showsSetup(t *trace.Trace) bool {
	setup := t.Steps[0]
	return len(setup.Choices)+len(setup.Notes)+len(setup.Results)+len(setup.Launched) > 0
}

// Setup writes what Setup has drawn and recorded, or returns "".
func Setup(t *trace.Trace) string {
	if !showsSetup(t) {
		return ""
	}
	setup := *t.Steps[0]
	setup.Schedule, setup.Events = nil, nil // the timeline has those
	return Steps(&trace.Trace{Model: t.Model, Steps: []*trace.Step{&setup}})
}

// Number labels the i-th entry of a trace.
func Number(t *trace.Trace, i int) string {
	if t.Steps[i].AtEnd {
		return "end"
	}
	return fmt.Sprint(i)
}

// Move names the states of a step.
func Move(s *trace.Step) string {
	if s.From == s.To {
		return text.Line(s.From)
	}
	return text.Line(s.From + " → " + s.To)
}

// Ending says what came of a step.
func Ending(s *trace.Step) string {
	var parts []string
	for _, f := range s.Faults {
		if !f.Elsewhere {
			parts = append(parts, f.String())
		}
	}
	for _, r := range s.Results {
		parts = append(parts, r.Name+"="+r.Text)
	}
	if s.Outcome != "" {
		parts = append(parts, s.Outcome)
	}
	if len(s.Launched) > 0 {
		parts = append(parts, "launches "+text.List(s.Launched, 4))
	}
	if s.Abandoned {
		parts = append(parts, "abandoned by a false Require")
	}
	if s.Ended == trace.Never {
		parts = append(parts, "blocked")
	}
	if parts == nil {
		return ""
	}
	return " ⇒ " + strings.Join(parts, ", ")
}
