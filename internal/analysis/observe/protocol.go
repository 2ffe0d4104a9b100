// Package observe extracts object state machines from tests, after Xie and Notkin's "Automatic
// Extraction of Object-Oriented Observer Abstractions from Unit-Test Executions".
//
// A Prober runs tests where the model is, and says what it saw. An Explorer decides which
// tests those are, and keeps the concrete states and steps. They share nothing but requests
// and replies, so that a SUT that ends the prober's process loses the explorer nothing.
package observe

import (
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/trace"
)

// A Request asks for a test of each case.
type Request struct {
	// Prefix is what each move follows.
	Prefix []*trace.Step
	Cases  []Case
	// Steps bounds a generated test.
	Steps int
	// Hasty asks that a step be taken for hung well before the StepTimeout.
	Hasty bool
	// Shallow asks that states be told apart only by their snapshots.
	Shallow bool
}

// A Case is a move, a test to follow, or else the generated test with a number.
type Case struct {
	Move   *trace.Step  `json:",omitempty"`
	Test   *trace.Trace `json:",omitempty"`
	Number int64        `json:",omitzero"`
}

// A Reply has the runs of the first cases, at least one.
type Reply struct {
	Runs []*Run
	// States and Models are those that the prober has not described before.
	States map[Key]*Snapshot
	Models []*Model
	// Work is the number of steps made and of values compared.
	Work int
}

// Spoilt reports whether a test hung. Its goroutine lives on, and the prober is of no more use.
func (r *Reply) Spoilt() bool { return len(r.Runs) > 0 && r.Runs[len(r.Runs)-1].Lost }

// A Run is how a case went.
type Run struct {
	// Sights are a test's steps, beginning with Setup. Of a move there is only its own, and
	// none if it could not be made.
	Sights []Sight
	// Before is the state in which the move was made. It is empty if that is the same as in
	// the run before, as far as the variables show.
	Before Key `json:",omitzero"`
	// Require is the one that was false, if the move was abandoned.
	Require string `json:",omitzero"`
	// Aside is a failure that belongs to no step.
	Aside string `json:",omitzero"`
	// Lost says that the test hung, or ended its process.
	Lost bool `json:",omitzero"`
}

// A Sight is a step with its choices and results.
type Sight struct {
	*trace.Step
	// After is empty if the step was abandoned, or failed the test.
	After     Key        `json:",omitzero"`
	Exception *Exception `json:",omitempty"`
}

// A Key identifies a concrete state.
type Key string

// A Snapshot is what can be seen of a concrete state from outside.
type Snapshot struct {
	Instances []Instance
	// Cut says that the state is too large to be compared whole.
	Cut bool `json:",omitzero"`
}

// An Instance is the root, a child or a monitor within a snapshot.
type Instance struct {
	Ref    trace.Ref
	Parent int // an index, or -1
	State  string
	Values map[string]string `json:",omitempty"` // by variable
	Offers []Offer           `json:",omitempty"`
}

// An Offer is a transition that leaves an instance's state, with why it is not enabled.
type Offer struct {
	Transition string
	Obstacle   string `json:",omitzero"`
}

// A Model is a model with the names of its variables.
type Model struct {
	Graph     *graph.Model
	Counters  int // see graph.Model.Restore
	Variables []string
}
