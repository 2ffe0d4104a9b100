package study

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/tool/report"
)

// hintsPerKind is how many hints of each kind the terminal gets of one machine.
const hintsPerKind = 3

func summariseObservation(o *report.Observation, dir string) string {
	var out strings.Builder
	line := func(format string, args ...any) { fmt.Fprintln(&out, text.Line(fmt.Sprintf(format, args...))) }
	line("%s (%s). %s", o.Model, o.Test, o.Explored)
	for _, a := range o.Machines {
		line("")
		line("%s: %s, %s, in %s", a.Title, text.Count(a.NodeCount, "state"), text.Count(a.EdgeCount, "edge"), filepath.Join(dir, a.File+".svg"))
		if !a.Whole() {
			line("  too large to draw whole: see the DOT file, or narrow it with --only-state, --only-transition or --only-test")
		}
		if !a.Whole() && a.Variables != nil {
			continue
		}
		shown := map[report.HintKind]int{}
		for _, h := range a.Hints() {
			// Every machine has the failures, so they are told once.
			if h.Kind == report.Fails && a.Variables != nil {
				continue
			}
			shown[h.Kind]++
			if shown[h.Kind] == hintsPerKind+1 {
				line("  %-7s  more, on the page", h.Kind)
			} else if shown[h.Kind] <= hintsPerKind {
				line("  %-7s  %s", h.Kind, h.Text)
				if h.Edge != nil {
					line("  %-7s  %s", "", filepath.Join(dir, o.Witnesses[h.Edge]))
				}
			}
		}
	}
	line("")
	for _, caveat := range o.Caveats {
		line("note: %s", caveat)
	}
	line("page: %s", filepath.Join(dir, observePage))
	return out.String()
}
