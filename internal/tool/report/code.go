package report

import (
	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/internal/tool/codecov"
)

// A codeSection is the part of the page about the SUT's instrumented code.
type codeSection struct {
	Headline string
	Plots    []plot
	Packages table[codecov.Package]
	Missed   table[missedFunction]
}

type missedFunction struct {
	codecov.Missed
	Package string
}

// newCodeSection returns nil for an ordinary build.
func newCodeSection(code *codecov.Summary) *codeSection {
	if code == nil {
		return nil
	}
	packages := code.ByUrgency()
	var exported, others []missedFunction
	for _, p := range packages {
		for _, m := range p.NotEntered {
			if m.Exported {
				exported = append(exported, missedFunction{m, p.Path})
			} else {
				others = append(others, missedFunction{m, p.Path})
			}
		}
	}
	return &codeSection{code.Headline(), codePlots(code), firstOf(packages, maxRows), firstOf(append(exported, others...), maxRows)}
}

func codePlots(code *codecov.Summary) []plot {
	if len(code.Curve) < 2 || code.Statements == 0 {
		return nil
	}
	var curve []Point
	covered := map[int64]int64{}
	for _, p := range code.Curve {
		curve, covered[p.Tests] = append(curve, Point{Tests: p.Tests}), p.Covered
	}
	statements := newPlot("Statements", curve, 100, 25, "%")
	// It borrows the line of the states, which is solid.
	statements.add("statements", string(coverage.States), curve, 100, func(p Point) float64 { return 100 * float64(covered[p.Tests]) / float64(code.Statements) })
	return []plot{statements}
}
