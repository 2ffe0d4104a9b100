package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/gombat/gombat/benchmarks/infer/subjects"
)

// A technique is a way to select tests, with the paper's medians. Its shares are those of
// the first iteration, and it gives one number of tests for basic and removal together.
type technique struct {
	name                      string
	paperSelected, paperShare int
}

var techniques = []technique{{"basic", 3, 20}, {"removal", 3, 68}, {"structural", 1, 0}}

// A row is one subject under one technique, with a figure for each seed.
type row struct {
	subject, technique                   string
	planted                              int
	generated, selected, faults, seconds sample
	share                                sample // in percent; none for a seed that selected nothing
}

func newRow(s subjects.Subject, technique string, outcomes []outcome) row {
	r := row{subject: s.Name, technique: technique, planted: len(s.Faults)}
	for _, o := range outcomes {
		r.generated = append(r.generated, float64(o.generated))
		r.selected = append(r.selected, float64(o.selected))
		r.faults = append(r.faults, float64(o.faults))
		r.seconds = append(r.seconds, o.time.Seconds())
		if o.selected > 0 {
			r.share = append(r.share, 100*float64(o.revealing)/float64(o.selected))
		}
	}
	return r
}

func printMethod(out io.Writer, seeds int) {
	fmt.Fprintf(out, "Seeds: %d. A row has the medians over them. Seconds are wall-clock, and include building the test binary.\n", seeds)
}

func printHeader(out io.Writer, set subjects.Set) {
	fmt.Fprintf(out, "\n## The %s set\n\n", set)
	fmt.Fprintln(out, "| subject | technique | generated | selected | reveal a fault | faults revealed | seconds |")
	fmt.Fprintln(out, "|---|---|--:|--:|--:|--:|--:|")
}

func (r row) print(out io.Writer) {
	fmt.Fprintf(out, "| %s | %s | %.0f | %g | %s | %g of %d | %.1f |\n", r.subject, r.technique,
		r.generated.median(), r.selected.median(), r.share.percent(), r.faults.median(), r.planted, r.seconds.median())
}

func printMedians(out io.Writer, techniques []technique, rows []row) {
	fmt.Fprint(out, "\nMedians over the subjects of this set; faults are summed. A subject with nothing selected has no share.\n\n")
	fmt.Fprintln(out, "| technique | generated | selected | in the paper | reveal a fault | in the paper | subjects with nothing selected | faults revealed | seconds |")
	fmt.Fprintln(out, "|---|--:|--:|--:|--:|--:|--:|--:|--:|")
	for _, t := range techniques {
		var all row
		var faults float64
		for _, r := range rows {
			if r.technique != t.name {
				continue
			}
			all.generated = append(all.generated, r.generated.median())
			all.selected = append(all.selected, r.selected.median())
			all.seconds = append(all.seconds, r.seconds.median())
			if len(r.share) > 0 {
				all.share = append(all.share, r.share.median())
			}
			all.planted += r.planted
			faults += r.faults.median()
		}
		fmt.Fprintf(out, "| %s | %.0f | %g | %d | %s | %d%% | %d of %d | %g of %d | %.1f |\n", t.name,
			all.generated.median(), all.selected.median(), t.paperSelected, all.share.percent(), t.paperShare,
			len(all.selected)-len(all.share), len(all.selected), faults, all.planted, all.seconds.median())
	}
}

type sample []float64

// median needs at least one value.
func (s sample) median() float64 {
	sorted := slices.Sorted(slices.Values(s))
	return (sorted[(len(s)-1)/2] + sorted[len(s)/2]) / 2
}

func (s sample) percent() string {
	if len(s) == 0 {
		return "-"
	}
	return fmt.Sprintf("%.0f%%", s.median())
}
