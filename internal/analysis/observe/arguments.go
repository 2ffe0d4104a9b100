package observe

import (
	"slices"

	"github.com/gombat/gombat/internal/engine/trace"
)

// MaxArgs bounds the lists of arguments that are remembered for one transition.
const MaxArgs = 1000

// arguments are the lists of arguments that the suite gave a transition.
type arguments struct {
	seen    [][]trace.Choice
	spelled map[string]bool
	uses    map[string]int // by single argument
	chosen  [][]trace.Choice
	cut     bool // some were not tried
}

func (x *Explorer) argumentsOf(a action) *arguments {
	if x.arguments[a] == nil {
		x.arguments[a] = &arguments{spelled: map[string]bool{}, uses: map[string]int{}}
	}
	return x.arguments[a]
}

func (a *arguments) add(choices []trace.Choice) {
	if key := spell(choices); !a.spelled[key] {
		if len(a.seen) == MaxArgs {
			a.cut = true
			return
		}
		a.spelled[key], a.seen = true, append(a.seen, portable(choices))
	}
	for i := range choices {
		a.uses[spell(choices[i:i+1])]++
	}
}

// portable returns choices that mean something after any test: a pool's element goes by its
// position.
func portable(choices []trace.Choice) []trace.Choice {
	choices = slices.Clone(choices)
	for i := range choices {
		if choices[i].Among = nil; choices[i].Kind == trace.Pooled {
			choices[i].Origin = trace.ByPosition
		}
	}
	return choices
}

// choose returns the lists to try. It prefers common values, since the search favours bounds
// and those are also the keys that several transitions share; but less with each use, so that
// every argument varies. With none seen, a replay takes the simplest values.
func (a *arguments) choose(most int) [][]trace.Choice {
	if a.chosen != nil {
		return a.chosen
	}
	if a.chosen = a.seen; len(a.seen) == 0 {
		a.chosen = [][]trace.Choice{nil}
	} else if len(a.seen) > most {
		a.chosen, a.cut = nil, true
		rest, taken := slices.Clone(a.seen), map[string]int{}
		for range most {
			best, highest := 0, -1.0
			for i, choices := range rest {
				score := 0.0
				for k := range choices {
					arg := spell(choices[k : k+1])
					score += float64(a.uses[arg]) / float64(int(1)<<min(2*taken[arg], 30)) / float64(len(choices))
				}
				if score > highest {
					best, highest = i, score
				}
			}
			for k := range rest[best] {
				taken[spell(rest[best][k:k+1])]++
			}
			a.chosen = append(a.chosen, rest[best])
			rest = slices.Delete(rest, best, best+1)
		}
	}
	return a.chosen
}

// variants returns the lists that a step suggests, which was asked for with others. What a
// pool holds, or a slice that grows, depends on the state, so each element gets its turn.
// Where the suite gave no value, the upper bound follows the simplest one.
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
		case unseen && !c.IsText():
			vary(i, c.Hi)
		}
	}
	return lists
}
