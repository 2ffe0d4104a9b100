package campaign

import (
	"fmt"
	"strings"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/tool/report"
)

// junit returns junit.xml. Each run is one test case, whatever it found, so that a CI
// server can tell since when it fails and when it was fixed.
func (s *State) junit(dir, built string) ([]byte, error) {
	var shard string // a server may read the files of all shards together
	if s.isOneShard() {
		shard = fmt.Sprintf(" (shard %v)", s.Shard)
	}
	var cases []report.TestCase
	for _, r := range s.Runs {
		total := r.Total()
		c := report.TestCase{
			Package: r.Package, Name: strings.TrimPrefix(r.Name(), r.Package+" ") + shard, Time: r.Spent,
			Failure: s.problem(r, dir, built), Output: r.totalsText() + "\n" + s.remarks(r),
		}
		switch {
		case c.Failure != nil:
		case total.Skipped():
			c.Skipped = &report.Problem{Message: total.Skip.Message}
		case total.Tests == 0:
			c.Skipped = &report.Problem{Message: "no test was run"}
		}
		cases = append(cases, c)
	}
	// Without this, a campaign that was cut short would show as one that passed.
	if !s.Complete {
		cases = append(cases, report.TestCase{Package: "mbtrun", Name: "campaign" + shard, Error: &report.Problem{Type: "incomplete", Message: s.WhyIncomplete()}})
	}
	return report.JUnit(cases, s.Elapsed)
}

// problem returns all the failures and unmet gates of a run, or nil.
func (s *State) problem(r *Run, dir, built string) *report.Problem {
	if unmet := s.Unmet(r); len(unmet) > 0 {
		// GitLab shows no output beside a failure, and a gate may be about the warnings.
		return &report.Problem{Type: "gate", Message: strings.Join(unmet, "; "), Details: append(unmet, "\n"+s.remarks(r))}
	}
	failures := r.Failures()
	if len(failures) == 0 {
		return nil
	}
	p := &report.Problem{Type: string(failures[0].Kind), Message: failures[0].Headline()}
	if len(failures) > 1 {
		p.Message += fmt.Sprintf(" (and %s)", text.Count(len(failures)-1, "other failure"))
	}
	for _, f := range failures {
		p.Details = append(p.Details, r.failureText(f, dir, built))
	}
	return p
}
