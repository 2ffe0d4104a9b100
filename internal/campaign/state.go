// Package campaign runs the models of a suite in worker processes, and keeps what they
// find in a folder from which it can be resumed or merged.
//
// A batch is a function of the seed and its number, and all that is kept of batches adds
// up in any order. So it does not matter which worker, shard or attempt ran which.
package campaign

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/internal/runner"
	"github.com/gombat/gombat/internal/search"
	"github.com/gombat/gombat/internal/source"
	"github.com/gombat/gombat/internal/suite"
	"github.com/gombat/gombat/internal/tally"
	"github.com/gombat/gombat/internal/tb"
	"github.com/gombat/gombat/internal/wire"
)

// stateVersion is the version of the checkpoint's format. Every later release must read all
// of it: add keys if need be, but never drop one or change its meaning.
const stateVersion = 1

// maxFailures is how many distinct failures of a run are kept.
const maxFailures = 100

// A State is a campaign so far. As JSON it is the checkpoint.
type State struct {
	Version int `json:"version"`
	// Code identifies the sources and the build; Race and Tags repeat the build.
	Code string   `json:"code"`
	Race bool     `json:"race,omitzero"`
	Tags []string `json:"tags,omitempty"`
	Seed uint64   `json:"seed,string"`
	// Duration is how long the search is to go on, if it is bounded so.
	Duration    time.Duration `json:"duration,omitzero"`
	MemoryLimit uint64        `json:"memoryLimit,omitzero"`
	Shard       Shard         `json:"shard"`
	// Merged marks the sum of shards, and Missing lists those that it lacks in whole or part.
	Merged  bool  `json:"merged,omitzero"`
	Missing []int `json:"missing,omitempty"`

	Elapsed  time.Duration `json:"elapsed"`
	Complete bool          `json:"complete"`
	Runs     []*Run        `json:"runs"`
}

// A Run is one call of mbt.Run, so far.
type Run struct {
	Package string `json:"package"`
	wire.Call
	Settings Settings    `json:"settings"`
	Roots    suite.Roots `json:"roots"`

	// Spent is the time that workers have given it.
	Spent time.Duration `json:"spent"`
	// Replayed lists the trace files that have been run.
	Replayed []string `json:"replayed,omitempty"`
	// Of the shard's batches, the first Issued are done, except those in Pending.
	Issued  int64   `json:"issued"`
	Pending []*span `json:"pending,omitempty"`
	// Sum and Counts are those of the batches that are done.
	Sum    runner.Tally  `json:"sum"`
	Counts *tally.Counts `json:"counts"`
	// Shrunk has the final form of findings.
	Shrunk []*Failure `json:"shrunk,omitempty"`
	// GaveUp says why the run ended early, if it did.
	GaveUp string `json:"gaveUp,omitzero"`

	schedule
}

// Settings are all that decides what a run does and whether it passes.
type Settings struct {
	Seed        uint64        `json:"seed,string"`
	Tests       int64         `json:"tests,omitzero"`    // 0: no limit
	Duration    time.Duration `json:"duration,omitzero"` // of workers' time; 0: no limit
	Steps       int           `json:"steps"`
	StepTimeout time.Duration `json:"stepTimeout"`
	Disable     []string      `json:"disable,omitempty"`
	MinCoverage []runner.Goal `json:"minCoverage,omitempty"`
	NoWarnings  bool          `json:"failOnWarnings,omitzero"`
}

// A Failure is a finding with what the SUT printed in its test.
type Failure struct {
	runner.Finding
	Output string `json:"output,omitzero"`
}

// untraced is the test number of a death whose test is not known. Any other comes first.
const untraced = math.MaxInt64

// addRoots notes where another shard, or another attempt, was built.
func (r *Run) addRoots(roots suite.Roots) {
	r.Roots = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.Roots, roots))))
}

// Name names the run among all of a campaign.
func (r *Run) Name() string {
	name := fmt.Sprintf("%s %s %s", r.Package, r.Test, r.Model)
	if r.Nth > 0 {
		name += fmt.Sprintf(" (call %d)", r.Nth+1)
	}
	return name
}

// batches returns how many of the run's batches belong to a shard.
func (r *Run) batches(s Shard) int64 {
	all := (cmp.Or(r.Settings.Tests, math.MaxInt64)-1)/search.BatchSize + 1
	return (all - int64(s.Index) + int64(s.Count) - 1) / int64(s.Count)
}

// Total returns the sum of all tests so far, those of open batches included.
func (r *Run) Total() *runner.Tally {
	var total runner.Tally
	addUp(&total, &r.Sum)
	for _, s := range r.Pending {
		if s.Open != nil {
			addUp(&total, &s.Open.Sum)
		}
	}
	return &total
}

// addUp adds tests to a sum, which keeps only its first failures.
func addUp(sum, more *runner.Tally) {
	sum.Add(more)
	sum.Findings = sum.Findings[:min(len(sum.Findings), maxFailures)]
}

func (r *Run) allCounts() *tally.Counts {
	var counts tally.Counts
	counts.Add(r.Counts.Models()...)
	for _, s := range r.Pending {
		if s.Open != nil {
			counts.Add(s.Open.Counts.Models()...)
		}
	}
	return &counts
}

