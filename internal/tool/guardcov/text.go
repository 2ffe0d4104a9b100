package guardcov

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"

	"github.com/gombat/gombat/internal/base/text"
)

// maxCondition is how many characters of a condition the table shows.
const maxCondition = 60

// A finding is a gap in the coverage of a guard. Its value is what the table shows.
type finding string

const (
	fullyCovered finding = ""
	neverReached finding = "never reached"
	neverFailed  finding = "never failed"
	neverPassed  finding = "never passed"
)

// finding says what the guard's counts lack.
func (g Guard) finding() finding {
	switch {
	case g.Passed == 0 && g.Failed == 0:
		return neverReached
	case g.Failed == 0:
		return neverFailed
	case g.Passed == 0:
		return neverPassed
	}
	return fullyCovered
}

// Text returns a table of the guards, with totals.
func (r *Report) Text() string {
	if len(r.Guards) == 0 {
		return fmt.Sprintf("no guard clauses in %s\n", text.Count(r.files, "file"))
	}
	var passed, failed int64
	findings := map[finding]int{}
	for _, g := range r.Guards {
		passed, failed = passed+g.Passed, failed+g.Failed
		findings[g.finding()]++
	}
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	// A tabwriter aligns all columns alike, so the numbers are padded here.
	counts := fmt.Sprintf("%%%ds\t%%%ds\t", max(len("passed"), len(humanize.Comma(passed))), max(len("failed"), len(humanize.Comma(failed))))
	fmt.Fprintf(table, counts+"finding\tfunction\tposition\tfails if\n", "passed", "failed")
	for _, g := range r.Guards {
		condition := cell(g.condition)
		if runes := []rune(condition); len(runes) > maxCondition {
			condition = string(runes[:maxCondition-3]) + "..."
		}
		fmt.Fprintf(table, counts+"%s\t%s\t%s\t%s\n", humanize.Comma(g.Passed), humanize.Comma(g.Failed),
			g.finding(), cell(g.shortName), cell(g.shortPos), condition)
	}
	fmt.Fprintf(table, counts+"total\n", humanize.Comma(passed), humanize.Comma(failed))
	_ = table.Flush() // a strings.Builder does not fail
	fmt.Fprintf(&out, "\n%s in %d of %s: %d both passed and failed", text.Count(len(r.Guards), "guard"), r.guardedFiles, text.Count(r.files, "file"), findings[fullyCovered])
	for _, f := range []finding{neverReached, neverFailed, neverPassed} {
		fmt.Fprintf(&out, ", %d %s", findings[f], f)
	}
	return out.String() + "\n"
}

func cell(s string) string { return strings.ReplaceAll(text.Line(s), "\t", `\t`) }
