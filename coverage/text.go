package coverage

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/tally"
)

// String summarises the coverage of each model, lists the first items that were
// not covered, and ends with the notes and warnings.
func (r *Report) String() string {
	var out strings.Builder
	for _, m := range r.models() {
		s, name := newSurvey(m), text.Line(m.Graph.Name)
		if m.Graph.Property {
			for _, r := range m.Requires {
				fmt.Fprintf(&out, "Require %q: true %d, false %d\n", r.Name, r.True, r.False)
			}
			out.WriteString(strings.TrimPrefix(s.faultSummary(), "  "))
			continue
		}
		if !s.Launched() {
			why := "never launched"
			if !r.hasTests() {
				why = "no test ran to its end, so nothing was counted"
			}
			fmt.Fprintf(&out, "%s: %s\n", name, why)
			continue
		}
		var shares, gaps []string
		for _, metric := range append(tally.Metrics[Metric](), OverlappingPairs) {
			covered, all := s.count(metric)
			if all > 0 {
				shares = append(shares, fmt.Sprintf("%d/%d %s", covered, all, metric.noun()))
			}
			if covered < all {
				gaps = append(gaps, fmt.Sprintf("  %s not covered: %s\n", metric.noun(), text.Beginning(s.firstMissing(metric), int(all-covered))))
			}
		}
		fmt.Fprintf(&out, "%s: %s\n%s", name, strings.Join(shares, ", "), strings.Join(gaps, "")+s.faultSummary())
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

// firstMissing returns as many of a metric's uncovered items as a summary lists.
func (s *survey) firstMissing(metric Metric) (first []Item) {
	most := maxListed
	if metric == Pairs {
		most = 2 // many pairs are impossible, so the list says little
	}
	s.eachItem(metric, func(item Item) {
		if item.Count == 0 && len(first) < most {
			first = append(first, item)
		}
	})
	return first
}

func (m Metric) noun() string {
	if m == Guards {
		return "guard results"
	}
	return strings.ReplaceAll(string(m), "-", " ")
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
