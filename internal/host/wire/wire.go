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
const Version = 4

// Env is the environment variable that holds a worker's Orders.
const Env = "MBT_WORKER"

const (
	// Heartbeat is how often a worker shows that its process still runs.
	Heartbeat = time.Second
	// OutputBegins is printed before a replay that records all, to set the SUT's output
	// apart from that of the Go test.
	OutputBegins = "\x00mbt: replay\n"
	// OutputEnds is printed after it.
	OutputEnds = "\x00mbt: replayed\n"
	// DirectBegins is printed when a call of a direct run begins, and DirectPassed when it has
	// passed. A call that fails ends the Go test, so the last of these marks gives the verdict.
	DirectBegins, DirectPassed = "\x00mbt: call\n", "\x00mbt: passed\n"
	// OverLimit begins what a worker prints when it passes its memory limit.
	OverLimit = "fatal error: memory limit exceeded"
)

// Orders tell a test binary what it is for.
type Orders struct {
	// Parent is mbtrun's process. The variable means nothing to other descendants.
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

// Direct holds the orders that only a direct run has.
type Direct struct {
	// File, if set, is a trace file that is replayed in place of the search.
	File string
}

// ApplyDirect changes the settings of a call for a direct run.
func (o *Orders) ApplyDirect(s *runner.Settings) {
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
	Err        string
}

// A Request asks for one thing. The empty one ends the worker.
type Request struct {
	Search   *Search   `json:",omitempty"`
	Replay   *Replay   `json:",omitempty"`
	Analysis *Analysis `json:",omitempty"`
	// Hurry asks that a search in progress end after its current test. It gets no reply.
	Hurry bool `json:",omitempty"`
	// Careful asks for every step in the journal, and for a pause after one that starts
	// goroutines, so that a crash can be laid at its door.
	Careful bool `json:",omitempty"`
}

// A Span is some batches.
type Span struct {
	// First is the number of the first batch; each next is Stride later.
	First  int64 `json:"first"`
	Count  int64 `json:"count"`
	Stride int64 `json:"stride"`
	// Open is how far the first batch has come, if it has begun.
	Open *runner.Checkpoint `json:"open,omitempty"`
}

// A Search asks for a beginning of a span.
type Search struct {
	Span
	// After Time, the worker replies when a batch ends; after Patience, when a test does.
	Time, Patience time.Duration
	// Until, if not 0, replaces those: it replies before the test with this number.
	Until int64
}

// A Replay asks for one test that follows a trace.
type Replay struct {
	Trace  *trace.Trace
	Detail walk.Detail
	Strict bool
	Hasty  bool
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
	// Spoilt says that a test hung. Its goroutine lives on, so the process should not.
	Spoilt bool `json:",omitempty"`
}

// Hello says that the worker is ready.
type Hello struct {
	// Layout classifies the frames of its stacks.
	Layout source.Layout
	// NoCounts are those of no test. They stand for the counts that die with the process.
	NoCounts *tally.Counts
	// FailedBeforeRun says that the Go test had failed before its first call of Run.
	// FailedAfterIdleCall says that it failed after a call which returned an empty Result.
	FailedBeforeRun, FailedAfterIdleCall bool
}

// Searched is the sum of the whole batches that a search did, and how far it came in the next.
type Searched struct {
	Batches int64
	Sum     runner.Tally
	Counts  *tally.Counts
	Open    *runner.Checkpoint
}

// Replayed is how a replay went.
type Replayed struct {
	Failure *tb.Failure
	Trace   *trace.Trace
	// For a strict replay:
	Sum      runner.Tally
	Counts   *tally.Counts
	Disabled string
}
