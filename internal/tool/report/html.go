package report

import (
	"bytes"
	"context"
	"fmt"
	"html/template"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/runner"
)

// These limit the failures shown on a page, and the warnings shown for a run. summary.json has all.
const maxFailures, maxWarnings = 200, 200

// maxName is the most bytes of a name or a headline.
const maxName = 600

// A page is a campaign, arranged for report.html.
type page struct {
	*Campaign
	Runs     []*runSection
	Failures []*failureSection
	Code     *codeSection
	// The totals.
	Tests, Steps, Bugs, FailedTests, Unmet, Warned int64
}

// A runSection is the part of the page about one run.
type runSection struct {
	*Run
	ID       string
	Shares   []share // by metric, over all its models
	Warnings table[*warning]
	Notes    table[string]
	Plots    []plot
	Trend    string
	// Requires is all the coverage that a property has.
	Requires string
	Models   []*modelSection
	models   []*model
}

// HTML returns report.html. If a graph cannot be drawn, or ctx ends before it is, the page has a
// note in its place, and there is no error.
func HTML(ctx context.Context, c *Campaign) ([]byte, error) {
	p := &page{Campaign: c, Code: newCodeSection(c.Code)}
	for i, r := range c.Runs {
		s := newRunSection(r, i+1)
		p.Runs = append(p.Runs, s)
		p.Tests, p.Steps = p.Tests+r.Tests, p.Steps+r.Steps
		p.Bugs, p.Unmet, p.Warned = p.Bugs+int64(len(r.Failures)), p.Unmet+int64(len(r.Unmet)), p.Warned+int64(len(r.Warnings))
		for _, f := range r.Failures {
			p.FailedTests += f.Count
		}
		for _, f := range r.Failures[:min(len(r.Failures), maxFailures-len(p.Failures))] {
			p.Failures = append(p.Failures, newFailureSection(f, s, len(p.Failures)+1))
		}
	}
	p.drawAll(ctx)
	t, err := newPage().Funcs(template.FuncMap{
		"count":    count,
		"name":     func(message any) string { return text.Line(clip(fmt.Sprint(message), maxName)) },
		"passage":  func(message string) string { return text.Printable(clip(message, maxText)) },
		"headline": func(message string) string { line, _, _ := strings.Cut(message, "\n"); return line },
		"rest":     func(message string) string { _, rest, _ := strings.Cut(message, "\n"); return rest },
	}).ParseFS(templates, "templates/report/*.html")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = writePage(&out, t, p)
	return out.Bytes(), err
}

func count(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(n) + " " + noun
}

func newRunSection(r *Run, number int) *runSection {
	s := &runSection{Run: r, ID: fmt.Sprint("run-", number), models: modelsOf(r)}
	warnings := firstOf(r.Warnings, maxWarnings)
	s.Warnings.More = warnings.More
	for _, w := range warnings.Rows {
		s.Warnings.Rows = append(s.Warnings.Rows, &warning{Warning: w})
	}
	if r.Counts.OfProperty() && r.counted() {
		s.Requires = (*coverage.Report)(r.Counts).String()
	}
	if !r.counted() || r.Counts.OfProperty() {
		return s
	}
	for _, metric := range runner.Metrics() {
		s.Shares = append(s.Shares, share{Name: metricName(metric)})
	}
	for _, w := range s.Warnings.Rows {
		w.locate(s.models)
	}
	for i, m := range s.models {
		m.ID = fmt.Sprintf("%s-model-%d", s.ID, i+1)
		section := newModelSection(m)
		for i, sh := range section.Shares {
			s.Shares[i].Covered += sh.Covered
			s.Shares[i].All += sh.All
		}
		s.Models = append(s.Models, section)
	}
	s.Plots, s.Trend = plotsOf(r.Curve, s.Shares), trend(r.Curve)
	s.Notes = firstOf((*coverage.Report)(r.Counts).Notes(), maxWarnings)
	return s
}

func firstOf[R any](rows []R, most int) table[R] {
	return table[R]{rows[:min(len(rows), most)], max(len(rows)-most, 0)}
}

// Percent rounds down, so that 100 means all.
func (s share) Percent() float64 { return math.Floor(1000*float64(s.Covered)/float64(s.All)) / 10 }

// A verdict is a word, and the class that colours it.
type verdict struct{ Word, Class string }

// Took returns how long the search went on, rounded.
func (p *page) Took() time.Duration {
	if p.Elapsed < 10*time.Second {
		return p.Elapsed.Round(time.Millisecond)
	}
	return p.Elapsed.Round(time.Second)
}

// HasModels reports whether some run is not that of a property.
func (p *page) HasModels() bool {
	return slices.ContainsFunc(p.Runs, func(r *runSection) bool { return !r.Counts.OfProperty() })
}

// HasGraphs reports whether the page needs its legend.
func (p *page) HasGraphs() bool {
	return slices.ContainsFunc(p.Runs, func(r *runSection) bool { return r.Models != nil })
}

// Verdict returns the verdict on the whole campaign.
func (p *page) Verdict() verdict {
	switch failed := p.Bugs+p.Unmet > 0; {
	case failed && !p.Complete:
		return verdict{"Failed, and incomplete", "bad"}
	case failed:
		return verdict{"Failed", "bad"}
	case !p.Complete:
		return verdict{"Incomplete", "warn"}
	case !slices.ContainsFunc(p.Runs, func(r *runSection) bool { return !r.Skipped }):
		return verdict{"Skipped", "warn"}
	case p.Warned > 0:
		return verdict{"Passed, with warnings", "warn"}
	}
	return verdict{"Passed", "good"}
}

// Verdict returns the verdict on one run.
func (r *runSection) Verdict() verdict {
	switch {
	case len(r.Failures)+len(r.Unmet) > 0:
		return verdict{"failed", "bad"}
	case r.Skipped:
		return verdict{"skipped", "soft"}
	case r.Tests == 0:
		return verdict{"no tests", "soft"}
	case r.Remark != "":
		return verdict{"ended early", "warn"}
	case r.Warnings.Len() > 0:
		return verdict{text.Count(r.Warnings.Len(), "warning"), "warn"}
	}
	return verdict{"ok", "good"}
}