// Coverage returns that of all tests so far.
func (r *Run) Coverage() *coverage.Report { return (*coverage.Report)(r.allCounts()) }

func (r *Run) cutShort() bool { return r.GaveUp != "" || r.Total().Skip != nil }

// Warnings returns those about the model. A run that was cut short has none, since they
// would be about the cut.
func (r *Run) Warnings() []coverage.Warning {
	if r.cutShort() {
		return nil
	}
	warnings := r.Coverage().Warnings()
	for i, w := range warnings {
		warnings[i].Pos = string(r.Roots.Pos(source.Pos(w.Pos)))
	}
	return warnings
}

// shrunk returns the final form of a finding, or nil if it has none yet.
func (r *Run) shrunk(f *runner.Finding) *Failure {
	if i := slices.IndexFunc(r.Shrunk, func(s *Failure) bool { return s.Identity == f.Identity && s.Test == f.Test }); i >= 0 {
		return r.Shrunk[i]
	}
	return nil
}

// keep records the final form of a finding, unless an earlier test's is known.
func (r *Run) keep(f *Failure) {
	if i := slices.IndexFunc(r.Shrunk, func(s *Failure) bool { return s.Identity == f.Identity }); i < 0 {
		r.Shrunk = append(r.Shrunk, f)
	} else if f.Test < r.Shrunk[i].Test {
		r.Shrunk[i] = f
	}
}

// Failures returns one failure of each group, shrunk if it has been.
func (r *Run) Failures() []*Failure {
	var failures []*Failure
	for _, found := range r.Total().Findings {
		f := &Failure{Finding: *found}
		if s := r.shrunk(found); s != nil {
			*f = *s
		} else {
			f.Unfinished = true
		}
		if f.Count, f.File = found.Count, ""; f.Test == untraced {
			f.Test = -1
		} else if f.Kind != tb.Misfit {
			f.File = r.traceFile(f)
		}
		failures = append(failures, f)
	}
	return failures
}

// loneShard reports whether the state is one of several shards.
func (s *State) loneShard() bool { return s.Shard.Count > 1 && !s.Merged }

// whole reports whether the state has every test of the campaign, and so can be judged.
func (s *State) whole() bool { return s.Complete && !s.loneShard() }

// Unmet describes the gates that a run has not passed.
func (s *State) Unmet(r *Run) []string {
	total := r.Total()
	if !s.whole() || total.Skip != nil || len(total.Findings) > 0 {
		return nil
	}
	gates := runner.Settings{Minimum: r.Settings.MinCoverage, NoWarnings: r.Settings.NoWarnings}
	unmet := gates.Gates(r.Coverage())
	if total.Steps == 0 {
		unmet = append(unmet, runner.NoStep)
	}
	// Only now is it known that a name is not that of an undeclared child.
	for _, name := range r.Settings.Disable {
		gates.Disable = append(gates.Disable, runner.Name{Text: name, Pos: "the campaign file"})
	}
	if err := gates.CheckDisable(r.allCounts()); err != nil {
		unmet = append(unmet, err.Error())
	}
	return unmet
}

// Passed reports whether no run has a failure or an unmet gate.
func (s *State) Passed() bool {
	return !slices.ContainsFunc(s.Runs, func(r *Run) bool { return len(r.Total().Findings)+len(s.Unmet(r)) > 0 })
}

// difference says in what two campaigns differ, beyond their shard and progress, or "".
func (s *State) difference(o *State) string {
	differ := func(what string, a, b any) string {
		if x, y := fmt.Sprint(a), fmt.Sprint(b); x != y {
			return fmt.Sprintf("%s: %s, not %s", what, x, y)
		}
		return ""
	}
	if d := cmp.Or(differ("other settings: --race", s.Race, o.Race), differ("other settings: --tags", s.Tags, o.Tags)); d != "" {
		return d
	}
	if s.Code != o.Code {
		return "other code: the packages, a source file, a dependency or the Go version has changed"
	}
	if !slices.EqualFunc(s.Runs, o.Runs, func(a, b *Run) bool { return a.Name() == b.Name() }) {
		return "other settings: it has other runs; is --run the same?"
	}
	d := cmp.Or(differ("duration", s.Duration, o.Duration), differ("memory limit", s.MemoryLimit, o.MemoryLimit), differ("number of shards", s.Shard.Count, o.Shard.Count))
	for i, r := range s.Runs {
		a, b, of := r.Settings, o.Runs[i].Settings, " of "+r.Model
		d = cmp.Or(d, differ("seed", a.Seed, b.Seed), differ("tests"+of, a.Tests, b.Tests), differ("duration"+of, a.Duration, b.Duration),
			differ("steps"+of, a.Steps, b.Steps), differ("step timeout"+of, a.StepTimeout, b.StepTimeout), differ("disabled transitions"+of, a.Disable, b.Disable),
			differ("coverage gates"+of, a.MinCoverage, b.MinCoverage), differ("fail-on-warnings"+of, a.NoWarnings, b.NoWarnings))
	}
	if d != "" {
		d = "other settings: " + d
	}
	return d
}
