package coverage

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tally"
)

// warnings returns the warnings of a model that was launched.
//
// A state is "explained" if it was visited, or if an earlier warning accounts for its not being
// reached. Each check warns only of states that are not explained yet, and then marks the states
// that can be reached from them as explained. That way one cause gives only one warning.
func (s *survey) warnings() []Warning {
	explained := slices.Clone(s.Excluded)
	for id, n := range s.Visits {
		explained[id] = explained[id] || n > 0
	}
	warnings, blocked := s.guardWarnings(explained)
	warnings = append(s.spellingWarnings(), warnings...)
	for _, d := range s.DeadEnds {
		warnings = append(warnings, s.deadEnd(d))
	}
	for _, o := range s.Overlaps {
		warnings = append(warnings, s.overlap(o))
	}
	warnings = append(warnings, s.neverTakenWarnings(blocked, explained)...)

	// An unreached state explains the states that follow it, so the likeliest causes go first: states
	// that no edge enters, then those next to a visited state. Any that remain are in a disconnected cycle.
	for _, isCause := range []func(*graph.State) bool{
		func(state *graph.State) bool { return len(s.Entries[state.ID]) == 0 },
		func(state *graph.State) bool { return s.missedEntry(state) != nil },
		func(*graph.State) bool { return true },
	} {
		for _, state := range s.Graph.States {
			if !explained[state.ID] && isCause(state) {
				warnings = append(warnings, s.unreached(state, explained))
			}
		}
	}
	return warnings
}

// neverTaken reports whether a transition made no step.
func (s *survey) neverTaken(t *graph.Transition) bool {
	return !slices.ContainsFunc(s.Edges[s.First[t.ID].ID], func(e *graph.Edge) bool { return s.Taken(e) > 0 })
}

// neverTakenWarnings warns of transitions that made no step, although a test was in their
// state and none of their guards was always false.
func (s *survey) neverTakenWarnings(blocked map[*graph.Transition]bool, explained []bool) []Warning {
	var warnings []Warning
	warned := map[*graph.State]bool{}
	for _, t := range s.Graph.Transitions {
		if blocked[t] || !s.neverTaken(t) {
			continue
		}
		var at *graph.State
		tried := false
		for _, e := range s.Edges[t.ID] {
			if n, _ := s.Evaluations(e.From); n > 0 || at == nil && s.Visits[e.From.ID] > 0 {
				at, tried = e.From, tried || n > 0
			}
		}
		if at == nil {
			continue
		}
		w := Warning{Kind: NeverTaken, Model: s.Graph.Name, State: at.Name, Transition: t.Name, Pos: string(t.Pos)}
		behind := s.explainStatesAfter(t, explained)
		if tried {
			w.Message = fmt.Sprintf("transition %q was never taken, although it was enabled %s%s\nRun more tests, or raise its weight; in a monitor, declare it before the transition that wins.",
				t.Name, text.Count(s.timesEnabled(t), "time"), behind)
		} else if !warned[at] {
			warned[at] = true
			w.Message = fmt.Sprintf("transition %q was never taken", t.Name)
			s.blameGuard(&w, at)
			w.Message += fmt.Sprintf(": state %q was reached %s, always as the test ended%s\nRaise Steps, or run more tests.", at.Name, text.Count(s.Visits[at.ID], "time"), behind)
		} else {
			continue
		}
		warnings = append(warnings, w)
	}
	return warnings
}

// timesEnabled returns how often all guards of a transition held.
func (s *survey) timesEnabled(t *graph.Transition) (times int64) {
	for _, e := range s.Edges[t.ID] {
		n, _ := s.Evaluations(e.From)
		if len(t.Guards) > 0 {
			n, _ = s.Guard(e, len(t.Guards)-1)
		}
		times += n
	}
	return times
}

// blameGuard looks for a guard of the state that was never evaluated, in any state. If there is one,
// it turns w into a warning about that guard, and returns true.
func (s *survey) blameGuard(w *Warning, state *graph.State) bool {
	for _, e := range state.Edges {
		t := s.First[e.Transition.ID]
		evaluated := func(e *graph.Edge) bool { n, _ := s.Evaluations(e.From); return n > 0 }
		if len(t.Guards) > 0 && s.Includes(e) && !slices.ContainsFunc(s.Edges[t.ID], evaluated) {
			w.Kind, w.Transition, w.Guard, w.Pos = NeverEvaluated, t.Name, t.Guards[0].Name, string(t.Guards[0].Pos)
			w.Message = fmt.Sprintf("guard %q of %q was never evaluated", w.Guard, w.Transition)
			return true
		}
	}
	return false
}

// explainStatesAfter marks as explained the unreached states that follow a transition which was
// never taken. It returns a clause that names them, or "".
func (s *survey) explainStatesAfter(t *graph.Transition, explained []bool) string {
	var states []*graph.State
	for _, e := range s.Edges[t.ID] {
		for _, a := range e.Arrivals {
			if !explained[a.To.ID] && s.Visits[e.From.ID] > 0 {
				states = append(states, tally.MarkReachable(a.To, explained, s.Includes)...)
			}
		}
	}
	return neverReached(states)
}

