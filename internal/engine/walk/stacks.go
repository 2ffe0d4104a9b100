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
	stacks := descendantStacks(all, stuck, "another goroutine")
	if i := slices.IndexFunc(all, func(g source.Goroutine) bool { return g.ID == stuck }); i >= 0 {
		g := all[i]
		stacks = slices.Insert(stacks, 0, stackOf(g, "the hung goroutine"))
		// An endless loop is interrupted at a different line each time, so it gets no position. A
		// blocked goroutine gets the user's line, which says more than a line in a library.
		f.Spinning = strings.HasPrefix(g.Status, "runn")
		if !f.Spinning {
			f.Pos = g.Stack.Caller()
		}
		if g.Bubble != 0 {
			f.Message += bubbleAdvice(all, g.Bubble)
		} else if g.Status == "sleep" {
			f.Message += "\nIf it is meant to sleep, give the run Synctest, which makes time fake, or a longer StepTimeout."
		}
	}
	f.Stack = strings.Join(stacks, "\n\n")
	return f
}

// bubbleAdvice explains why a bubble's clock stands still, if a goroutine in it waits for
// something that package synctest does not count as blocked.
func bubbleAdvice(all []source.Goroutine, bubble int) string {
	const stalled = "\nFake time cannot advance while a goroutine waits for %s, as the one at %s does: Synctest does not count that as blocked.\n%s"
	for _, g := range all {
		at := g.Stack.Innermost().Short()
		switch {
		case g.Bubble != bubble || at == "" || strings.HasSuffix(g.Status, "(durable)"):
		case strings.Contains(g.Status, "Mutex"):
			return fmt.Sprintf(stalled, "a mutex", at, "Unless this is a deadlock, do not hold the mutex while sleeping, use a channel as the lock, run without Synctest, or build with mbtrun instrument, whose scheduler handles mutexes.")
		case g.Status == "IO wait" || g.Status == "syscall":
			return fmt.Sprintf(stalled, "a socket or a file", at, "Use a connection in memory, such as net.Pipe, or run without Synctest.")
		case strings.HasPrefix(g.Status, "chan ") || g.Status == "select":
			return fmt.Sprintf(stalled, "a channel from outside the bubble", at, "Make the channel in Setup, or run without Synctest.")
		}
	}
	return ""
}

// descendantStacks returns the distinct stacks of the goroutines that ancestor started, directly or not.
func descendantStacks(all []source.Goroutine, ancestor int, label string) []string {
	related := map[int]bool{ancestor: true}
	return distinctStacks(all, label, func(g source.Goroutine) bool {
		related[g.ID] = related[g.ID] || related[g.Parent]
		return related[g.Parent]
	})
}

func stacksInBubble(all []source.Goroutine, bubble int, label string) []string {
	return distinctStacks(all, label, func(g source.Goroutine) bool { return g.Bubble == bubble })
}

// distinctStacks asks wanted of each goroutine in the order of their numbers.
func distinctStacks(all []source.Goroutine, label string, wanted func(source.Goroutine) bool) (stacks []string) {
	for _, g := range slices.SortedFunc(slices.Values(all), func(a, b source.Goroutine) int { return a.ID - b.ID }) {
		if wanted(g) && len(g.Stack) > 0 && !slices.Contains(stacks, stackOf(g, label)) {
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
