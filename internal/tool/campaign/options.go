package campaign

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/tool/suite"
)

// defaultMemoryLimit keeps a runaway SUT from taking the machine with it.
const defaultMemoryLimit uint64 = 4 << 30

// Options describe a campaign, as flags and a campaign file do.
type Options struct {
	Build suite.Options
	// Built is a folder from suite.Bundle, which takes the place of Build.
	Built string
	// Run selects tests, as go test's -run does.
	Run string

	Seed *uint64
	// Duration bounds the search of the whole campaign, by the clock.
	Duration    time.Duration
	Workers     int
	MemoryLimit *uint64 // 0: none
	// Flags apply to every model, above its own entry in Models; All applies below that.
	Flags, All ModelOptions
	Models     map[string]*ModelOptions
	// Narrowed says that flags select less than the campaign file does, so that some of
	// its models may well not be found.
	Narrowed bool

	Shard  *Shard
	Out    string
	Resume bool
	// Temporary says that Out was made for this campaign, and is kept only if it is needed.
	Temporary bool
}

// Discards reports whether the folder is to be removed, after a campaign that ended so.
func (o *Options) Discards(s *State) bool {
	return o.Temporary && (s == nil || s.Complete && s.Passed())
}

// ModelOptions are settings for the runs of one model, or of all.
type ModelOptions struct {
	Pos source.Pos
	runner.Overrides
	Disable     []runner.Name
	MinCoverage []runner.Goal
	NoWarnings  *bool
}

// settingsFor lays the options over what a call of Run and the MBT_ variables say. It also
// returns the names that the options add to Disable.
func (o *Options) settingsFor(model string, code runner.Settings, seed uint64) (Settings, []runner.Name) {
	s, goals := code, slices.Concat(code.Until, code.MinCoverage)
	var disable []runner.Name
	if o.Duration > 0 {
		s.Tests, s.Duration = 0, 0
	}
	for _, layer := range o.layers(model) {
		s.Apply(layer.Overrides)
		for _, g := range layer.MinCoverage {
			goals = append(slices.DeleteFunc(goals, func(old runner.Goal) bool { return old.Metric == g.Metric }), g)
		}
		disable, s.FailOnWarnings = append(disable, layer.Disable...), *cmp.Or(layer.NoWarnings, &s.FailOnWarnings)
	}
	if s.Tests == 0 && s.Duration == 0 && o.Duration == 0 {
		s.Tests = runner.DefaultTests
	}
	settings := Settings{
		Seed: *cmp.Or(o.Seed, s.Seed, &seed), Tests: s.Tests, Duration: s.Duration, Steps: cmp.Or(s.Steps, runner.DefaultSteps),
		StepTimeout: *cmp.Or(s.StepTimeout, new(runner.DefaultStepTimeout)), MinCoverage: goals, NoWarnings: s.FailOnWarnings,
	}
	for _, name := range disable {
		settings.Disable = append(settings.Disable, name.Text)
	}
	return settings, disable
}

// workerOverrides returns what a worker lays over the settings of a run's call. The call's own
// limits are left out, since a direct run applies the overrides to other calls too.
func (o *Options) workerOverrides(r *Run) runner.Overrides {
	var s runner.Settings
	for _, layer := range o.layers(r.Model) {
		s.Apply(layer.Overrides)
	}
	s.Seed, s.Tests, s.Duration = &r.Settings.Seed, cmp.Or(r.Settings.Tests, math.MaxInt64), 0
	return s.Overrides
}

// layers returns the options that apply to a model, the weakest first.
func (o *Options) layers(model string) []*ModelOptions {
	return []*ModelOptions{&o.All, cmp.Or(o.Models[model], &ModelOptions{}), &o.Flags}
}
