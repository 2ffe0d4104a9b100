package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/schedule"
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

// TimelineOf returns nil for a trace in which nothing has overlapped, and no goroutine was switched.
func TimelineOf(t *trace.Trace) *Timeline {
	order, overlapped := t.ByTime()
	departures, _ := t.CountDepartures()
	if !overlapped && departures == 0 && !slices.ContainsFunc(t.Steps, func(s *trace.Step) bool { return s.Overlaps && len(s.Events) > 0 }) {
		return nil
	}
	events := eventsOf(t, order)
	line := &Timeline{Skipped: max(0, len(events)-firstSteps-lastSteps)}
	events = events[line.Skipped:]
	var actors []actor
	for _, e := range events {
		if !slices.Contains(actors, e.actor) {
			actors = append(actors, e.actor)
		}
	}
	slices.SortStableFunc(actors, func(a, b actor) int { return cmp.Or(a.group-b.group, a.client-b.client) })
	for _, a := range actors {
		line.Columns = append(line.Columns, text.Line(a.name))
	}
	latest := make([]*trace.Step, len(actors)) // by column
	for _, e := range events {
		e.Column = slices.Index(actors, e.actor)
		for _, s := range latest {
			e.InCall = append(e.InCall, s != nil && s.Began < e.time && e.time < s.Ended)
		}
		if e.begins != nil {
			latest[e.Column] = e.begins
		}
		line.Rows = append(line.Rows, e.Row)
	}
	return line
}

// An actor has a column. Clients come first, then children, and then the SUT's goroutines.
type actor struct {
	name          string
	group, client int
}

type event struct {
	Row
	time   int64
	actor  actor
	begins *trace.Step     // if the row is that of a step
	of     *schedule.Event // if it is that of an event
}

// eventsOf returns the steps, which are given in the order of time, with what their goroutines have done.
func eventsOf(t *trace.Trace, order []int) (events []event) {
	actorOf := func(s *trace.Step) actor { return actor{t.Actor(s), min(s.By.Number, 1), s.By.Client} }
	var now int64
	for _, i := range order {
		if s := t.Steps[i]; !t.Property {
			now = cmp.Or(s.Began, now)
			events = append(events, event{Row{Number: Number(t, i), Text: cell(s), Failed: i == t.FailedStep()}, now, actorOf(s), s, nil})
			for _, note := range s.Notes {
				events = append(events, event{Row{Text: "  " + text.Line(note)}, now, actorOf(s), nil, nil})
			}
		}
	}
	for _, s := range t.Steps {
		for i, e := range s.Events {
			by := actorOf(s)
			if e.Goroutine.Nth > 0 {
				by = actor{name: "other goroutines", group: 2}
			}
			events = append(events, event{Row{Text: "  " + text.Line(e.Text)}, e.Time, by, nil, &s.Events[i]})
		}
	}
	slices.SortStableFunc(events, func(a, b event) int { return cmp.Compare(a.time, b.time) })
	return nameGoroutines(events, t.Property)
}

// nameGoroutines says in each row of the SUT's goroutines whose it is, and at first where that was started.
// It leaves out that a goroutine runs if the next row shows it.
func nameGoroutines(events []event, ofProperty bool) (kept []event) {
	introduced := map[schedule.Name]bool{}
	for i, e := range events {
		if e.of != nil && e.of.Resumes && i+1 < len(events) && events[i+1].of != nil && events[i+1].of.Goroutine == e.of.Goroutine {
			continue
		}
		if e.of != nil && e.of.Goroutine.Nth > 0 {
			name := strings.TrimPrefix(e.of.Goroutine.Goroutine(ofProperty), "goroutine ")
			if !introduced[e.of.Goroutine] && e.of.StartedAt != "" {
				name += " (from " + text.Line(e.of.StartedAt) + ")"
			}
			e.Text, introduced[e.of.Goroutine] = name+" "+strings.TrimSpace(e.Text), true
		}
		kept = append(kept, e)
	}
	return kept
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
		fmt.Fprintf(&out, "  … %d rows …\n", l.Skipped)
	}
	// Beyond a few columns, they are only wide enough for their lines, and a row names its instance.
	const mostWide, widest, gap = 5, 56, 3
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
