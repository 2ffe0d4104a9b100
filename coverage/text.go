package coverage

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/tally"
)

// String summarises the coverage of each model, lists the beginning of what was
// not covered, and ends with the notes and warnings.
func (r *Report) String() string {
	var out strings.Builder
	for _, m := range r.models() {
		s, name := newSurvey(m), text.Line(m.Graph.Name)
		if !s.Launched() {
			fmt.Fprintf(&out, "%s: never launched\n", name)
			continue
		}
		var shares, gaps []string
		for _, metric := range tally.Metrics[Metric]() {
			var items []Item
			s.eachItem(metric, func(item Item) { items = append(items, item) })
			uncovered := missing(items)
			if len(items) > 0 {
				shares = append(shares, fmt.Sprintf("%d/%d %s", len(items)-len(uncovered), len(items), metric.noun()))
			}
			if len(uncovered) > 0 {
				most := maxListed
				if metric == Pairs {
					most = 2 // many pairs are impossible, so the list says little
				}
				gaps = append(gaps, fmt.Sprintf("  %s not covered: %s\n", metric.noun(), text.List(uncovered, most)))
			}
		}
		fmt.Fprintf(&out, "%s: %s\n%s", name, strings.Join(shares, ", "), strings.Join(gaps, ""))
	}
	warnings, notes := r.diagnose()
	for _, note := range notes {
		fmt.Fprintf(&out, "note: %s\n", note)
	}
	for _, w := range warnings {
		fmt.Fprintf(&out, "warning: %s\n", text.Hang(w.String(), "    "))
	}
	return text.Printable(strings.TrimSuffix(out.String(), "\n"))
}

func (m Metric) noun() string {
	if m == Guards {
		return "guard results"
	}
	return string(m)
}

// maxListed is how many names or items a message lists.
const maxListed = 8

func quoted(names []string) string {
	list := make([]string, len(names))
	for i, name := range names {
		list[i] = strconv.Quote(name)
	}
	return text.List(list, maxListed)
}
