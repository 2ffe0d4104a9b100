package observe

import (
	"fmt"
	"slices"

	"github.com/gombat/gombat/internal/analysis/statekey"
	"github.com/gombat/gombat/internal/base/text"
)

// mostNamed is how many names a caveat lists.
const mostNamed = 8

// caveats are what makes the machines less than the whole truth.
type caveats struct {
	said    []string
	stopped string // why states are left unexplored
	aside   string // the first failure that belongs to no step
	// unsteady says that a replay reached another state than before; astray, that this showed
	// in a variable or a guard.
	unsteady, astray bool
}

func (c *caveats) caveat(format string, args ...any) {
	c.said = append(c.said, fmt.Sprintf(format, args...))
}

func (c *caveats) noteAside(run *Run) {
	if c.aside == "" {
		c.aside = run.Aside
	}
}

func appendNew[E comparable](list []E, e E) []E {
	if slices.Contains(list, e) {
		return list
	}
	return append(list, e)
}

// Caveats says, in sentences, what the limits have cut and what else to bear in mind. If there
// is nothing, every state that the arguments can reach has been explored.
func (x *Explorer) Caveats() []string {
	c := caveats{said: slices.Clone(x.said)}
	left, deep, cut := 0, 0, false
	for _, s := range x.states {
		if cut = cut || s.Cut; !s.explored && s.canMove() && s.depth() >= x.Steps {
			deep++
		} else if !s.explored && s.canMove() {
			left++
		}
	}
	if left > 0 {
		c.caveat("%s: %d of the %d concrete states found were not explored. If many differ only in what does not matter, use mbt.Distinguish.", x.stopped, left, len(x.states))
	}
	if deep > 0 {
		c.caveat("No test goes beyond %s (--steps), which left %s unexplored.", text.Count(x.Steps, "step"), text.Count(deep, "concrete state"))
	}
	var narrowed, unseen, never, abstained []string
	taken := map[action]bool{}
	for _, s := range x.steps {
		taken[actionOf(s.last())] = true
	}
	for _, m := range x.Models {
		var names []string
		for _, t := range m.Graph.Transitions {
			names = appendNew(names, t.Name)
		}
		for _, name := range names {
			a, quoted := action{m.Graph.Name, name}, fmt.Sprintf("%q", x.name(m.Graph.Name, name))
			switch args := x.arguments[a]; {
			case !taken[a] && x.offered(a):
				never = append(never, quoted)
			case !taken[a]:
			case args.cut:
				narrowed = append(narrowed, quoted)
			case len(args.seen) == 0:
				unseen = append(unseen, quoted)
			}
			if slices.Contains(x.abstained, a) {
				abstained = append(abstained, quoted)
			}
		}
	}
	c.name(narrowed, "Only %d lists of choices (--max-args) were tried in each state for %s.", x.Args)
	c.name(unseen, "The suite never takes %s, so any choices were the simplest values and the upper bounds; --suite N adds generated tests.")
	c.name(never, "No state that was explored allows %s.")
	c.name(abstained, "After tests had hung or ended their process, not all was tried of %s.")
	if cut {
		c.caveat("States were compared by their first %d values only; say which part counts with mbt.Distinguish.", statekey.MaxSize)
	}
	if x.astray {
		c.caveat("The same steps do not always give the same values and guards, so a witness may not show its edge every time.")
	} else if x.unsteady {
		c.caveat("The same steps do not always give the same concrete state, so equal states count as several; leave out what varies with mbt.Distinguish.")
	}
	if x.aside != "" {
		c.caveat("A test failed outside the step that it was to observe: %s", x.aside)
	}
	return c.said
}

// name adds a caveat about some names, if there are any. They are its last argument.
func (c *caveats) name(names []string, format string, args ...any) {
	if len(names) > 0 {
		c.caveat(format, append(args, text.List(names, mostNamed))...)
	}
}

// offered reports whether a transition leaves the state of an instance anywhere. One that is
// switched off, or a monitor's, does not.
func (x *Explorer) offered(a action) bool {
	return slices.ContainsFunc(x.states, func(s *state) bool {
		return slices.ContainsFunc(s.Instances, func(in Instance) bool {
			return in.Ref.Model == a.model && slices.ContainsFunc(in.Offers, func(o Offer) bool { return o.Transition == a.transition })
		})
	})
}
