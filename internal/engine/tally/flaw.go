package tally

import (
	"cmp"
	"path"

	"github.com/gombat/gombat/internal/base/source"
)

// A Flaw is a mistake in a model that a test has shown directly, and that no count would reveal.
// Each becomes a warning.
type Flaw struct {
	Kind       FlawKind   `json:"kind"`
	Transition string     `json:"transition,omitzero"`
	Guard      string     `json:"guard,omitzero"` // or the name of a variable
	Pos        source.Pos `json:"pos"`
	Message    string     `json:"message"`
}

// A FlawKind has the same text as the coverage.Kind of its warning.
type FlawKind string

// The kinds of flaw.
const (
	SideEffect  FlawKind = "side-effect"
	LateFailure FlawKind = "late-failure"
)

// LateFlaw describes a failure that was reported after its test had ended.
func LateFlaw(pos source.Pos, headline string) Flaw {
	return Flaw{Kind: LateFailure, Pos: pos, Message: "a failure was reported after its test had ended, and so failed nothing: " + headline +
		"\nWait for the goroutine or the timer before the test ends, in a Cleanup at the latest."}
}

// compareFlaws orders flaws. It returns 0 for two reports of the same flaw.
func compareFlaws(a, b Flaw) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Transition, b.Transition), cmp.Compare(a.Guard, b.Guard),
		cmp.Compare(lineOf(a.Pos), lineOf(b.Pos)))
}

// lineOf drops the folder from a position, since shards may have been built in different ones.
func lineOf(pos source.Pos) string { return path.Base(string(pos)) }
