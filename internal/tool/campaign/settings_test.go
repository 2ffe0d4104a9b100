package campaign

import (
	"testing"
	"time"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/internal/engine/runner"
)

func TestSettingsDifferInWhatDecidesARun(t *testing.T) {
	var o Options
	usual, _ := o.settingsFor("m", runner.Settings{}, 1)
	for want, change := range map[string]func(*runner.Settings){
		"":                                       func(s *runner.Settings) { s.Workers, s.MaxFailures, s.Steps = 4, 3, runner.DefaultSteps },
		"seed: 1, not 2":                         func(s *runner.Settings) { s.Seed = new(uint64(2)) },
		"step timeout of m: 10s, not 0s":         func(s *runner.Settings) { s.StepTimeout = new(time.Duration(0)) },
		"fail-on-warnings of m: false, not true": func(s *runner.Settings) { s.FailOnWarnings = true },
		"coverage gates of m: [], not [{pairs 50}]": func(s *runner.Settings) { s.Until = []runner.Goal{{Metric: coverage.Pairs, Percent: 50}} },
	} {
		var code runner.Settings
		change(&code)
		other, _ := o.settingsFor("m", code, 1)
		if got := usual.difference(&other, "m"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
