// Package graph turns a model's declarations into checked, frozen tables.
//
// The fields that describe a model survive JSON; Restore rebuilds the derived ones.
package graph

import (
	"reflect"
	"time"
	"unsafe"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/base/value"
)

// Callbacks take the user's state and the test's *mbt.T as bare pointers, whose types
// only package mbt knows. That lets it hand over most user functions as they are,
// where a wrapper with a type assertion would cost more than the guard it calls.
type (
	// A Subject is an instance's state if that is a pointer, and otherwise points to it.
	Subject = unsafe.Pointer
	// A Handle is an *mbt.T.
	Handle = unsafe.Pointer
)

// A Model is a frozen model. It is never written to after Freeze.
type Model struct {
	Name        string        `json:"name"`
	Pos         source.Pos    `json:"pos"`
	States      []*State      `json:"states"` // the first is the initial one
	Transitions []*Transition `json:"transitions"`
	Accepted    []Acceptance  `json:"accepted,omitempty"`
	ChildNames  []string      `json:"childNames,omitempty"`
	// Property marks the model of a property. It has one transition, which a test takes once, and
	// nothing that is shown of it mentions states, transitions or steps.
	Property bool `json:"property,omitzero"`

	Setup      func(Handle) Subject `json:"-"`
	Invariants []Invariant          `json:"-"`
	Variables  []*Variable          `json:"-"`
	Children   []*Builder           `json:"-"`
	// Type is that of an instance's state. Part, if set, returns what counts of one.
	Type reflect.Type      `json:"-"`
	Part func(Subject) any `json:"-"`

	Edges []*Edge `json:"-"`
	// Slots is how many counters the model needs. States and edges hold offsets
	// into them.
	Slots       int `json:"-"`
	EnabledSets int `json:"-"`
	// CountsPairs is false for a model with more than MaxPairs pairs.
	CountsPairs bool `json:"-"`
	// Signature is equal for models that differ only in callbacks and positions.
	Signature uint64 `json:"-"`
}

// A State is a node of the graph. What every step reads comes first, within one line of
// the processor's cache; so it is in an Edge.
type State struct {
	// InlineChecks has the Checks, and then nils, if there is room and none is Later.
	InlineChecks [4]func(Subject) bool `json:"-"`
	// FirstSet is where the state's results of guards start in a table of Model.Menus
	// entries, one for each combination. It is -1 if there are too many, or if more
	// than the guards decides what is enabled or counted.
	FirstSet int `json:"-"`
	ID       int `json:"-"`
	// Terminal marks a final state that only self-loops leave, and Left one that any
	// transition does.
	Terminal, HasExit bool `json:"-"`
	// UseChecks marks a state whose Checks are not in Few.
	UseChecks bool `json:"-"`

	Final     bool       `json:"final,omitzero"`
	Exclusive bool       `json:"exclusive,omitzero"`
	Name      string     `json:"name"`
	Pos       source.Pos `json:"pos,omitzero"` // its first mention
	// Declared is the name as the user gave it, which unlike Name need not be UTF-8.
	Declared string `json:"-"`

	// Checks are the guards of the open edges, in order.
	Checks []Check `json:"-"`
	// Edges leave the state, in order of declaration. Open are those of them
	// that are not switched off.
	Edges []*Edge `json:"-"`
	Open  []*Edge `json:"-"`
	// OverlapSlot counts the evaluations that found at most one edge enabled, and
	// the slot after it those that found more.
	OverlapSlot int `json:"-"`
	// The slots from CoverSlot up to EndSlot count the guards' results and the
	// outcomes of the state's edges.
	CoverSlot, EndSlot int `json:"-"`
}

