package observe

import (
	"maps"
	"slices"
	"strings"
)

// A Gap is a transition that leaves some states of a machine, but not this one.
type Gap struct {
	State      *State
	Transition string
	// Why says what prevented the transition in the concrete states that were seen.
	Why string
	// Expected marks a gap that says nothing about the SUT, because the model's graph or a limit causes it.
	Expected bool
}

// A reason says why a transition has no step from a concrete state.
type reason struct {
	kind reasonKind
	text string
}

type reasonKind uint8

const (
	disabled       reasonKind = iota // a guard, or another rule of the engine, did not allow it
	requireFalse                     // it was tried, and a Require abandoned the step
	skippedAsFatal                   // it was not tried, since too many tests had hung or crashed
	notExplored                      // it was enabled, but the state was not explored
)

var unexplored = reason{notExplored, "it was enabled only in concrete states that were not explored"}

func joinReasons(reasons []reason) string {
	texts := make([]string, len(reasons))
	for i, r := range reasons {
		texts[i] = r.text
	}
	return strings.Join(texts, ", or ")
}

// partlyExplored explains the absence of a transition that is enabled in unexplored states.
func partlyExplored(why []reason) string {
	tried := slices.DeleteFunc(slices.Clone(why), func(r reason) bool { return r.kind != requireFalse })
	if len(tried) == 0 {
		return unexplored.text
	}
	return joinReasons(tried) + " in every try; some concrete states were not explored"
}

// findGaps counts the concrete states behind each state, and finds the gaps.
func (m *Machine) findGaps(states map[abstractState]*State) {
	if m.Variables == nil {
		return
	}
	a := m.abstraction
	explored := map[*State]bool{}
	reasons := map[*State]map[string][]reason{} // by transition
	for _, concrete := range a.states {
		var counted []*State
		for i := range concrete.Instances {
			s := states[a.stateOf(concrete.Snapshot, i)]
			if s == nil || s.Kind != Ordinary {
				continue
			}
			counted = appendNew(counted, s)
			if reasons[s] == nil {
				reasons[s] = map[string][]reason{}
			}
			moves := a.collectReasons(concrete, i, reasons[s])
			s.Unexplored, explored[s] = s.Unexplored || moves, explored[s] || concrete.explored && moves
		}
		for _, s := range counted {
			s.Concrete++
		}
	}
	leaves := map[*State]map[string]bool{}
	for _, e := range m.Edges {
		if leaves[e.From] == nil {
			leaves[e.From] = map[string]bool{}
		}
		leaves[e.From][e.Transition] = true
	}
	// A transition can be missing only if the instance or a descendant takes it in some other state.
	alphabet := map[string]bool{}
	for s, byTransition := range reasons {
		for name := range byTransition {
			if leaves[s][name] {
				alphabet[name] = true
			}
		}
	}
	names := slices.Sorted(maps.Keys(alphabet))
	for _, s := range m.States {
		s.Unexplored = s.Unexplored && !explored[s]
		if s.Unexplored || s.Kind != Ordinary {
			continue
		}
		for _, name := range names {
			switch why := reasons[s][name]; {
			case leaves[s][name]:
			case why == nil:
				m.Gaps = append(m.Gaps, Gap{s, name, "the model has none from the states that it was in", true})
			case slices.Contains(why, unexplored):
				m.Gaps = append(m.Gaps, Gap{s, name, partlyExplored(why), true})
			default:
				m.Gaps = append(m.Gaps, Gap{s, name, joinReasons(why), false})
			}
		}
	}
}

// collectReasons adds, for each outgoing transition of an instance and its descendants, the reasons
// why it may have no edge. It reports whether any of them is enabled.
func (a *abstraction) collectReasons(concrete *state, instance int, reasons map[string][]reason) (enabled bool) {
	for i, in := range concrete.Instances {
		if !concrete.descends(i, instance) {
			continue
		}
		for _, o := range in.Outgoing {
			name := a.qualify(in.Ref.Model, o.Transition)
			switch known := concrete.whyNoStep[transitionID{in.Ref.Model, o.Transition}]; {
			case o.WhyDisabled != "":
				reasons[name] = appendNew(reasons[name], reason{disabled, o.WhyDisabled})
			case known == nil:
				reasons[name] = appendNew(reasons[name], unexplored)
			default:
				for _, r := range known {
					reasons[name] = appendNew(reasons[name], r)
				}
			}
			enabled = enabled || o.WhyDisabled == ""
		}
	}
	return enabled
}
