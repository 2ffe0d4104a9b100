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

// Actors returns the instances that make the steps at some indices, the clients first and in order.
func Actors(t *trace.Trace, indices []int) (actors []trace.Ref) {
	for _, i := range indices {
		if by := t.Steps[i].By; !slices.Contains(actors, by) {
			actors = append(actors, by)
		}
	}
	slices.SortStableFunc(actors, func(a, b trace.Ref) int { return cmp.Or(min(a.Number, 1)-min(b.Number, 1), a.Client-b.Client) })
	return actors
}

// Cell returns a step with its states, if the model has several, and its results.
func Cell(s *trace.Step) string {
	cell := text.Line(s.Call() + Ending(s))
	if s.From != graph.SoleState || s.To != graph.SoleState {
		return Move(s) + ": " + cell
	}
	return cell
}

// columns writes steps that overlap, in the order given, with a column for each instance. A line runs
// down from a call through the rows of the steps that began while it ran.
func columns(t *trace.Trace, order []int) string {
	var out strings.Builder
	if setup := t.Steps[0]; len(setup.Choices)+len(setup.Notes)+len(setup.Results)+len(setup.Launched) > 0 {
		out.WriteString(Steps(&trace.Trace{Model: t.Model, Steps: t.Steps[:1]}))
	}
	if skipped := len(order) - firstSteps - lastSteps; skipped > 0 {
		fmt.Fprintf(&out, "  … %d steps …\n", skipped)
		order = order[skipped:]
	}
	actors, digits := Actors(t, order), max(len(fmt.Sprint(t.LastStep())), len(Number(t, t.Len())))
	// Beyond a few columns, they are only wide enough for their lines, and a step names its instance.
	const mostWide, widest, gap = 4, 56, 3
	wide, widths, header := len(actors) <= mostWide, make([]int, len(actors)), make([]string, len(actors))
	for _, i := range order {
		column := slices.Index(actors, t.Steps[i].By)
		if wide {
			header[column] = text.Line(t.Actor(t.Steps[i]))
			widths[column] = max(widths[column], utf8.RuneCountInString(header[column]), min(utf8.RuneCountInString(Cell(t.Steps[i])), widest))
		}
	}
	// A cell that is too long for its column pushes the lines after it aside, and hides none.
	row := func(number string, cells []string) {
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
		row("", header)
	}
	latest := make([]*trace.Step, len(actors)) // by column
	for _, i := range order {
		s, cells := t.Steps[i], make([]string, len(actors))
		for column, earlier := range latest {
			if earlier != nil && earlier.RanDuring(s) {
				cells[column] = "│"
			}
		}
		column := slices.Index(actors, s.By)
		latest[column], cells[column] = s, Cell(s)
		if !wide {
			cells[column] = text.Line(t.Actor(s)) + ": " + cells[column]
		}
		row(Number(t, i), cells)
		for _, note := range s.Notes {
			cells[column] = "  " + text.Line(note)
			row("", cells)
		}
	}
	return out.String()
}
