// Package runner makes a run out of tests: settings, batches, workers, and the
// shrinking of what fails.
package runner

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/internal/prose"
	"github.com/gombat/gombat/internal/source"
	"github.com/gombat/gombat/internal/tally"
	"github.com/gombat/gombat/internal/trace"
)

// The defaults.
const (
	DefaultTests       = 1000
	DefaultSteps       = 100
	DefaultStepTimeout = 10 * time.Second
	// defaultDuration ends a run of a slow SUT that was given no budget.
	defaultDuration = 10 * time.Second
)

// Settings are the options of a run. A zero field stands for its default.
type Settings struct {
	Overrides
	// MostSteps is the Steps given in code, which no override raises.
	MostSteps int

	Disable    []Name
	Abort      float64
	LoopLimit  int
	Plain      bool
	Exhaustive bool
	Synctest   bool
	Until      []Goal
	Minimum    []Goal
	NoWarnings bool
	// Replay, if not nil, replaces the search.
	Replay []*trace.Trace `json:"-"`
}

// Overrides are the settings that can also be given from outside the code.
type Overrides struct {
	Seed        *uint64        `json:"seed,omitempty,string"`
	Tests       int64          `json:"tests,omitempty"`
	Duration    time.Duration  `json:"duration,omitempty"`
	Steps       int            `json:"steps,omitempty"`
	Workers     int            `json:"workers,omitempty"`
	StepTimeout *time.Duration `json:"stepTimeout,omitempty"`
	MaxFailures int            `json:"maxFailures,omitempty"`
}

// Apply lays other settings over these. A budget is replaced as a whole.
func (s *Settings) Apply(over Overrides) {
	if over.Tests > 0 || over.Duration > 0 {
		s.Tests, s.Duration = over.Tests, over.Duration
	}
	if over.Steps > 0 {
		s.Steps = min(over.Steps, cmp.Or(s.MostSteps, over.Steps))
	}
	s.Seed, s.StepTimeout = cmp.Or(over.Seed, s.Seed), cmp.Or(over.StepTimeout, s.StepTimeout)
	s.Workers, s.MaxFailures = cmp.Or(over.Workers, s.Workers), cmp.Or(over.MaxFailures, s.MaxFailures)
}

// FillBudget gives the default budget to settings that have none.
func (s *Settings) FillBudget() {
	if s.Tests == 0 && s.Duration == 0 {
		s.Duration = defaultDuration
		if !s.Exhaustive && s.Until == nil { // these end by themselves if they can
			s.Tests = DefaultTests
		}
	}
}

// A Name is a transition's name as Disable was given it.
type Name struct {
	Text string
	Pos  source.Pos
}

// A Goal is a share of a metric.
type Goal struct {
	Metric  coverage.Metric `json:"metric"`
	Percent float64         `json:"percent"`
}

// Metrics lists the metrics.
func Metrics() []coverage.Metric { return tally.Metrics[coverage.Metric]() }

// NoStep is the complaint about a run that made no step.
const NoStep = "no step was executed, so nothing was tested: no transition was enabled in the initial state, or there was no time"

// Check says what is wrong with a goal, if anything.
func (g Goal) Check() error {
	if metrics := Metrics(); !slices.Contains(metrics, g.Metric) {
		return fmt.Errorf("%q is no metric; the metrics are %s", g.Metric, prose.List(metrics, len(metrics)))
	}
	if !(g.Percent > 0 && g.Percent <= 100) {
		return fmt.Errorf("%v is no percentage above 0 and up to 100", g.Percent)
	}
	return nil
}

// unmetGoals describes the goals that a report falls short of.
func unmetGoals(goals []Goal, report *coverage.Report) []string {
	const mostMissing = 20
	var unmet []string
	for _, g := range goals {
		if reached := report.Percent(g.Metric); reached < g.Percent {
			var missing []string
			for _, item := range report.Missing(g.Metric) {
				missing = append(missing, fmt.Sprintf("%v of %s", item, item.Model))
			}
			unmet = append(unmet, fmt.Sprintf("coverage of %s is %.4g%%, below the goal of %v%%; missing: %s", g.Metric, reached, g.Percent, prose.List(missing, mostMissing)))
		}
	}
	return unmet
}

// Gates describes how a report falls short of what the settings demand.
func (s *Settings) Gates(report *coverage.Report) []string {
	unmet := unmetGoals(slices.Concat(s.Until, s.Minimum), report)
	if s.NoWarnings {
		if n := len(report.Warnings()); n > 0 {
			unmet = append(unmet, fmt.Sprintf("the model has %s, and warnings are set to fail the run", prose.Count(n, "warning")))
		}
	}
	return unmet
}
