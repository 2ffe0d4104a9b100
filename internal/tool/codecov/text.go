package codecov

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/base/text"
)

// These bound what a terminal gets. summary.json has all.
const shownPackages, shownFunctions = 10, 8

// Headline gives the totals in a line.
func (s *Summary) Headline() string {
	all, notEntered := s.Functions()
	return fmt.Sprintf("%v%% of %s covered, %d of %s never entered", s.Percent, text.Count(s.Statements, "statement"), notEntered, text.Count(all, "function"))
}

// Text writes the totals for a terminal, and then a line for each package with functions that no test has entered.
func (s *Summary) Text() string {
	lines := []string{s.Headline()}
	packages := slices.DeleteFunc(s.ByUrgency(), func(p Package) bool { return len(p.NotEntered) == 0 })
	for _, p := range packages[:min(len(packages), shownPackages)] {
		var names []string
		for _, m := range p.NotEntered {
			names = append(names, m.Name)
		}
		lines = append(lines, text.Line(fmt.Sprintf("%s (%v%%): %s", p.Path, p.Percent, text.List(names, shownFunctions))))
	}
	if more := len(packages) - shownPackages; more > 0 {
		lines = append(lines, "and "+text.Count(more, "more package"))
	}
	return strings.Join(lines, "\n")
}
