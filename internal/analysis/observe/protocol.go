// Package observe extracts object state machines from tests, after Xie and Notkin's "Automatic
// Extraction of Object-Oriented Observer Abstractions from Unit-Test Executions".
//
// A concrete state is everything reachable from the model's instances. An abstract state is the
// values of some observers, which are the model's variables. A Machine has the abstract states and
// the transitions between them. To make it complete, the suite is augmented: every transition is
// tried in each concrete state found.
//
// A Prober runs tests in the test binary and reports what it saw. An Explorer, in mbtrun, decides
// which tests to run and keeps the concrete states and steps. They share only requests and replies,
// so the Explorer loses nothing if the SUT crashes the Prober's process.
package observe

import (
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/trace"
)

// A Request asks a Prober to run one test for each case.
type Request struct {
	// Prefix is the steps that are replayed before each case's Trial.
	Prefix []*trace.Step
	Cases  []Case
	// Steps is the most steps in a generated test.
	Steps int
	// ShortTimeout asks that a step count as hung well before the StepTimeout.
	ShortTimeout bool
	// SnapshotsOnly asks that states be compared by their snapshots alone, which is cheaper.
	SnapshotsOnly bool
}

// A Case describes one test. It is the request's Prefix followed by the step Trial, or a replay of
// Test, or, if both are nil, the generated test with this Number.
type Case struct {
	Trial  *trace.Step  `json:",omitempty"`
	Test   *trace.Trace `json:",omitempty"`
	Number int64        `json:",omitzero"`
}

// A Reply has the runs of a request's first cases: at least one, but not always all.
type Reply struct {
	Runs []*Run
	// States and Models are those that the prober has not described before.
	States map[Key]*Snapshot
	Models []*Model
	// Omitted has a sentence on each feature of the model that the runs went without.
	Omitted []string `json:",omitempty"`
	// Work is the number of steps made and of values compared.
	Work int
}

// NeedsRestart reports whether a test hung. Its goroutine is still running, so the prober's process
// has to be replaced.
func (r *Reply) NeedsRestart() bool { return len(r.Runs) > 0 && r.Runs[len(r.Runs)-1].Fatal }

// A Run is the result of one case.
type Run struct {
	// Steps are the test's steps, beginning with Setup. For a Trial there is only that step, or
	// none if it could not be taken.
	Steps []ObservedStep
	// Before is the state in which the Trial was taken. It is empty if the state's snapshot is the
	// same as in the previous run.
	Before Key `json:",omitzero"`
	// FalseRequire names the Require that made the Trial be abandoned, if any.
	FalseRequire string `json:",omitzero"`
	// StrayFailure is the message of a failure that belongs to none of Steps.
	StrayFailure string `json:",omitzero"`
	// Skip is the message of Setup's call of Skip, if it made one. The run then has no steps.
	Skip *string `json:",omitempty"`
	// Fatal says that the test hung, or ended its process.
	Fatal bool `json:",omitzero"`
}

// An ObservedStep is a step with its choices, its results and the state that it led to.
type ObservedStep struct {
	*trace.Step
	// After is empty if the step was abandoned, or failed the test.
	After     Key        `json:",omitzero"`
	Exception *Exception `json:",omitempty"`
}

// A Key identifies a concrete state.
type Key string

// A Snapshot is what the model shows of a concrete state: the state of each instance, the values of
// its variables, and which of its transitions are enabled.
type Snapshot struct {
	Instances []Instance
	// Truncated says that the state is too large for its key to cover all of it.
	Truncated bool `json:",omitzero"`
}

// An Instance is the root, a child or a monitor within a snapshot.
type Instance struct {
	Ref      trace.Ref
	Parent   int // an index, or -1
	State    string
	Values   map[string]string `json:",omitempty"` // by variable
	Outgoing []Outgoing        `json:",omitempty"`
}

// An Outgoing is a transition that leaves an instance's state. WhyDisabled is empty if the
// transition is enabled.
type Outgoing struct {
	Transition  string
	WhyDisabled string `json:",omitzero"`
}

// A Model is a model with the names of its variables.
type Model struct {
	Graph     *graph.Model
	Counters  int // see graph.Model.Restore
	Variables []string
}
