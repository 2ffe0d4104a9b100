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
	// Why says what stood in its way, in the concrete states that were seen.
	Why string
	// Dull says that the gap tells nothing of the SUT: the model's own graph has it, or a limit made it.
	Dull bool
}

const unexplored = "it was enabled only in concrete states that were not explored"

// falseRequire begins the reason of a transition that was tried, and abandoned.
const falseRequire = "Require "

// partlyExplored explains the absence of a transition that is enabled in unexplored states.
func partlyExplored(why []string) string {
	tried := slices.DeleteFunc(slices.Clone(why), func(reason string) bool { return !strings.HasPrefix(reason, falseRequire) })
	if len(tried) == 0 {
		return unexplored
	}
	return strings.Join(tried, ", or ") + " in every try; some concrete states were not explored"
}

// survey counts the concrete states behind each state, and finds the gaps.
func (m *Machine) survey(states map[place]*State) {
	if m.Variables == nil {
		return
	}
	a := m.abstraction
	explored := map[*State]bool{}
	obstacles := map[*State]map[string][]string{} // by transition
	for _, concrete := range a.states {
		var counted []*State
		for i := range concrete.Instances {
			s := states[a.place(concrete.Snapshot, i)]
			if s == nil || s.Kind != Ordinary {
				continue
			}
			if counted = appendNew(counted, s); obstacles[s] == nil {
				obstacles[s] = map[string][]string{}
			}
			moves := a.noteObstacles(concrete, i, obstacles[s])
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
	// Only the transitions of the objects themselves can be missed.
	alphabet := map[string]bool{}
	for s, byTransition := range obstacles {
		for name := range byTransition {
			if leaves[s][name] {
				alphabet[name] = true
			}
		}
	}
	names := slices.Sorted(maps.Keys(alphabet))
	for _, s := range m.States {
		if s.Unexplored = s.Unexplored && !explored[s]; s.Unexplored || s.Kind != Ordinary {
			continue
		}
		for _, name := range names {
			switch why := obstacles[s][name]; {
			case leaves[s][name]:
			case why == nil:
				m.Gaps = append(m.Gaps, Gap{s, name, "the model has none from the states that it was in", true})
			case slices.Contains(why, unexplored):
				m.Gaps = append(m.Gaps, Gap{s, name, partlyExplored(why), true})
			default:
				m.Gaps = append(m.Gaps, Gap{s, name, strings.Join(why, ", or "), false})
			}
		}
	}
}

// noteObstacles adds what would explain the absence of each transition that an instance or a
// descendant is offered. It reports whether any is enabled.
func (a *abstraction) noteObstacles(concrete *state, instance int, obstacles map[string][]string) (enabled bool) {
	for i, in := range concrete.Instances {
		if !concrete.descends(i, instance) {
			continue
		}
		for _, o := range in.Offers {
			name := a.name(in.Ref.Model, o.Transition)
			switch reasons := concrete.refused[action{in.Ref.Model, o.Transition}]; {
			case o.Obstacle != "":
				obstacles[name] = appendNew(obstacles[name], o.Obstacle)
			case reasons == nil:
				obstacles[name] = appendNew(obstacles[name], unexplored)
			default:
				for _, reason := range reasons {
					obstacles[name] = appendNew(obstacles[name], reason)
				}
			}
			enabled = enabled || o.Obstacle == ""
		}
	}
	return enabled
}
