package observe

import (
	"slices"

	"github.com/gombat/gombat/internal/engine/trace"
)

// MaxArgs bounds the lists of arguments that are remembered for one transition.
const MaxArgs = 1000

// arguments holds the argument lists that the suite gave one transition.
type arguments struct {
	seen      [][]trace.Choice
	seenKeys  map[string]bool
	uses      map[string]int // how often each single argument was seen
	chosen    [][]trace.Choice
	truncated bool // some were not tried
}

func (x *Explorer) argumentsOf(a transitionID) *arguments {
	if x.arguments[a] == nil {
		x.arguments[a] = &arguments{seenKeys: map[string]bool{}, uses: map[string]int{}}
	}
	return x.arguments[a]
}

func (a *arguments) add(choices []trace.Choice) {
	if key := argumentsKey(choices); !a.seenKeys[key] {
		if len(a.seen) == MaxArgs {
			a.truncated = true
			return
		}
		a.seenKeys[key], a.seen = true, append(a.seen, portable(choices))
	}
	for i := range choices {
		a.uses[argumentsKey(choices[i:i+1])]++
	}
}

// portable returns a copy of the choices that can be replayed after any test. A pool's element is
// identified by its position, in place of the step that added it.
func portable(choices []trace.Choice) []trace.Choice {
	choices = slices.Clone(choices)
	for i := range choices {
		choices[i].Element = nil
		choices[i].ByPosition()
	}
	return choices
}

// choose returns at most the given number of argument lists to try. It prefers common values: the
// search favours bounds, and those tend to be the keys that several transitions share. A value
// scores less each time it is chosen, so that every argument varies. If the suite gave no
// arguments, the result is one empty list, for which a replay uses the simplest values.
func (a *arguments) choose(most int) [][]trace.Choice {
	if a.chosen != nil {
		return a.chosen
	}
	a.chosen = a.seen
	if len(a.seen) == 0 {
		a.chosen = [][]trace.Choice{nil}
	} else if len(a.seen) > most {
		a.chosen, a.truncated = nil, true
		rest, taken := slices.Clone(a.seen), map[string]int{}
		for range most {
			best, highest := 0, -1.0
			for i, choices := range rest {
				score := 0.0
				for k := range choices {
					arg := argumentsKey(choices[k : k+1])
					score += float64(a.uses[arg]) / float64(int(1)<<min(2*taken[arg], 30)) / float64(len(choices))
				}
				if score > highest {
					best, highest = i, score
				}
			}
			for k := range rest[best] {
				taken[argumentsKey(rest[best][k:k+1])]++
			}
			a.chosen = append(a.chosen, rest[best])
			rest = slices.Delete(rest, best, best+1)
		}
	}
	return a.chosen
}

// variants returns further argument lists to try, after a step was requested with the choices asked
// and ran with the choices made. The elements of a pool, or of a slice whose length varies, depend
// on the state, so each is tried. Where the suite gave no value, the replay has used the simplest
// one, and the upper bound is tried next.
func variants(asked, made []trace.Choice, most int) (lists [][]trace.Choice) {
	vary := func(i int, n uint64) {
		list := portable(made)
		list[i].Num, lists = n, append(lists, list)
	}
	for i, c := range made {
		unseen := i >= len(asked)
		switch {
		case c.Kind == trace.Pooled, c.Kind == trace.Pick && (unseen || asked[i].Hi != c.Hi):
			for n := range min(c.Hi, uint64(most)) + 1 {
				vary(i, n)
			}
		case unseen && !c.InText() && !c.HasParts():
			vary(i, c.Hi)
		}
	}
	return lists
}