// A Transition is a declared transition.
type Transition struct {
	Name      string     `json:"name"`
	Pos       source.Pos `json:"pos,omitzero"`
	From      []int      `json:"from"`
	Guards    []Guard    `json:"guards,omitempty"`
	Outcomes  []Outcome  `json:"outcomes"`         // the ordinary one, then NextIfs and Catches as declared
	Expects   string     `json:"expects,omitzero"` // describes the expected error or panic
	Off       bool       `json:"off,omitzero"`     // its weight is 0
	ActionPos source.Pos `json:"actionPos,omitzero"`
	// LostWrite is a line on which the action changes its copy of a state that is no pointer.
	LostWrite source.Pos `json:"lostWrite,omitzero"`

	ID         int                         `json:"-"`
	Weight     float64                     `json:"-"`
	WeightFunc func(Subject) float64       `json:"-"`
	Do         func(Subject, Handle)       `json:"-"` // set unless Try is
	Try        func(Subject, Handle) error `json:"-"`
	Expect     func(error) bool            `json:"-"`
	Panic      *string                     `json:"-"` // the substring of an expected panic
	Recovers   bool                        `json:"-"` // a panic is expected, or may be caught
	Stay       time.Duration               `json:"-"`
	Frame      *Frame                      `json:"-"`
}

// A Guard is a named precondition.
type Guard struct {
	Name string     `json:"name,omitzero"`
	Pos  source.Pos `json:"pos,omitzero"`
	// Check numbers the model's conditions: equal for those with one name or one
	// function.
	Check int `json:"check,omitzero"`

	Holds func(Subject) bool `json:"-"`
}

// An Outcome is a way in which a step can end.
type Outcome struct {
	Guard      // a NextIf's condition; of a Catch, only the name and position
	To    int  `json:"to"` // Stay, or a state
	Catch bool `json:"catch,omitzero"`

	// A Catch has either a test for errors, or the substring of a panic.
	Matches func(error) bool `json:"-"`
	Panic   *string          `json:"-"`
}

// Stay is the target of an outcome that does not change the state.
const Stay = -1

// A Frame lists the variables that a transition must leave unchanged.
type Frame struct {
	Pos   source.Pos
	Fixed []*Variable
}

// An Edge is a transition as it leaves one state.
type Edge struct {
	// SimpleAction is the transition's Do, if it needs nothing but that called.
	SimpleAction func(Subject, Handle)
	// Ordinary repeats Arrivals[0].
	Ordinary Arrival
	// Column is the edge's place in a row of pairs, and in its state's Edges.
	Column int
	ID     int
	// Bit stands for the transition in a mask of 64. Larger models share bits.
	Bit uint8

	Arrivals   []Arrival // by outcome
	Transition *Transition
	From       *State
	// GuardSlot counts how often the first guard was false; true follows, and
	// then the later guards.
	GuardSlot  int
	FailedSlot int // counts the steps that failed before they had an outcome
}

// A Check is a guard as a state evaluates it.
type Check struct {
	Holds func(Subject) bool
	// Later marks a guard that is evaluated only if the check before it held.
	Later bool
}

// An Arrival is one outcome of an edge.
type Arrival struct {
	To   *State
	Slot int
	// Row is where the pairs that begin with this arrival are counted, by the
	// Column of the next edge.
	Row int
}

// An Invariant is checked after Setup and after every step.
type Invariant struct {
	Name  string
	Pos   source.Pos
	Check func(Subject, Handle)
}

// A Variable is an abstraction function of a model.
type Variable struct {
	Name    string
	Pos     source.Pos
	Index   int // in Model.Variables
	Type    reflect.Type
	NewCell func() Cell
	// Read returns the value in a state, which may share memory with it.
	Read func(Subject) any
}

// A Cell holds one instance's snapshot of one variable.
type Cell interface {
	// Snapshot stores a deep copy of the variable's value in state s.
	Snapshot(s Subject)
	// Changed compares the value in state s with the snapshot. Diff shows how they
	// differ, with the snapshot as side B.
	Changed(s Subject) bool
	Diff(s Subject) value.Difference
	// Hash and Size summarise the snapshot, and String shows it.
	Hash() uint64
	Size() float64
	String() string
}

// An Acceptance silences the warnings that match its non-empty fields.
type Acceptance struct {
	Kind       string     `json:"kind"`
	Model      string     `json:"model,omitzero"`
	State      string     `json:"state,omitzero"`
	Transition string     `json:"transition,omitzero"`
	Guard      string     `json:"guard,omitzero"`
	Reason     string     `json:"reason,omitzero"`
	Pos        source.Pos `json:"pos,omitzero"`
}
