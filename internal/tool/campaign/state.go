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
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/search"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/host/wire"
	"github.com/gombat/gombat/internal/tool/codecov"
	"github.com/gombat/gombat/internal/tool/suite"
)

// newestStateVersion is the newest version of the checkpoint's format. Every later release must
// read all of it: add keys if need be, but never drop one or change its meaning.
const newestStateVersion = 2

// maxFailures is how many distinct failures of a run are kept.
const maxFailures = 100

// A State is a campaign with its results so far. Its JSON is the checkpoint.
type State struct {
	Version int `json:"version"`
	// Code identifies the sources and the build; Race, Tags and Env repeat the build.
	Code string   `json:"code"`
	Race bool     `json:"race,omitzero"`
	Tags []string `json:"tags,omitempty"`
	Env  []string `json:"env,omitempty"`
	// Instrumented lists the packages that are rewritten.
	Instrumented []string `json:"instrumented,omitempty"`
	Seed         uint64   `json:"seed,string"`
	// Duration is how long the search is to go on, if it is bounded so.
	Duration    time.Duration `json:"duration,omitzero"`
	MemoryLimit uint64        `json:"memoryLimit,omitzero"`
	Shard       Shard         `json:"shard"`
	// Merged marks the sum of shards, and Missing lists those that it lacks in whole or part.
	Merged  bool  `json:"merged,omitzero"`
	Missing []int `json:"missing,omitempty"`

	// These are only for the report, and older checkpoints lack them. A resumed campaign keeps those
	// that it began with, and a merge has the earliest start.
	Started    time.Time        `json:"started,omitzero"`
	Commit     suite.Commit     `json:"commit,omitzero"`
	Conditions suite.Conditions `json:"conditions,omitempty"`

	Elapsed  time.Duration `json:"elapsed"`
	Complete bool          `json:"complete"`
	Runs     []*Run        `json:"runs"`
	// CodeCoverage is that of the instrumented packages which the runs' test binaries link.
	CodeCoverage codecov.Coverage `json:"codeCoverage,omitzero"`
}

// A Run is one call of mbt.Run, with its results so far.
type Run struct {
	Package string `json:"package"`
	wire.Call
	Settings Settings `json:"settings"`
	suite.Roots

	// Spent is the time that workers have given it.
	Spent time.Duration `json:"spent"`
	// Scenarios is the number of the call's Replay options. A call that has any is not searched.
	Scenarios int `json:"scenarios,omitzero"`
	// RanDirect says that the direct run of a repeated call is done; see wire.Config.Direct.
	RanDirect bool `json:"ranDirect,omitzero"`
	// Replayed lists the trace files and the scenarios that have been run.
	Replayed []string `json:"replayed,omitempty"`
	// The shard's batches of the rounds before Issued are done, except those in Pending; see Shard.round.
	Issued  int64   `json:"issued"`
	Pending []*span `json:"pending,omitempty"`
	// Sum and Counts are those of the batches that are done.
	Sum    runner.Tally  `json:"sum"`
	Counts *tally.Counts `json:"counts"`
	// Shrunk has the findings that have been shrunk.
	Shrunk []*Failure `json:"shrunk,omitempty"`
	// ShrunkSamples has the same for their samples.
	ShrunkSamples []*Failure `json:"shrunkSamples,omitempty"`
	// ShrinkLogs has the progress of those that are being shrunk.
	ShrinkLogs []*shrinkLog `json:"shrinkLogs,omitempty"`
	// GaveUp says why the run ended early, if it did.
	GaveUp string `json:"gaveUp,omitzero"`

	schedule
}

// Name names the run among all of a campaign.
func (r *Run) Name() string {
	name := fmt.Sprintf("%s %s %s", r.Package, r.Test, r.Model)
	if r.Nth > 0 {
		name += fmt.Sprintf(" (call %d)", r.Nth+1)
	}
	return name
}

// SameCall reports whether two runs are calls of one Go test with one model name.
func (r *Run) SameCall(o *Run) bool {
	return r.Package == o.Package && r.Test == o.Test && r.Model == o.Model
}

// endRound returns the round after the last in which a shard has a batch of the run.
func (r *Run) endRound(s Shard) int64 {
	if r.Scenarios > 0 || r.Settings.FilesOnly {
		return s.round(search.FirstBatch)
	}
	return s.round(search.BatchOf(cmp.Or(r.Settings.Tests, math.MaxInt64)-1) + 1)
}

// issueUpTo sets Issued. If that leaves nothing to issue, 0 means the same as a negative round, and
// version 1 of the format can hold it.
func (r *Run) issueUpTo(round int64, s Shard) {
	r.Issued = round
	if round == r.endRound(s) {
		r.Issued = max(round, 0)
	}
}

// Total returns the sum of all tests so far, including those of suspended batches.
func (r *Run) Total() *runner.Tally {
	var total runner.Tally
	addUp(&total, &r.Sum)
	for _, s := range r.Pending {
		if s.Suspended != nil {
			addUp(&total, &s.Suspended.Sum)
		}
	}
	return &total
}

// addUp adds tests to a sum, which keeps only its first maxFailures findings.
func addUp(sum, more *runner.Tally) {
	sum.Add(more)
	sum.Findings = sum.Findings[:min(len(sum.Findings), maxFailures)]
}

func (r *Run) allCounts() *tally.Counts {
	var counts tally.Counts
	counts.Add(r.Counts.Models()...)
	for _, s := range r.Pending {
		if s.Suspended != nil {
			counts.Add(s.Suspended.Counts.Models()...)
		}
	}
	return &counts
}

// Coverage returns the coverage of all tests so far.
func (r *Run) Coverage() *coverage.Report { return (*coverage.Report)(r.allCounts()) }

// onlyProperties reports whether every run is that of a property, so that no step is to be mentioned.
// A run that has no counts yet is not known to be either.
func (s *State) onlyProperties() bool {
	return slices.ContainsFunc(s.Runs, func(r *Run) bool { return r.Counts.OfProperty() }) &&
		!slices.ContainsFunc(s.Runs, func(r *Run) bool { return len(r.Counts.Models()) > 0 && !r.Counts.OfProperty() })
}

// neededVersion returns the oldest version of the format that can hold the state.
func (s *State) neededVersion() int {
	version := 1
	if s.Instrumented != nil {
		return 2
	}
	for _, r := range s.Runs {
		if r.Counts.Version() > 1 || r.Issued < 0 || len(r.Pending) > 0 && r.Pending[0].First < 0 {
			return 2
		}
		version = max(version, r.Sum.Version())
		for _, batch := range r.Pending {
			if batch.Suspended != nil && batch.Suspended.Next/search.BatchUnit != batch.First { // in version 1, all batches have one length
				return 2
			} else if batch.Suspended != nil {
				version = max(version, batch.Suspended.Version(), batch.Suspended.Counts.Version())
			}
		}
		for _, f := range r.Shrunk {
			version = max(version, f.Trace.Version())
		}
	}
	return version
}

// isOneShard reports whether the state is one of several shards.
func (s *State) isOneShard() bool { return s.Shard.Count > 1 && !s.Merged }
