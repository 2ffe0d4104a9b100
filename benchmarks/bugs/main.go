// Command bugs compares how Gombat, rapid and gopter find and shrink the same bugs,
// and prints a Markdown table. In the benchmarks module:
//
//	go run ./bugs
//	go run ./bugs -seeds 5 -tools gombat,rapid -bugs 'ring|lock'
//
// The models of afero and bbolt make a directory for each test, so they run faster
// with TMPDIR on a file system in memory.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gombat/gombat/benchmarks/bugs/libraries"
	"github.com/gombat/gombat/benchmarks/bugs/planted"
	"github.com/gombat/gombat/benchmarks/bugs/trial"
)

func main() {
	// The flags are a set of their own, because rapid adds to the global one.
	flags := flag.NewFlagSet("bugs", flag.ExitOnError)
	c := comparison{log: io.Discard}
	flags.IntVar(&c.seeds, "seeds", 30, "runs for each bug and tool, with the seeds 1 to `n`")
	flags.IntVar(&c.budget.Tests, "tests", 10_000, "the budget of a run, in tests of 100 steps")
	flags.DurationVar(&c.budget.Time, "cap", 10*time.Second, "the longest that a run may search a real library; 0 means no limit")
	tools := flags.String("tools", "gombat,rapid,gopter", "the tools to run, separated by commas")
	filter := flags.String("bugs", "", "run only the bugs whose names match this `regexp`")
	verbose := flags.Bool("v", false, "print each run to standard error")
	_ = flags.Parse(os.Args[1:]) // exits on an error
	if *verbose {
		c.log = os.Stderr
	}
	if err := c.choose(*tools, *filter); err != nil {
		fmt.Fprintln(os.Stderr, "bugs:", err)
		os.Exit(2)
	}
	if err := c.run(os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "bugs:", err)
		os.Exit(1)
	}
}

// A comparison is every chosen bug under every chosen tool.
type comparison struct {
	planted, libraries []trial.Bug
	tools              []trial.Tool
	seeds              int
	budget             trial.Budget
	log                io.Writer
}

func (c *comparison) choose(tools, filter string) error {
	if c.seeds < 1 || c.budget.Tests < 1 || c.budget.Time < 0 {
		return fmt.Errorf("-seeds and -tests must be positive, and -cap not negative")
	}
	for name := range strings.SplitSeq(tools, ",") {
		i := slices.IndexFunc(trial.Tools, func(t trial.Tool) bool { return t.Name == name })
		if i < 0 {
			return fmt.Errorf("-tools: %q is not gombat, rapid or gopter", name)
		}
		c.tools = append(c.tools, trial.Tools[i])
	}
	pattern, err := regexp.Compile(filter)
	if err != nil {
		return fmt.Errorf("-bugs: %w", err)
	}
	unwanted := func(b trial.Bug) bool { return !pattern.MatchString(b.Name) }
	c.planted, c.libraries = slices.DeleteFunc(planted.Bugs(), unwanted), slices.DeleteFunc(libraries.Bugs(), unwanted)
	if len(c.planted)+len(c.libraries) == 0 {
		return fmt.Errorf("-bugs: no name matches %q", filter)
	}
	return nil
}

func (c *comparison) run(out io.Writer) error {
	printHeader(out, c.seeds, c.budget)
	if err := c.runBugs(out, c.planted, trial.Budget{Tests: c.budget.Tests}); err != nil {
		return err
	}
	return c.runBugs(out, c.libraries, c.budget)
}

// runBugs prints each row as soon as it is known.
func (c *comparison) runBugs(out io.Writer, bugs []trial.Bug, budget trial.Budget) error {
	for _, bug := range bugs {
		for _, tool := range c.tools {
			if !tool.Runs(bug) {
				continue
			}
			var outcomes []trial.Outcome
			for seed := 1; seed <= c.seeds; seed++ {
				runtime.GC() // no run pays for another's garbage
				outcome, err := tool.Run(bug, uint64(seed), budget)
				if err != nil {
					return fmt.Errorf("%s under %s, seed %d: %w", bug.Name, tool.Name, seed, err)
				}
				fmt.Fprintf(c.log, "%s %s seed %d: %+v\n", bug.Name, tool.Name, seed, outcome)
				outcomes = append(outcomes, outcome)
			}
			printRow(out, bug, tool.Name, outcomes)
		}
	}
	return nil
}