func neverReached(states []*graph.State) string {
	if len(states) == 0 {
		return ""
	}
	names := make([]string, len(states))
	for i, state := range states {
		names[i] = state.Name
	}
	return "; never reached, behind it: " + quoted(names)
}

// missedEntry returns an outcome that leads from a visited state to the given one, or nil.
func (s *survey) missedEntry(state *graph.State) *tally.Entry {
	for i, in := range s.Entries[state.ID] {
		if s.Visits[in.Edge.From.ID] > 0 {
			return &s.Entries[state.ID][i]
		}
	}
	return nil
}

func (s *survey) unreached(state *graph.State, explained []bool) Warning {
	w := Warning{Kind: Unreachable, Model: s.Graph.Name, State: state.Name, Pos: string(state.Pos), structural: !s.Connected[state.ID]}
	if s.blameGuard(&w, state) {
		w.Message += ", because "
	}
	behind := neverReached(tally.MarkReachable(state, explained, s.Includes)[1:])
	if in := s.missedEntry(state); in != nil {
		t := in.Edge.Transition
		way := strconv.Quote(t.Name)
		if len(t.Outcomes) > 1 {
			way += " (" + outcomeName(t, in.Outcome) + ")"
		}
		w.Message += fmt.Sprintf("state %q was never reached%s\nThe way in is %s from state %q, ", state.Name, behind, way, in.Edge.From.Name)
		if steps, failed := s.Taken(in.Edge), s.Slots[in.Edge.FailedSlot]; failed > 0 {
			w.Message += fmt.Sprintf("but in %s the transition never had that outcome.\n%d of them failed. Fix that first.", text.Count(steps, "step"), failed)
		} else if steps > 0 {
			w.Message += fmt.Sprintf("but in %s the transition never had that outcome.\nRun more tests, or check the condition that leads there.", text.Count(steps, "step"))
		} else {
			w.Message += "which was never taken there.\nRun more tests or raise Steps, or check its guards in that state."
		}
	} else {
		w.Message += fmt.Sprintf("state %q is unreachable: no path leads to it from %q%s\nCheck the spelling of its name, or add a transition into it.", state.Name, s.Graph.States[0].Name, behind)
		w.Message += s.spellingHint(state)
	}
	return w
}

func (s *survey) deadEnd(d tally.DeadEnd) Warning {
	state := s.Graph.States[d.State]
	w := Warning{Kind: DeadEnd, Model: s.Graph.Name, State: state.Name, Pos: string(state.Pos), structural: len(state.Edges) == 0}
	lines := []string{fmt.Sprintf("state %q was a dead end %s", state.Name, text.Count(d.Count, "time"))}
	if len(state.Edges) == 0 {
		lines = append(lines, "No transition leaves it.")
	}
	for i, reason := range d.Reasons {
		lines = append(lines, fmt.Sprintf("%q: %s", state.Edges[i].Transition.Name, reason))
	}
	way := strings.Join(d.Path, ", ")
	if d.Length == 0 {
		way = strings.TrimSpace(way + " (stuck before the first step)")
	}
	w.Message = strings.Join(append(lines, "The shortest way there: "+way, "Add a way out, or declare the state Final if stopping there is intended."), "\n") + s.spellingHint(state)
	return w
}

func (s *survey) overlap(o tally.Overlap) Warning {
	state := s.Graph.States[o.State]
	first, second := state.Edges[o.First].Transition, state.Edges[o.Second].Transition
	all, overlapping := s.Evaluations(state)
	return Warning{
		Kind: Overlap, Model: s.Graph.Name, State: state.Name, Transition: second.Name, Pos: string(second.Pos), structural: true,
		Message: fmt.Sprintf("state %q is declared exclusive, but several transitions were enabled in %d of %d evaluations\nFor one, %q and %q were. Strengthen a guard, or remove the state from Exclusive.",
			state.Name, overlapping, all, first.Name, second.Name),
	}
}

func (s *survey) neverLaunched() Warning {
	return Warning{
		Kind: NeverLaunched, Model: s.Graph.Name, Pos: string(s.Graph.Pos),
		Message: fmt.Sprintf("child %q was never launched, although every transition was taken\nCall its Launch or Monitor in Setup or an action, or remove it from Children.", s.Graph.Name),
	}
}

// explainsUnlaunched reports whether child was never launched because its parent s never was.
func (s *survey) explainsUnlaunched(child *survey) bool {
	return slices.Contains(s.Graph.ChildNames, child.Graph.Name) && !slices.Contains(child.Graph.ChildNames, s.Graph.Name)
}

func (s *survey) notes() []string {
	var exclusive, notes []string
	for _, state := range s.Graph.States {
		taken := 0 // a transition that was never enabled excludes no other
		for _, e := range state.Edges {
			if s.Taken(e) > 0 {
				taken++
			}
		}
		if _, overlapping := s.Evaluations(state); taken > 1 && overlapping == 0 {
			exclusive = append(exclusive, state.Name)
		}
	}
	if exclusive != nil {
		notes = append(notes, fmt.Sprintf("model %q: the guards were mutually exclusive in: %s", s.Graph.Name, quoted(exclusive)))
	}
	if !s.Graph.CountsPairs {
		notes = append(notes, fmt.Sprintf("model %q has more than %d pairs, so they are not counted", s.Graph.Name, graph.MaxPairs))
	}
	return notes
}
