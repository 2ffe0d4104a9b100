package main

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/gombat/gombat/benchmarks/bugs/trial"
)

func printHeader(out io.Writer, seeds int, budget trial.Budget) {
	fmt.Fprintf(out, "%d seeds. A run searches for at most %d tests of %d steps", seeds, budget.Tests, trial.TestSteps)
	if budget.Time > 0 {
		fmt.Fprintf(out, `, and in a real library for at most %v ("capped" counts the runs that this ended)`, budget.Time)
	}
	fmt.Fprint(out, ".\nSteps and time run to the first failure. They and the replays are medians over the runs that found the bug.\n")
	fmt.Fprint(out, "Each tool shrinks within its default limit, which for rapid is 30 seconds.\n\n")
	fmt.Fprintln(out, "| bug (shortest trace) | tool | found | steps | time | shrunk to the shortest | replays |")
	fmt.Fprintln(out, "|---|---|--:|--:|--:|--:|--:|")
}

func printRow(out io.Writer, bug trial.Bug, tool string, outcomes []trial.Outcome) {
	var steps, replays []int
	var times []time.Duration
	var shortest, capped int
	for _, o := range outcomes {
		if o.Capped {
			capped++
		}
		if o.Found {
			steps, times, replays = append(steps, o.Steps), append(times, o.Time), append(replays, o.Replays)
			if o.Length == bug.Shortest {
				shortest++
			}
		}
	}
	found := len(steps)
	fmt.Fprintf(out, "| %s (%d) | %s | %d/%d", bug.Name, bug.Shortest, tool, found, len(outcomes))
	if capped > 0 {
		fmt.Fprintf(out, ", %d capped", capped)
	}
	if found == 0 {
		fmt.Fprintln(out, " | | | | |")
		return
	}
	milliseconds := median(times).Seconds() * 1000
	fmt.Fprintf(out, " | %d | %.2f ms | %d/%d | %d |\n", median(steps), milliseconds, shortest, found, median(replays))
}

// median sorts values, which must not be empty.
func median[N ~int | ~int64](values []N) N {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
