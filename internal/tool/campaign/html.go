package campaign

import (
	"context"
	"strings"

	"github.com/gombat/gombat/internal/tool/report"
)

// maxCountersIfInterrupted bounds the size of the models that get plots after an interruption. Each
// point of a plot takes a pass over all counters.
const maxCountersIfInterrupted = 30_000

// html returns report.html.
func (s *State) html(ctx context.Context) ([]byte, error) {
	c := &report.Campaign{Complete: s.Complete, Interrupted: !s.Complete && !s.Merged, Elapsed: s.Elapsed, Started: s.Started, Commit: s.Commit, Code: s.codeSummary()}
	if !s.Complete {
		c.Caveats = append(c.Caveats, "Gates were not checked, because "+s.WhyIncomplete()+".")
	}
	if s.isOneShard() {
		c.Shard = s.Shard.String()
		c.Caveats = append(c.Caveats, "This is one shard. Others may cover what it missed; mbtrun merge adds them up, and checks the gates.")
	}
	counters := 0
	for _, r := range s.Runs {
		run := r.forReport()
		run.Unmet, run.Remark, run.Conditions = s.Unmet(r), s.whyNoCoverage(r), s.Conditions
		if caveat := s.caveat(r); caveat != "" {
			c.Caveats = append(c.Caveats, r.Test+": "+caveat+".")
		}
		for _, m := range run.Counts.Models() {
			counters += len(m.Slots)
		}
		if ctx.Err() == nil || counters <= maxCountersIfInterrupted {
			run.Curve = r.Curve()
		}
		c.Runs = append(c.Runs, run)
	}
	return report.HTML(ctx, c)
}

// forReport returns what both a page and a graph need of a run.
func (r *Run) forReport() *report.Run {
	total := r.Total()
	run := &report.Run{
		Package: r.Package, Name: r.Test + " ·" + strings.TrimPrefix(r.Name(), r.Package+" "+r.Test), Seed: *r.Settings.Seed,
		Tests: total.Tests, Steps: total.Steps, Skipped: total.Skipped(),
		Warnings: r.Warnings(), Counts: r.allCounts(), Roots: r.Roots,
	}
	for _, f := range r.Failures() {
		run.Failures = append(run.Failures, &report.Failure{Finding: &f.Finding, Output: f.Output})
	}
	return run
}
