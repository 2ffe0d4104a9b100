package campaign

import (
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
	// Flags, Models and All hold a model's settings, in that order of precedence. Flags and All
	// apply to every model.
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

// Discards reports whether the folder is to be removed after a campaign that ended in this state.
func (o *Options) Discards(s *State) bool {
	return o.Temporary && (s == nil || s.Complete && s.Passed())
}

// ModelOptions are settings for the runs of one model, or of all.
type ModelOptions struct {
	Pos source.Pos
	runner.Overrides
	Disable        []runner.Name
	MinCoverage    []runner.Goal
	FailOnWarnings *bool
}
