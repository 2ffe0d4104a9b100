package report

import "github.com/gombat/gombat/coverage"

// A Point is what a run would have reported, had it ended after some of its tests.
type Point struct {
	Tests    int64
	Percent  map[coverage.Metric]float64
	Warnings int
}
