// Package runner turns single tests into a run. It holds the settings, runs batches of tests in
// parallel, shrinks the failures and checks the gates.
package runner

import (
	"cmp"
	"slices"
	"time"

	"github.com/gombat/gombat/internal/engine/trace"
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
	Gates
	// MaxSteps is the Steps given in code, which no override raises.
	MaxSteps int

	Disable          []Name
	AbortProbability float64
	LoopLimit        int
	RandomWalk       bool
	Exhaustive       bool
	Synctest         bool
	Until            []Goal
	// Replay, if not nil, replaces the search.
	Replay []*trace.Trace `json:"-"`
}

// Overrides are the settings that can also be given from outside the code. Checkpoints store
// them and the Gates, so the JSON keys of both must not change.
type Overrides struct {
	Seed        *uint64        `json:"seed,omitempty,string"`
	Tests       int64          `json:"tests,omitempty"`
	Duration    time.Duration  `json:"duration,omitempty"`
	Steps       int            `json:"steps,omitempty"`
	Workers     int            `json:"workers,omitempty"`
	StepTimeout *time.Duration `json:"stepTimeout,omitempty"`
	MaxFailures int            `json:"maxFailures,omitempty"`
	// ShrinkTime is for one failure. Each host has a default of its own.
	ShrinkTime time.Duration `json:"shrinkTime,omitempty"`
	// FilesOnly says that the trace files are replayed, and no test is generated.
	FilesOnly bool `json:"filesOnly,omitzero"`
}

// Gates are what a run must meet, beyond having no failure.
type Gates struct {
	MinCoverage    []Goal `json:"minCoverage,omitempty"`
	FailOnWarnings bool   `json:"failOnWarnings,omitzero"`
	MinTests       int64  `json:"minTests,omitzero"`
}

// AllGates returns the gates together with the goals of Until, which must be met too.
func (s *Settings) AllGates() Gates {
	gates := s.Gates
	gates.MinCoverage = slices.Concat(s.Until, s.MinCoverage)
	return gates
}

// Apply overrides the settings with those that are set in over. Tests and Duration are one budget,
// so setting either replaces both.
func (s *Settings) Apply(over Overrides) {
	if over.Tests > 0 || over.Duration > 0 || over.FilesOnly {
		s.Tests, s.Duration, s.FilesOnly = over.Tests, over.Duration, over.FilesOnly
	}
	s.ShrinkTime = cmp.Or(over.ShrinkTime, s.ShrinkTime)
	if over.Steps > 0 {
		s.Steps = min(over.Steps, cmp.Or(s.MaxSteps, over.Steps))
	}
	s.Seed, s.StepTimeout = cmp.Or(over.Seed, s.Seed), cmp.Or(over.StepTimeout, s.StepTimeout)
	s.Workers, s.MaxFailures = cmp.Or(over.Workers, s.Workers), cmp.Or(over.MaxFailures, s.MaxFailures)
}

// FillLimits gives their defaults to the limits on one test.
func (o *Overrides) FillLimits() {
	o.Steps, o.StepTimeout = cmp.Or(o.Steps, DefaultSteps), cmp.Or(o.StepTimeout, new(DefaultStepTimeout))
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
