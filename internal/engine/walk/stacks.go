package walk

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/engine/tb"
)

// maxOtherStacks is how many goroutines are shown beside a test's own.
const maxOtherStacks = 8

// hangFailure describes the stuck goroutine, and those that it started.
func hangFailure(why string, stuck int) *tb.Failure {
	f := &tb.Failure{Identity: tb.Identity{Kind: tb.Timeout}, Message: "hung: " + why}
	all := source.Goroutines()
	stacks := offspring(all, stuck, "another goroutine")
	if i := slices.IndexFunc(all, func(g source.Goroutine) bool { return g.ID == stuck }); i >= 0 {
		g := all[i]
		stacks = slices.Insert(stacks, 0, stackOf(g, "the hung goroutine"))
		// An endless loop is caught at a different line each time. The line that waits for a
		// library's lock says more than the lock's own.
		if f.Spinning = strings.HasPrefix(g.Status, "runn"); !f.Spinning {
			f.Pos = g.Stack.Blame(source.Frame.Imported)
		}
		if g.Status == "sleep" {
			f.Message += "\nIf it is meant to sleep, give the run Synctest, which makes time fake, or a longer StepTimeout."
		}
	}
	f.Stack = strings.Join(stacks, "\n\n")
	return f
}

// offspring returns the different stacks of the goroutines that descend from one.
func offspring(all []source.Goroutine, ancestor int, label string) (stacks []string) {
	related := map[int]bool{ancestor: true}
	for _, g := range slices.SortedFunc(slices.Values(all), func(a, b source.Goroutine) int { return a.ID - b.ID }) {
		if !related[g.Parent] {
			continue
		}
		if related[g.ID] = true; len(g.Stack) > 0 && !slices.Contains(stacks, stackOf(g, label)) {
			stacks = append(stacks, stackOf(g, label))
		}
	}
	if more := len(stacks) - maxOtherStacks; more > 0 {
		stacks = append(stacks[:maxOtherStacks], fmt.Sprintf("and %d more kinds of goroutine", more))
	}
	return stacks
}

func stackOf(g source.Goroutine, label string) string {
	return fmt.Sprintf("%s [%s]\n%v", label, g.Status, g.Stack)
}
