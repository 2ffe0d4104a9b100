package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/trace"
)

// A Timeline lays out steps that overlap, with a column for each instance. Time runs down the rows.
type Timeline struct {
	Columns []string
	// Skipped counts the early rows that a long test leaves out.
	Skipped int
	Rows    []Row
}

// A Row is one event of a Timeline.
type Row struct {
	Number string // of the step that begins, or ""
	Column int
	Text   string
	Failed bool
	// InCall says for each column whether a call that began in an earlier row is still running.
	InCall []bool
}

// TimelineOf returns nil for a trace in which nothing has overlapped.
func TimelineOf(t *trace.Trace) *Timeline {
	order, overlapped := t.ByTime()
	if !overlapped {
		return nil
	}
	line := &Timeline{Skipped: max(0, len(order)-firstSteps-lastSteps)}
	order = order[line.Skipped:]
	actors := actorsOf(t, order)
	line.Columns = make([]string, len(actors))
	latest := make([]*trace.Step, len(actors)) // by column
	for _, i := range order {
		s := t.Steps[i]
		row := Row{Number: Number(t, i), Column: slices.Index(actors, s.By), Text: cell(s), Failed: i == t.FailedStep()}
		for _, earlier := range latest {
			row.InCall = append(row.InCall, earlier != nil && earlier.RanDuring(s))
		}
		latest[row.Column], line.Columns[row.Column] = s, text.Line(t.Actor(s))
		line.Rows = append(line.Rows, row)
		for _, note := range s.Notes {
			line.Rows = append(line.Rows, Row{Column: row.Column, Text: "  " + text.Line(note), InCall: row.InCall})
		}
	}
	return line
}

// actorsOf returns the instances that make the steps at some indices, the clients first and in order.
func actorsOf(t *trace.Trace, indices []int) (actors []trace.Ref) {
	for _, i := range indices {
		if by := t.Steps[i].By; !slices.Contains(actors, by) {
			actors = append(actors, by)
		}
	}
	slices.SortStableFunc(actors, func(a, b trace.Ref) int { return cmp.Or(min(a.Number, 1)-min(b.Number, 1), a.Client-b.Client) })
	return actors
}

// cell returns a step with its states, if the model has several, and its results.
func cell(s *trace.Step) string {
	call := text.Line(s.Call() + Ending(s))
	if s.From != graph.SoleState || s.To != graph.SoleState {
		return Move(s) + ": " + call
	}
	return call
}

// String writes the timeline for a terminal. A line runs down from a call through the rows that come
// while it runs.
func (l *Timeline) String() string {
	var out strings.Builder
	if l.Skipped > 0 {
		fmt.Fprintf(&out, "  … %d steps …\n", l.Skipped)
	}
	// Beyond a few columns, they are only wide enough for their lines, and a row names its instance.
	const mostWide, widest, gap = 4, 56, 3
	wide, widths, digits := len(l.Columns) <= mostWide, make([]int, len(l.Columns)), 0
	for _, row := range l.Rows {
		digits = max(digits, len(row.Number))
		if wide {
			widths[row.Column] = max(widths[row.Column], utf8.RuneCountInString(l.Columns[row.Column]), min(utf8.RuneCountInString(row.Text), widest))
		}
	}
	// A cell that is too long for its column pushes the lines after it aside, and hides none.
	write := func(number string, cells []string) {
		line := fmt.Sprintf("  %*s  ", digits, number)
		end := utf8.RuneCountInString(line)
		for column, cell := range cells {
			if cell != "" {
				line += cell + " "
			}
			end += widths[column] + gap
			line += strings.Repeat(" ", max(0, end-utf8.RuneCountInString(line)))
		}
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	if wide {
		write("", l.Columns)
	}
	for _, row := range l.Rows {
		cells := make([]string, len(l.Columns))
		for column, inCall := range row.InCall {
			if inCall {
				cells[column] = "│"
			}
		}
		cells[row.Column] = row.Text
		if !wide {
			cells[row.Column] = l.Columns[row.Column] + ": " + strings.TrimSpace(row.Text)
		}
		write(row.Number, cells)
	}
	return out.String()
}
