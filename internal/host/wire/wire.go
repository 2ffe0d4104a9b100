// Package wire is the protocol between mbtrun and its workers: test binaries in which
// mbt.Run has found the variable Env.
//
// The two talk in JSON values over a pair of pipes, so that the SUT keeps the standard
// streams. The worker sends a Reply with Hello, and then one for each Request.
package wire

import (
	"encoding/json"
	"time"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// Version changes with anything that the two sides must agree on.
const Version = 6

// Env is the environment variable that holds a worker's Config.
const Env = "MBT_WORKER"

const (
	// Heartbeat is how often a worker shows that its process still runs.
	Heartbeat = time.Second
	// OutputBegins is printed before a replay at the detail walk.Explaining, to set the SUT's output
	// apart from that of the Go test.
	OutputBegins = "\x00mbt: replay\n"
	// OutputEnds is printed after it.
	OutputEnds = "\x00mbt: replayed\n"
	// DirectBegins is printed when a call of a direct run begins.
	DirectBegins = "\x00mbt: call\n"
	// DirectPassed is printed when that call has passed. A call that fails ends the Go test, so the
	// last of these two marks gives the verdict on all calls.
	DirectPassed = "\x00mbt: passed\n"
	// OverLimit begins what a worker prints when it passes its memory limit.
	OverLimit = "fatal error: memory limit exceeded"
)

// A Config tells a test binary what mbtrun has started it for.
type Config struct {
	// Parent is mbtrun's process ID. A process with another parent has only inherited the variable,
	// and ignores it.
	Parent int
	// List, if set, is a file to which each call of Run appends its Listing, in place
	// of running. The other fields are then unused.
	List string

	Call        Call
	In, Out     uintptr // the pipes
	Journal     string
	MemoryLimit uint64
	Overrides   runner.Overrides
	Disable     []runner.Name
	// Direct, if set, asks every call with Call's test and model to run by itself, one after
	// another as under go test. Such calls may come in another order in each process, and only
	// this is sure to reach them all. The process serves no requests, saves no file and checks no
	// gate. Its exit status is the verdict.
	Direct *Direct
}

// Direct holds the part of a Config that only a direct run has.
type Direct struct {
	// File, if set, is a trace file that is replayed in place of the search.
	File string
}

// ApplyDirect changes the settings of a call for a direct run.
func (o *Config) ApplyDirect(s *runner.Settings) {
	s.Apply(o.Overrides)
	s.Disable, s.Until, s.Exhaustive = append(s.Disable, o.Disable...), nil, false
	if o.Direct.File != "" {
		if t, err := trace.Read(o.Direct.File); err == nil { // mbtrun has just read it
			s.Replay = []*trace.Trace{t}
		}
	}
}

// A Call identifies a call of mbt.Run within a package.
type Call struct {
	Test  string `json:"test"`
	Model string `json:"model"`
	// Nth counts earlier calls with the same test and model.
	Nth int `json:"nth,omitzero"`
}

// A Listing describes a call of Run.
type Listing struct {
	Version int
	Call    Call
	// Settings are those of the code and the MBT_ variables, without defaults.
	Settings runner.Settings
	// Scenarios are the traces of its Replay options.
	Scenarios []*trace.Trace
	// ChangedDir is the working directory, if that is no longer the package's folder.
	ChangedDir string
	// Files describe the instrumented code, in the first listing of a process. See codecov.File.
	Files []string `json:",omitempty"`
	Err   string
}

// A Request asks for one task. An empty request ends the worker.
type Request struct {
	Search   *Search   `json:",omitempty"`
	Replay   *Replay   `json:",omitempty"`
	Analysis *Analysis `json:",omitempty"`
	// Stop asks that a search in progress end after its current test. It gets no reply of its own.
	Stop bool `json:",omitempty"`
	// Journaled asks that every step be written to the journal first. The worker also pauses after a
	// step that starts goroutines, so that a crash in one of those is blamed on that step.
	Journaled bool `json:",omitempty"`
}

// A Span is a series of evenly spaced batches.
type Span struct {
	// First is the number of the first batch; each next is Stride later.
	First  int64 `json:"first"`
	Count  int64 `json:"count"`
	Stride int64 `json:"stride"`
	// Suspended is the checkpoint of the first batch, if that has begun.
	Suspended *runner.Checkpoint `json:"open,omitempty"`
}

// A Search asks for the batches of a span, as far as its limits allow.
type Search struct {
	Span
	// After SoftLimit, the worker replies when a batch ends. After HardLimit, it replies when a test
	// ends.
	SoftLimit, HardLimit time.Duration
	// Until, if not 0, replaces both limits: the worker replies before the test with this number.
	Until int64
}

// JournalInterval divides the tests of a long batch into sections. An ordinary search notes in the journal
// only where a batch or a section begins, and a journaled one ends there. So a crash costs one section of slow tests.
const JournalInterval = 256

// A Replay asks for one test that follows a trace.
type Replay struct {
	Trace        *trace.Trace
	Detail       walk.Detail
	Strict       bool
	ShortTimeout bool
}

// An Analysis is a request for one of the packages under internal/analysis. That package defines
// the request and its result, and the protocol only carries them.
type Analysis struct {
	Kind    AnalysisKind
	Request json.RawMessage
}

// An AnalysisKind names an analysis.
type AnalysisKind string

// The analyses.
const (
	Infer   AnalysisKind = "infer"
	Observe AnalysisKind = "observe"
)

// A Reply is anything that a worker says. The empty one is a heartbeat.
type Reply struct {
	Hello    *Hello    `json:",omitempty"`
	Searched *Searched `json:",omitempty"`
	Replayed *Replayed `json:",omitempty"`
	// Analysed is the result of an Analysis. Whoever asked for it decodes and checks it.
	Analysed *json.RawMessage `json:",omitempty"`
	// Err is a mistake in the model or the settings.
	Err string `json:",omitempty"`
	// NeedsRestart says that a test hung. Its goroutine is still running, so the process must be
	// replaced.
	NeedsRestart bool `json:",omitempty"`
}

// Hello says that the worker is ready.
type Hello struct {
	// Layout classifies the frames of its stacks.
	Layout source.Layout
	// ZeroCounts has the models with every count at zero. It replaces the counts that a crash loses.
	ZeroCounts *tally.Counts
	// FailedBeforeRun says that the Go test had failed before its first call of Run.
	// FailedAfterIdleCall says that it failed after a call which returned an empty Result.
	FailedBeforeRun, FailedAfterIdleCall bool
}

// Searched is the sum of the batches that a search finished, and the checkpoint of the next if that
// has begun.
type Searched struct {
	Batches   int64
	Sum       runner.Tally
	Counts    *tally.Counts
	Suspended *runner.Checkpoint
	Reached   []Reached `json:",omitempty"`
}

// Reached lists counters of instrumented code that the tests of a bucket were the first in their process to pass.
// What has run before any test, such as the initialisation of packages, belongs to the bucket of the trace files.
type Reached struct {
	Bucket   tally.Bucket
	Counters []uint32
}

// Replayed is the result of a Replay.
type Replayed struct {
	Failure *tb.Failure
	Trace   *trace.Trace
	Reached []Reached `json:",omitempty"`
	// The other fields are set only for a strict replay.
	Sum       runner.Tally
	Counts    *tally.Counts
	Disabled  string
	Defaulted []string
	Schedule  string // see runner.ReplayStatus
}
