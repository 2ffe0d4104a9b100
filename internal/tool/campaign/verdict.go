package campaign

import (
	"slices"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/runner"
)

// hasAllTests reports whether the state has every test of the campaign, and so can be judged.
func (s *State) hasAllTests() bool { return s.Complete && !s.isOneShard() }

// Unmet describes the gates that a run has not passed.
func (s *State) Unmet(r *Run) []string {
	if !s.hasAllTests() || r.Settings.FilesOnly {
		return nil
	}
	total, searched := r.Total(), r.Scenarios == 0
	unmet := r.Settings.Unmet(total, r.Coverage(), searched)
	// Only now is it known that a name is not that of an undeclared child.
	if searched && total.Passed() {
		if err := runner.CheckDisable(r.Settings.disabledNames(), r.allCounts()); err != nil {
			unmet = append(unmet, err.Error())
		}
	}
	return unmet
}

// Passed reports whether no run has a failure or an unmet gate.
func (s *State) Passed() bool {
	return !slices.ContainsFunc(s.Runs, func(r *Run) bool { return len(r.Total().Findings)+len(s.Unmet(r)) > 0 })
}

// cutShort reports whether the run's coverage says nothing of its model: it was given up or
// skipped, or it has only scenarios or trace files.
func (r *Run) cutShort() bool {
	return r.GaveUp != "" || r.Total().Skipped() || r.Scenarios > 0 || r.Settings.FilesOnly
}

// caveat says why a run that has passed has tested far less than it seems to, or is "".
func (s *State) caveat(r *Run) string {
	if !s.hasAllTests() || r.cutShort() {
		return ""
	}
	total := r.Total()
	return total.Caveat(r.Counts.OfProperty(), r.Settings.Tests == 0 || total.Tests < r.Settings.Tests)
}

// Warnings returns the warnings about the model. A run that was cut short has none, since its low
// counts would cause false ones.
func (r *Run) Warnings() []coverage.Warning {
	if r.cutShort() {
		return nil
	}
	warnings := r.Coverage().Warnings()
	for i, w := range warnings {
		warnings[i].Pos = string(r.PortablePos(source.Pos(w.Pos)))
	}
	return warnings
}

// maxMissingNamed is how many missing shards a message names; summary.json has all.
const maxMissingNamed = 50

// WhyIncomplete says why a state is not complete.
func (s *State) WhyIncomplete() string {
	if !s.Merged {
		return "the campaign was interrupted; --resume goes on from here"
	}
	missing := make([]Shard, len(s.Missing))
	for i, index := range s.Missing {
		missing[i] = Shard{Index: index, Count: s.Shard.Count}
	}
	return "the merge is incomplete; missing or unfinished shards: " + text.List(missing, maxMissingNamed)
}
