package observe

import (
	"fmt"
	"slices"

	"github.com/gombat/gombat/internal/analysis/statekey"
	"github.com/gombat/gombat/internal/base/text"
)

// maxNamesInCaveat is how many names a caveat lists.
const maxNamesInCaveat = 8

// caveats collects the reasons why the machines may be incomplete.
type caveats struct {
	sentences    []string
	stopReason   string // why states are left unexplored
	strayFailure string // the first failure that belongs to no step
	// keysVary says that replaying the same steps reached a different concrete state. snapshotsVary
	// says that the difference also showed in a variable or a guard.
	keysVary, snapshotsVary bool
}

func (c *caveats) addCaveat(format string, args ...any) {
	c.sentences = append(c.sentences, fmt.Sprintf(format, args...))
}

func (c *caveats) noteStrayFailure(run *Run) {
	if c.strayFailure == "" {
		c.strayFailure = run.StrayFailure
	}
}

func appendNew[E comparable](list []E, e E) []E {
	if slices.Contains(list, e) {
		return list
	}
	return append(list, e)
}

// Caveats returns a sentence for each way in which the machines may be incomplete. If there is
// none, every state that the arguments can reach has been explored.
func (x *Explorer) Caveats() []string {
	c := caveats{sentences: slices.Clone(x.sentences)}
	if len(x.Skips) > 0 {
		c.addCaveat("The suite is without %s that Setup skipped.", text.Count(len(x.Skips), "test"))
	}
	left, deep, cut := 0, 0, false
	for _, s := range x.states {
		cut = cut || s.Truncated
		if !s.explored && s.canMove() && s.depth() >= x.Steps {
			deep++
		} else if !s.explored && s.canMove() {
			left++
		}
	}
	if left > 0 {
		c.addCaveat("%s: %d of the %d concrete states found were not explored. If many differ only in what does not matter, use mbt.Distinguish.", x.stopReason, left, len(x.states))
	}
	if deep > 0 {
		c.addCaveat("No test goes beyond %s (--steps), which left %s unexplored.", text.Count(x.Steps, "step"), text.Count(deep, "concrete state"))
	}
	var narrowed, unseen, never, skipped []string
	taken := map[transitionID]bool{}
	for _, s := range x.steps {
		taken[transitionOf(s.last())] = true
	}
	for _, m := range x.Models {
		var names []string
		for _, t := range m.Graph.Transitions {
			names = appendNew(names, t.Name)
		}
		for _, name := range names {
			a, quoted := transitionID{m.Graph.Name, name}, fmt.Sprintf("%q", x.qualify(m.Graph.Name, name))
			switch args := x.arguments[a]; {
			case !taken[a] && x.leavesSomeState(a):
				never = append(never, quoted)
			case !taken[a]:
			case args.truncated:
				narrowed = append(narrowed, quoted)
			case len(args.seen) == 0:
				unseen = append(unseen, quoted)
			}
			if slices.Contains(x.skipped, a) {
				skipped = append(skipped, quoted)
			}
		}
	}
	c.addCaveatAbout(narrowed, "Only %d lists of choices (--max-args) were tried in each state for %s.", x.Args)
	c.addCaveatAbout(unseen, "The suite never takes %s, so any choices were the simplest values and the upper bounds; --suite N adds generated tests.")
	c.addCaveatAbout(never, "No state that was explored allows %s.")
	c.addCaveatAbout(skipped, "After tests had hung or ended their process, not all was tried of %s.")
	if cut {
		c.addCaveat("States were compared by their first %d values only; say which part counts with mbt.Distinguish.", statekey.MaxSize)
	}
	if x.snapshotsVary {
		c.addCaveat("The same steps do not always give the same values and guards, so a witness may not show its edge every time.")
	} else if x.keysVary {
		c.addCaveat("The same steps do not always give the same concrete state, so equal states count as several; leave out what varies with mbt.Distinguish.")
	}
	if x.strayFailure != "" {
		c.addCaveat("A test failed outside the step that it was to observe: %s", x.strayFailure)
	}
	return c.sentences
}

// addCaveatAbout adds a caveat unless names is empty. The names are the format's last argument.
func (c *caveats) addCaveatAbout(names []string, format string, args ...any) {
	if len(names) > 0 {
		c.addCaveat(format, append(args, text.List(names, maxNamesInCaveat))...)
	}
}

// leavesSomeState reports whether any concrete state has the transition among its outgoing ones.
// That is never so for a disabled transition, or for a monitor's.
func (x *Explorer) leavesSomeState(a transitionID) bool {
	return slices.ContainsFunc(x.states, func(s *state) bool {
		return slices.ContainsFunc(s.Instances, func(in Instance) bool {
			return in.Ref.Model == a.model && slices.ContainsFunc(in.Outgoing, func(o Outgoing) bool { return o.Transition == a.transition })
		})
	})
}
