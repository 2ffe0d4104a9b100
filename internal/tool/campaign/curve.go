package campaign

import (
	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/tool/report"
)

// Curve returns the run's coverage and warnings as the number of tests grows. It has six points for
// each factor of ten, and a last one for the whole run. It is empty before the first test.
//
// Tests are taken in the order of their numbers, with trace files first. So each point is what a run
// of that many tests reports. Where tests are missing, as in a single shard or after an
// interruption, a point counts only the tests that there are. A run that was cut short has no
// warnings, and gets only its last point.
func (r *Run) Curve() []report.Point {
	total, counts := r.Total(), r.allCounts()
	if total.Tests == 0 {
		return nil
	}
	point := func(tests int64, counts *tally.Counts) report.Point {
		p, covered := report.Point{Tests: tests, Percent: map[coverage.Metric]float64{}}, (*coverage.Report)(counts)
		for _, metric := range runner.Metrics() {
			p.Percent[metric] = covered.Percent(metric)
		}
		if !r.cutShort() {
			p.Warnings = len(covered.Warnings())
		}
		return p
	}
	var curve []report.Point
	var tests int64
	for bucket, n := range total.Histogram {
		tests += n
		if n > 0 && tests < total.Tests && !r.cutShort() {
			curve = append(curve, point(tests, counts.AsOf(tally.Bucket(bucket))))
		}
	}
	return append(curve, point(total.Tests, counts))
}
