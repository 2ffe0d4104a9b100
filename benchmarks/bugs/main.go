// Command bugs compares how Gombat, its plain random walk, rapid, gopter and Go's fuzzer
// find and shrink the same bugs, and prints Markdown tables. In the benchmarks module:
//
//	go run ./bugs
//	go run ./bugs -shrink=false
//	go run ./bugs -seeds 5 -tools gombat,fuzz -bugs 'ring|lock'
//
// The fuzzer runs only if -tools names it, since it needs a build of its own and two
// processes for each run. It takes no seed, so its runs are repetitions.
//
// The models of afero and bbolt make a directory for each test, so they run faster
// with TMPDIR on a file system in memory.
package main

import (
	"errors"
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
	flags.DurationVar(&c.budget.Time, "cap", 10*time.Second, "the longest that a run may search a real library, and the fuzzer any subject; 0 means no limit")
	tools := flags.String("tools", "gombat,randomwalk,rapid,gopter", "the tools to run, separated by commas; there is also fuzz")
	shrink := flags.Bool("shrink", true, "shrink each failure; if false, a run ends at its first")
	filter := flags.String("bugs", "", "run only the bugs whose names match this `regexp`")
	verbose := flags.Bool("v", false, "print each run to standard error")
	_ = flags.Parse(os.Args[1:]) // exits on an error
	c.budget.NoShrinking = !*shrink
	if *verbose {
		c.log = os.Stderr
	}
	if err := c.choose(*tools, *filter); err != nil {
		fmt.Fprintln(os.Stderr, "bugs:", err)
		os.Exit(2)
	}
	if err := errors.Join(c.run(os.Stdout), trial.CleanUp()); err != nil {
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
			return fmt.Errorf("-tools: %q is not gombat, randomwalk, rapid, gopter or fuzz", name)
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
	printSearchHeader(out, c.tools, c.seeds, c.budget)
	var rows []row
	for i, bug := range slices.Concat(c.planted, c.libraries) {
		r := row{bug: bug, runs: map[string]runs{}}
		for _, tool := range c.tools {
			budget := c.budget
			if i < len(c.planted) && !tool.InChild {
				budget.Time = 0 // these runs are short, and without a cap they repeat exactly
			}
			var err error
			if r.runs[tool.Name], err = c.runSeeds(bug, tool, budget); err != nil {
				return err
			}
		}
		// The whole takes long, so each row is printed as soon as it is known.
		printSearchRow(out, c.tools, r)
		rows = append(rows, r)
	}
	if !c.budget.NoShrinking {
		printShrinking(out, c.tools, rows)
	}
	printSummary(out, c.tools, rows[len(c.planted):])
	return nil
}

// runSeeds returns no runs if the bug has no form for the tool.
func (c *comparison) runSeeds(bug trial.Bug, tool trial.Tool, budget trial.Budget) (runs, error) {
	if !tool.Runs(bug) {
		return nil, nil
	}
	var outcomes runs
	for seed := 1; seed <= c.seeds; seed++ {
		runtime.GC() // no run pays for another's garbage
		outcome, err := tool.Run(bug, uint64(seed), budget)
		if err != nil {
			return nil, fmt.Errorf("%s under %s, seed %d: %w", bug.Name, tool.Name, seed, err)
		}
		fmt.Fprintf(c.log, "%s %s seed %d: %+v\n", bug.Name, tool.Name, seed, outcome)
		outcomes = append(outcomes, outcome)
	}
	return outcomes, nil
}
