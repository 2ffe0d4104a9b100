package campaign

import (
	"context"
	"fmt"
	"strings"

	"github.com/gombat/gombat/internal/prose"
	"github.com/gombat/gombat/internal/report"
)

// html returns report.html.
func (s *State) html(ctx context.Context, dir, built string) ([]byte, error) {
	c := &report.Campaign{Complete: s.Complete, Interrupted: !s.Complete && !s.Merged, Elapsed: s.Elapsed}
	if c.Interrupted {
		c.Caveats = append(c.Caveats, "The campaign was interrupted, so its gates were not checked. --resume goes on from here.")
	} else if !s.Complete {
		c.Caveats = append(c.Caveats, fmt.Sprintf("Gates were not checked. Of %d shards, these are missing or unfinished: %s.", s.Shard.Count, prose.List(s.Missing, maxMissingNamed)))
	}
	if s.loneShard() {
		c.Shard = s.Shard.String()
		c.Caveats = append(c.Caveats, "This is one shard. Others may cover what it missed; mbtrun merge adds them up, and checks the gates.")
	}
	for _, r := range s.Runs {
		run := r.forReport()
		run.Unmet, run.Curve, run.Remark = s.Unmet(r), r.Curve(), s.excuse(r)
		for _, f := range r.Failures() {
			run.Failures = append(run.Failures, &report.Failure{Finding: &f.Finding, Output: f.Output, Replay: f.replayCommand(dir, built)})
		}
		c.Runs = append(c.Runs, run)
	}
	return report.HTML(ctx, c)
}

// forReport returns what both a page and a graph need of a run.
func (r *Run) forReport() *report.Run {
	total := r.Total()
	return &report.Run{
		Package: r.Package, Name: r.Test + " ·" + strings.TrimPrefix(r.Name(), r.Package+" "+r.Test), Seed: r.Settings.Seed,
		Tests: total.Tests, Steps: total.Steps, Skipped: total.Skip != nil && len(total.Findings) == 0,
		Warnings: r.Warnings(), Counts: r.allCounts(), Roots: r.Roots,
	}
}
