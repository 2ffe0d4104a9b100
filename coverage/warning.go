package coverage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tally"
)

// A Kind classifies warnings.
type Kind string

// The kinds of warning.
const (
	// AlwaysTrue is a guard or Require that was never false. The warning says so if an earlier guard,
	// or every transition into the state, makes the same check: one with the same name or function.
	AlwaysTrue Kind = "always-true"
	// AlwaysFalse is a guard or Require that was never true.
	AlwaysFalse Kind = "always-false"
	// NeverEvaluated is a guard in a state from which no test tried to move.
	NeverEvaluated Kind = "never-evaluated"
	// DeadEnd is a state, not declared final, in which a test got stuck.
	DeadEnd Kind = "dead-end"
	// Unreachable is a state that no test reached, and that has no guard to warn of.
	Unreachable Kind = "unreachable"
	// NeverTaken is a transition that made no step, although no guard prevented it.
	NeverTaken Kind = "never-taken"
	// NeverLaunched is a declared child of which there was no instance.
	NeverLaunched Kind = "never-launched"
	// Overlap is an exclusive state in which several transitions were enabled.
	Overlap Kind = "overlap"
	// MisspelledState is a state that one transition leads to and nothing else mentions, and
	// whose name is nearly that of another.
	MisspelledState Kind = "misspelled-state"
	// CopiedState is an action that changes its own copy of a state which is no pointer: by an
	// assignment, or by a method with a pointer receiver. Finding it needs the action's source, and follows
	// only the methods of the action's package and of the standard library.
	CopiedState Kind = "copied-state"
	// SideEffect is a guard or a variable that changes the state. Guard has the name of either.
	// Only the first 8 tests are watched, and none that has goroutines of its own. Of a map, only the
	// length is seen. A type with exported methods or a lock may keep caches and statistics, so a change
	// inside one counts only if the next call then gives another result.
	SideEffect Kind = "side-effect"
	// LateFailure is a failure that a goroutine reported after its test had ended. One that
	// would come after the end of the process is not seen.
	LateFailure Kind = "late-failure"
	// NeverFired is a name for which Fault never returned true. Guard has the name.
	NeverFired Kind = "never-fired"
	// NeverOverlapped is a model with several clients in which no two steps ever overlapped.
	NeverOverlapped Kind = "never-overlapped"
	// Unchecked is a check that could not be made: that of a reference, whose name is in Guard, for too
	// many orders; or that of a Transition or of AtEnd, for calls that were always still blocked.
	Unchecked Kind = "unchecked"
)

// A Warning is a likely flaw in a model. The names that do not apply are empty.
type Warning struct {
	Kind                            Kind
	Model, State, Transition, Guard string
	Pos                             string // file:line
	// Message gives the finding and its counts on the first line, and then the
	// cause and what to do.
	Message string

	// structural marks a warning that holds whichever steps were made, so that the Disable
	// option cannot have caused it.
	structural bool
}

// String returns the position, the kind and the message.
func (w Warning) String() string {
	return fmt.Sprintf("%s: %s: %s", source.Pos(w.Pos).Short(), w.Kind, w.Message)
}

// Warnings returns the likely flaws of the models, without those that a model
// accepts. One cause gives one warning: the states that a guard cuts off by being
// always false are named in its warning, and get none of their own.
//
// While the Disable option is in force, a finding that it may have caused is a
// note instead.
func (r *Report) Warnings() []Warning {
	warnings, _ := r.diagnose()
	return warnings
}

// Notes returns findings that are not flaws: states whose guards were mutually
// exclusive, accepted warnings, and calls of Accept that matched no warning.
func (r *Report) Notes() []string {
	_, notes := r.diagnose()
	return notes
}

func (r *Report) diagnose() (warnings []Warning, notes []string) {
	models := r.models()
	var found []Warning
	var unlaunched []*survey
	// A transition that made no step may be the one that launches a missing child.
	allTaken := r.hasTests()
	for _, m := range models {
		s := newSurvey(m)
		found, notes = slices.Concat(found, s.flawWarnings(), s.callWarnings()), append(notes, s.callNotes()...)
		if m.Graph.Property {
			continue // a Require that is never false is no flaw there, and a gate deals with the opposite
		}
		if s.Launched() {
			found, notes = append(found, s.warnings()...), append(notes, s.notes()...)
			allTaken = allTaken && !slices.ContainsFunc(m.Graph.Transitions, s.neverTaken)
		} else if !m.Root {
			unlaunched = append(unlaunched, s)
		}
	}
	for _, s := range unlaunched {
		if allTaken && !slices.ContainsFunc(unlaunched, func(parent *survey) bool { return parent.explainsUnlaunched(s) }) {
			found = append(found, s.neverLaunched())
		}
	}

	disabling := slices.ContainsFunc(models, func(m *tally.Model) bool { return slices.Contains(m.Disabled, true) })
	used := map[*graph.Acceptance]bool{}
	for _, w := range found {
		if a := acceptanceOf(w, models); a != nil {
			used[a] = true
			notes = append(notes, fmt.Sprintf("accepted, because %s: %s", a.Reason, w.headline()))
		} else if disabling && !w.structural {
			notes = append(notes, "perhaps because of Disable: "+w.headline())
		} else {
			warnings = append(warnings, w)
		}
	}
	for _, m := range models {
		for i := range m.Graph.Accepted {
			if a := &m.Graph.Accepted[i]; !used[a] {
				notes = append(notes, fmt.Sprintf("%s: Accept matches no warning of this run", a.Pos.Short()))
			}
		}
	}
	return warnings, notes
}

// hasTests reports whether any test has left counts. One that crashes its process leaves none.
func (r *Report) hasTests() bool {
	return slices.ContainsFunc(r.models(), func(m *tally.Model) bool { return m.Slots[graph.LaunchSlot] > 0 })
}

func (w Warning) headline() string {
	line, _, _ := strings.Cut(w.Message, "\n")
	return line
}

func acceptanceOf(w Warning, models []*tally.Model) *graph.Acceptance {
	allows := func(pattern, name string) bool { return pattern == "" || pattern == name }
	for _, m := range models {
		for i := range m.Graph.Accepted {
			a := &m.Graph.Accepted[i]
			if Kind(a.Kind) == w.Kind && cmp.Or(a.Model, m.Graph.Name) == w.Model &&
				allows(a.State, w.State) && allows(a.Transition, w.Transition) && allows(a.Guard, w.Guard) {
				return a
			}
		}
	}
	return nil
}
