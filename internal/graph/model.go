// Package graph turns a model's declarations into checked, frozen tables.
//
// The fields that describe a model survive JSON; Link rebuilds the derived ones.
// Callbacks take the instance's state and the test's handle as any, and are
// wrapped once, at declaration.
package graph

import (
	"time"

	"github.com/gombat/gombat/internal/source"
	"github.com/gombat/gombat/internal/value"
)

// A Model is a frozen model. It is never written to after Freeze.
type Model struct {
	Name        string
	Pos         source.Pos
	States      []*State // the first is the initial one
	Transitions []*Transition
	Accepted    []Acceptance
	ChildNames  []string

	Setup      func(t any) any `json:"-"`
	Invariants []Invariant     `json:"-"`
	Variables  []*Variable     `json:"-"`
	Children   []*Builder      `json:"-"`

	Edges []*Edge `json:"-"`
	// Slots is how many counters the model needs. States and edges hold offsets
	// into them.
	Slots int `json:"-"`
	// CountsPairs is false for a model with more than MaxPairs pairs.
	CountsPairs bool `json:"-"`
	// Signature is equal for models that differ only in callbacks and positions.
	Signature uint64 `json:"-"`
}

// A State is a node of the graph.
type State struct {
	Name      string
	Pos       source.Pos // its first mention
	Final     bool
	Exclusive bool

	ID int `json:"-"`
	// Edges leave the state, in order of declaration. Open are those of them
	// that are not switched off.
	Edges []*Edge `json:"-"`
	Open  []*Edge `json:"-"`
	// Settled marks a final state that only self-loops leave.
	Settled bool `json:"-"`
	// Weighed marks a state with a WeightFunc on one of its edges.
	Weighed bool `json:"-"`
	// OverlapSlot counts the evaluations that found at most one edge enabled, and
	// the slot after it those that found more.
	OverlapSlot int `json:"-"`
	// The slots from CoverSlot up to EndSlot count the guards' results and the
	// outcomes of the state's edges.
	CoverSlot, EndSlot int `json:"-"`
}

// A Transition is a declared transition.
type Transition struct {
	Name      string
	Pos       source.Pos
	From      []int
	Guards    []Guard
	Outcomes  []Outcome // the ordinary one, then NextIfs and Catches as declared
	Expects   string    // describes the expected error or panic
	Off       bool      // its weight is 0
	ActionPos source.Pos

	ID         int                  `json:"-"`
	Weight     float64              `json:"-"`
	WeightFunc func(s any) float64  `json:"-"`
	Action     func(s, t any) error `json:"-"`
	Expect     func(error) bool     `json:"-"`
	Panic      *string              `json:"-"` // the substring of an expected panic
	Stay       time.Duration        `json:"-"`
	Frame      *Frame               `json:"-"`
	// Plain marks a transition that needs nothing but its action called.
	Plain bool `json:"-"`
}

// A Guard is a named precondition.
type Guard struct {
	Name string
	Pos  source.Pos
	// Check numbers the model's conditions: equal for those with one name or one
	// function.
	Check int

	Holds func(s any) bool `json:"-"`
}

// An Outcome is a way in which a step can end.
type Outcome struct {
	Guard     // a NextIf's condition; of a Catch, only the name and position
	To    int // Stay, or a state
	Catch bool

	Matches func(error) bool `json:"-"`
}

// Stay is the target of an outcome that does not change the state.
const Stay = -1

// A Frame lists the variables that a transition must leave unchanged.
type Frame struct {
	Pos   source.Pos
	Fixed []*Variable
}

// An Edge is a transition as it leaves one state. It repeats what the walk's
// inner loop needs, to save it a pointer.
type Edge struct {
	Guards []func(s any) bool
	Weight float64
	// Bit stands for the transition in a mask of 64. Larger models share bits.
	Bit uint8
	// GuardSlot counts how often the first guard was false; true follows, and
	// then the later guards.
	GuardSlot int
	// Column is the edge's place in a row of pairs, and in its state's Edges.
	Column     int
	Arrivals   []Arrival // by outcome
	Transition *Transition
	From       *State
	FailedSlot int // counts the steps that failed before they had an outcome
	ID         int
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
	Check func(s, t any)
}

// A Variable is an abstraction function of a model.
type Variable struct {
	Name    string
	Pos     source.Pos
	Index   int // in Model.Variables
	NewCell func() Cell
}

// A Cell holds one instance's snapshot of one variable.
type Cell interface {
	// Snapshot stores a deep copy of the variable's value in state s.
	Snapshot(s any)
	// Changed compares the value in state s with the snapshot. Diff shows how they
	// differ, with the snapshot as side B.
	Changed(s any) bool
	Diff(s any) value.Difference
	// Hash and Size summarise the snapshot, and String shows it.
	Hash() uint64
	Size() float64
	String() string
}

// An Acceptance silences the warnings that match its non-empty fields.
type Acceptance struct {
	Kind, Model, State, Transition, Guard string
	Reason                                string
	Pos                                   source.Pos
}
