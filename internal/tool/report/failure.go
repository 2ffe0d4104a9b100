package report

import (
	"fmt"
	"strings"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/host/console"
)

const (
	// Only the first and last steps of a longer test are shown. Its trace file has all of them.
	headSteps, tailSteps = 50, 150
	// These limit the bytes shown of a message, a stack or output, and of one step's text.
	maxText, maxStepText = 16 << 10, 2 << 10
	// maxOthers is how many further ways of reaching a bug are shown.
	maxOthers = 20
)

// A failureSection is the part of the page about one failure.
type failureSection struct {
	*Failure
	Run *runSection
	// Number counts the page's bugs from 1. A further way has that of its bug.
	Number  int
	Caption string
	// Detail is the message after its first line.
	Detail []textLine
	// Values, for a property, takes the place of Steps.
	Values string
	Steps  []stepRow
	// Timeline, if steps have overlapped, is shown in place of Steps, after Setup.
	Timeline *console.Timeline
	Setup    string
	// Explanation is the part of the message that refers to the steps.
	Explanation string
	// These say which columns of Steps have anything to show.
	Instances, States, Notes bool
	Path                     picture
	Others                   table[*failureSection]
}

// ID returns the id of the failure's card.
func (s *failureSection) ID() string { return fmt.Sprint("failure-", s.Number) }

// Length says how long the test is. It is empty if the test is unknown, or that of a property.
func (s *failureSection) Length() string {
	if s.HasNoSteps() || s.Trace.Property {
		return ""
	}
	return text.Count(s.Trace.LastStep(), "step")
}

// Where says what was running when the test failed, as in `in invariant "sorted" after push`.
func (s *failureSection) Where() string {
	var parts []string
	if s.During != tb.InAction {
		parts = append(parts, "in "+string(s.During))
	}
	switch last := s.Trace.Steps[min(s.Trace.FailedStep(), s.Trace.LastStep())].Transition; {
	case last == "" || s.Trace.Property || s.Kind == tb.Misfit:
	case s.During == tb.InAction && s.Trace.LastStep() == s.Trace.Len():
		parts = append(parts, "in "+last)
	default:
		parts = append(parts, "after "+last)
	}
	return strings.Join(parts, " ")
}

// Repeatability says how the failure has behaved on replay.
func (s *failureSection) Repeatability() string { return console.Repeatability(s.Finding) }

// A textLine is a line of a message, which may be part of a diff.
type textLine struct{ Text, Class string }

type stepRow struct {
	Number, By, Move, Call, Ending string
	Notes                          string
	Last                           bool
	// Gap, if not 0, is the number of steps that the row stands for.
	Gap int
}

func newFailureSection(f *Failure, r *runSection, number int) *failureSection {
	s := &failureSection{Failure: f, Run: r, Number: number}
	others := firstOf(f.Others, maxOthers)
	s.Others.More = others.More
	for _, other := range others.Rows {
		s.Others.Rows = append(s.Others.Rows, newFailureSection(&Failure{Finding: other}, r, number))
	}
	message, explanation := console.SplitMessage(f.Finding)
	s.Explanation = clip(explanation, maxText)
	if _, detail, found := strings.Cut(clip(message, maxText), "\n"); found {
		s.Detail = diffLines(detail)
	}
	t := f.Trace
	if f.HasNoSteps() {
		return s
	}
	s.Caption = console.Caption(f.Finding)
	if t.Property {
		s.Values = clip(console.Steps(t), maxText)
		return s
	}
	s.Timeline = console.TimelineOf(t)
	if s.Timeline != nil {
		s.Setup = clip(console.Setup(t), maxText)
		for i, row := range s.Timeline.Rows {
			s.Timeline.Rows[i].Text = clip(row.Text, maxStepText)
		}
	}
	for i, step := range t.Steps {
		if i > headSteps && i <= t.Len()-tailSteps {
			if i == headSteps+1 {
				s.Steps = append(s.Steps, stepRow{Gap: t.Len() - headSteps - tailSteps})
			}
			continue
		}
		row := stepRow{
			Call: clip(console.Call(step, ""), maxStepText), Ending: clip(console.Ending(step), maxStepText),
			Notes: clip(strings.Join(step.Notes, "\n"), maxStepText), Last: i == t.FailedStep() && f.Kind != tb.Misfit,
		}
		if i > 0 {
			row.Number, row.By, row.Move = console.Number(t, i), t.Actor(step), console.Move(step)
			s.Instances = s.Instances || step.By.Number > 0 || step.By.Client > 0
			s.States = s.States || step.From != graph.SoleState || step.To != graph.SoleState
		}
		s.Notes = s.Notes || row.Notes != ""
		s.Steps = append(s.Steps, row)
	}
	return s
}

// diffLines marks the lines of any unified diff in a text.
func diffLines(text string) []textLine {
	var lines []textLine
	inDiff := false
	for line := range strings.Lines(text) {
		l := textLine{Text: line}
		inDiff = inDiff || strings.HasPrefix(line, "--- ")
		if inDiff {
			l.Class = map[byte]string{'-': "removed", '+': "added", '@': "soft"}[line[0]]
		}
		lines = append(lines, l)
	}
	return lines
}

// clip cuts the middle out of a text of more than most bytes.
func clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most/2], "") + " … " + strings.ToValidUTF8(text[len(text)-most/2:], "")
}
