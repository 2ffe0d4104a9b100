package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/gombat/gombat/benchmarks/bugs/trial"
)

// rivals are the tools whose best result Gombat's is divided by.
var rivals = []string{"randomwalk", "rapid", "gopter"}

// A row is one bug's runs, by the name of the tool.
type row struct {
	bug  trial.Bug
	runs map[string]runs
}

// runs has an outcome for each seed.
type runs []trial.Outcome

func (rs runs) count(is func(trial.Outcome) bool) int {
	n := 0
	for _, o := range rs {
		if is(o) {
			n++
		}
	}
	return n
}

func found(o trial.Outcome) bool  { return o.Found }
func missed(o trial.Outcome) bool { return !o.Found }
func capped(o trial.Outcome) bool { return o.Capped }

// medianSteps counts a miss with all the steps that it took, since leaving it out would reward
// a tool for missing. atLeast says that a miss could have raised the median by going on.
func (rs runs) medianSteps() (steps float64, atLeast bool) {
	var taken, unbounded []float64
	for _, o := range rs {
		taken = append(taken, float64(o.Steps))
		if o.Found {
			unbounded = append(unbounded, float64(o.Steps))
		} else {
			unbounded = append(unbounded, math.Inf(1))
		}
	}
	steps = median(taken)
	return steps, median(unbounded) > steps
}

// median sorts values, which must not be empty.
func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

func formatSteps(steps float64, atLeast bool) string {
	if atLeast {
		return fmt.Sprintf("≥%.0f", steps)
	}
	return fmt.Sprintf("%.0f", steps)
}

func printHead(out io.Writer, first string, others ...string) {
	fmt.Fprintf(out, "\n| %s | %s |\n|---|%s\n", first, strings.Join(others, " | "), strings.Repeat("--:|", len(others)))
}

func printToolsHead(out io.Writer, tools []trial.Tool) {
	var names []string
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	printHead(out, "bug (shortest trace)", names...)
}

// printToolsRow leaves the cell empty of a tool that did not run.
func printToolsRow(out io.Writer, tools []trial.Tool, r row, cell func(runs) string) {
	fmt.Fprintf(out, "| %s (%d) |", r.bug.Name, r.bug.Shortest)
	for _, tool := range tools {
		if rs := r.runs[tool.Name]; len(rs) > 0 {
			fmt.Fprint(out, " ", cell(rs))
		}
		fmt.Fprint(out, " |")
	}
	fmt.Fprintln(out)
}

func printSearchHeader(out io.Writer, tools []trial.Tool, seeds int, budget trial.Budget) {
	fmt.Fprintf(out, "%d seeds. A run searches for at most %d tests of %d steps", seeds, budget.Tests, trial.TestSteps)
	if budget.Time > 0 {
		fmt.Fprintf(out, `, and in a real library or under the fuzzer for at most %v ("capped" counts the runs that this ended)`, budget.Time)
	}
	fmt.Fprintln(out, ".\nA cell has the runs that found the bug, and the median steps to the first failure.")
	fmt.Fprintln(out, "A run that missed counts with all the steps that it took; ≥ marks a median that is a lower bound for that reason.")
	printToolsHead(out, tools)
}

func printSearchRow(out io.Writer, tools []trial.Tool, r row) {
	printToolsRow(out, tools, r, func(rs runs) string {
		cell := fmt.Sprintf("%d/%d, %s", rs.count(found), len(rs), formatSteps(rs.medianSteps()))
		if n := rs.count(capped); n > 0 {
			cell += fmt.Sprintf(" (%d capped)", n)
		}
		return cell
	})
}

func printShrinking(out io.Writer, tools []trial.Tool, rows []row) {
	tools = slices.DeleteFunc(slices.Clone(tools), func(t trial.Tool) bool { return t.InChild })
	if len(tools) == 0 {
		return
	}
	fmt.Fprintln(out, "\nOf the runs that found the bug: how many shrank it to the shortest trace, in a median of how many replays.")
	fmt.Fprintln(out, "Each tool shrinks within its default limit, which for rapid is 30 seconds.")
	printToolsHead(out, tools)
	for _, r := range rows {
		printToolsRow(out, tools, r, func(rs runs) string {
			var replays []float64
			for _, o := range rs {
				if o.Found {
					replays = append(replays, float64(o.Replays))
				}
			}
			if len(replays) == 0 {
				return "not found"
			}
			shortest := rs.count(func(o trial.Outcome) bool { return o.Found && o.Length == r.bug.Shortest })
			return fmt.Sprintf("%d/%d in %.0f", shortest, len(replays), median(replays))
		})
	}
}

// printSummary takes the rows of the real bugs, which every tool runs.
func printSummary(out io.Writer, tools []trial.Tool, rows []row) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(out, "\nOver the %d real bugs, the geometric mean of the median steps to the first failure:\n", len(rows))
	printHead(out, "tool", "steps", "runs that missed, counted with all their steps")
	for _, tool := range tools {
		var logs float64
		var anyBound bool
		var misses, all int
		for _, r := range rows {
			rs := r.runs[tool.Name]
			steps, atLeast := rs.medianSteps()
			logs, anyBound = logs+math.Log(steps), anyBound || atLeast
			misses, all = misses+rs.count(missed), all+len(rs)
		}
		fmt.Fprintf(out, "| %s | %s | %d of %d |\n", tool.Name, formatSteps(math.Exp(logs/float64(len(rows))), anyBound), misses, all)
	}
	printRatios(out, rows)
}

// printRatios prints nothing unless Gombat and a rival ran.
func printRatios(out io.Writer, rows []row) {
	ran := slices.DeleteFunc(slices.Clone(rivals), func(name string) bool { return rows[0].runs[name] == nil })
	if rows[0].runs["gombat"] == nil || len(ran) == 0 {
		return
	}
	fmt.Fprintf(out, "\nGombat's median steps, divided by the least among %s:\n", strings.Join(ran, ", "))
	printHead(out, "bug", "gombat", "best other", "ratio")
	for _, r := range rows {
		steps := func(tool string) float64 {
			n, _ := r.runs[tool].medianSteps()
			return n
		}
		best := slices.MinFunc(ran, func(a, b string) int { return cmp.Compare(steps(a), steps(b)) })
		fmt.Fprintf(out, "| %s | %s | %s (%s) | %.2f |\n", r.bug.Name,
			formatSteps(r.runs["gombat"].medianSteps()), formatSteps(r.runs[best].medianSteps()), best, steps("gombat")/steps(best))
	}
}
