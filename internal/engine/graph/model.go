// Package graph turns a model's declarations into checked, frozen tables.
//
// Only the fields that describe a model are stored as JSON. Restore rebuilds those derived from them.
package graph

import (
	"reflect"
	"time"
	"unsafe"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/base/value"
)

// Callbacks take the user's state and the test's *mbt.T as unsafe pointers, whose real types
// only package mbt knows. So mbt can pass most user functions to the engine without a wrapper,
// whose type assertion would cost more than a typical guard does.
type (
	// A Subject is the user's state of one instance. If that state is not a pointer, the
	// Subject points to it.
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
	// Clients is how many instances share the state that Setup returns. 0 stands for one.
	Clients int `json:"clients,omitzero"`

	Setup      func(Handle) Subject `json:"-"`
	Invariants []Invariant          `json:"-"`
	AtEnd      []Invariant          `json:"-"`
	Variables  []*Variable          `json:"-"`
	Children   []*Builder           `json:"-"`
	// Type is the type of the user's state. Part is the function given to Distinguish, or nil.
	Type reflect.Type      `json:"-"`
	Part func(Subject) any `json:"-"`

	Edges []*Edge `json:"-"`
	// Slots is how many coverage counters the model needs. The counters are one slice, and
	// a slot is an index into it.
	Slots int `json:"-"`
	// EnabledSets is the length of the walker's cache of enabled sets; see State.FirstSet.
	EnabledSets int `json:"-"`
	// CountsPairs is false for a model with more than MaxPairs pairs of consecutive steps.
	CountsPairs bool `json:"-"`
	// Signature is equal for models that differ only in callbacks and positions.
	Signature uint64 `json:"-"`
}

// A State is a node of the graph. Here and in Edge, the fields that every step reads come
// first, so that they share one cache line.
type State struct {
	// InlineChecks repeats the functions of Checks, padded with nil, unless UseChecks is set.
	InlineChecks [4]func(Subject) bool `json:"-"`
	// FirstSet is the index of the state's first entry in the walker's cache of enabled sets,
	// which has one entry for each combination of guard results. It is -1 if the state's sets are
	// not cached: it has too many guards, is Exclusive, or has an edge with a WeightFunc.
	FirstSet int `json:"-"`
	ID       int `json:"-"`
	// Terminal marks a final state whose edges, if any, are all self-loops. HasExit marks a
	// state that has at least one edge.
	Terminal, HasExit bool `json:"-"`
	// UseChecks says that Checks must be used in place of InlineChecks, because there are too
	// many guards or one of them is Later.
	UseChecks bool `json:"-"`

	Final     bool       `json:"final,omitzero"`
	Exclusive bool       `json:"exclusive,omitzero"`
	Name      string     `json:"name"`
	Pos       source.Pos `json:"pos,omitzero"` // where it is first named
	// Declared is the name as the user gave it, which unlike Name need not be UTF-8.
	Declared string `json:"-"`

	// Checks are the guards of the edges in Open, in order.
	Checks []Check `json:"-"`
	// Edges lists the edges that leave the state, in order of declaration. Open omits those
	// that are disabled or have a weight of 0.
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
	ExpectName string                      `json:"-"` // if Expect is set: the expected error's text, or the name given to ExpectFunc
	Panic      *string                     `json:"-"` // the substring of an expected panic
	Recovers   bool                        `json:"-"` // a panic is expected, or may be caught
	Stay       time.Duration               `json:"-"`
	Frame      *Frame                      `json:"-"`
}

// A Guard is a named precondition.
type Guard struct {
	Name string     `json:"name,omitzero"`
	Pos  source.Pos `json:"pos,omitzero"`
	// Check identifies the condition within the model. Guards that have the same name or the
	// same function have the same number.
	Check int `json:"check,omitzero"`

	Holds func(Subject) bool `json:"-"`
}

// An Outcome is a way in which a step can end.
type Outcome struct {
	Guard      // a NextIf's condition; of a Catch, only the name and position
	To    int  `json:"to"` // Stay, or a state
	Catch bool `json:"catch,omitzero"`

	// For a Catch, either Matches tests the error, or Panic holds a substring of the panic.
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
	// SimpleAction is the transition's Do if a step has only to call it: the transition has one
	// outcome and no expectation, frame or Stay. Otherwise it is nil.
	SimpleAction func(Subject, Handle)
	// Ordinary is a copy of Arrivals[0], which saves a step one indirection.
	Ordinary Arrival
	// Column is the edge's index in its state's Edges, and so in a row of pair counters; see
	// Arrival.Row.
	Column int
	ID     int
	// Bit is the transition's position in a 64-bit mask. In larger models, transitions share bits.
	Bit uint8

	Arrivals   []Arrival // by outcome
	Transition *Transition
	From       *State
	// GuardSlot is the first of the edge's guard counters. Each guard has two in a row, for
	// its false and its true results.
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
	Slot int // counts the steps that had this outcome
	// Row is the first counter of the pairs of steps that begin with this arrival. The pair
	// that ends with edge e is counted in slot Row + e.Column.
	Row int
}

// An Invariant is checked after Setup and after every step.
// An AtEnd check has the same form.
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
	// Summary stands for the snapshot in the guided search. Read is Snapshot and then Summary, in one call.
	Summary() (hash uint64, size float64)
	Read(s Subject) (hash uint64, size float64)
	// String renders the snapshot.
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
