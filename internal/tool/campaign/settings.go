package campaign

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/engine/runner"
)

// Settings are the part of a run's settings that can differ between campaigns of the same code.
// Seed, Steps and StepTimeout are always set. A Tests or Duration of 0 means no limit, and
// Duration counts the time of all workers.
type Settings struct {
	runner.Overrides
	// Disable has the names that the campaign file adds to those in the code.
	Disable []string `json:"disable,omitempty"`
	runner.Gates
}

// settingsFor applies the options to the settings that a call of Run and the MBT_ variables give.
// It also returns the names that the options add to Disable.
func (o *Options) settingsFor(model string, s runner.Settings, seed uint64) (Settings, []runner.Name) {
	gates := s.AllGates()
	var disable []runner.Name
	if o.Duration > 0 {
		s.Tests, s.Duration, s.FilesOnly = 0, 0, false
	}
	for _, layer := range o.layers(model) {
		s.Apply(layer.Overrides)
		for _, g := range layer.MinCoverage {
			gates.MinCoverage = append(slices.DeleteFunc(gates.MinCoverage, func(old runner.Goal) bool { return old.Metric == g.Metric }), g)
		}
		gates.FailOnWarnings = *cmp.Or(layer.FailOnWarnings, &gates.FailOnWarnings)
		disable = append(disable, layer.Disable...)
	}
	if s.Tests == 0 && s.Duration == 0 && o.Duration == 0 {
		s.Tests = runner.DefaultTests
	}
	s.FillLimits()
	s.Seed = cmp.Or(o.Seed, s.Seed, &seed)
	s.Workers, s.MaxFailures = 0, 0 // a campaign has its own workers, and goes on past failures
	settings := Settings{Overrides: s.Overrides, Gates: gates}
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
	s.Seed, s.Tests, s.Duration, s.FilesOnly = r.Settings.Seed, cmp.Or(r.Settings.Tests, math.MaxInt64), 0, r.Settings.FilesOnly
	return s.Overrides
}

// layers returns the options that apply to a model, the weakest first.
func (o *Options) layers(model string) []*ModelOptions {
	return []*ModelOptions{&o.All, cmp.Or(o.Models[model], &ModelOptions{}), &o.Flags}
}

// disabledNames returns Disable in the form that package runner checks. A checkpoint has no lines.
func (s *Settings) disabledNames() (names []runner.Name) {
	for _, name := range s.Disable {
		names = append(names, runner.Name{Text: name, Pos: "the campaign file"})
	}
	return names
}

// settingLabels has what messages call a field of Settings, where that is not its name in lower case.
var settingLabels = map[string]string{
	"StepTimeout": "step timeout", "Disable": "disabled transitions", "MinCoverage": "coverage gates", "FailOnWarnings": "fail-on-warnings",
	"ShrinkTime": "shrink time", "FilesOnly": "MBT_TESTS=0", "MinTests": "MinTests",
}

// difference describes the first setting of a model that differs from another's, or returns "". It
// goes through all fields, so that a new one cannot be forgotten.
func (s *Settings) difference(other *Settings, model string) string {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Settings]()) {
		if field.Anonymous {
			continue
		}
		name := cmp.Or(settingLabels[field.Name], strings.ToLower(field.Name))
		if field.Name != "Seed" { // the seed is usually that of the whole campaign
			name += " of " + model
		}
		valueIn := func(s *Settings) reflect.Value {
			return reflect.Indirect(reflect.ValueOf(*s).FieldByIndex(field.Index))
		}
		if d := differ(name, valueIn(s), valueIn(other)); d != "" {
			return d
		}
	}
	return ""
}

// differ describes two values of a setting if they print differently, and otherwise returns "".
func differ(name string, a, b any) string {
	if x, y := fmt.Sprint(a), fmt.Sprint(b); x != y {
		return fmt.Sprintf("%s: %s, not %s", name, x, y)
	}
	return ""
}
