// Command shrinking measures how often a counterexample is shrunk to the known minimum, and prints
// a Markdown table. In the benchmarks module:
//
//	go run ./shrinking
//	go run ./shrinking -tools gombat,plain -v
//
// "plain" is Gombat without Slice and Draw: a length and then the elements, and plain recursion.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

// tests is the budget of each search.
const tests = 1000

func main() {
	// The flags are a set of their own, because rapid adds to the global one.
	flags := flag.NewFlagSet("shrinking", flag.ExitOnError)
	seeds := flags.Int("seeds", 20, "runs for each problem and tool, with the seeds 1 to `n`")
	names := flags.String("tools", "gombat,plain,rapid", "the tools to run, separated by commas")
	verbose := flags.Bool("v", false, "print each run that misses the minimum to standard error")
	_ = flags.Parse(os.Args[1:]) // exits on an error
	log := io.Discard
	if *verbose {
		log = os.Stderr
	}
	chosen := slices.DeleteFunc(slices.Clone(tools), func(t tool) bool { return !slices.Contains(strings.Split(*names, ","), t.name) })
	for _, set := range [][]problem{challenge, others} {
		if err := printTable(os.Stdout, log, set, chosen, *seeds); err != nil {
			fmt.Fprintln(os.Stderr, "shrinking:", err)
			os.Exit(1)
		}
	}
}

// A score sums up some runs.
type score struct {
	runs, found, minimal int
	// evaluations counts the calls of the property after its first failure.
	evaluations int
}

func (s *score) add(o score) {
	*s = score{s.runs + o.runs, s.found + o.found, s.minimal + o.minimal, s.evaluations + o.evaluations}
}

func (s score) String() string {
	cell := fmt.Sprintf("%d/%d, %d", s.minimal, s.runs, s.evaluations/max(s.found, 1))
	if s.found < s.runs {
		cell += fmt.Sprintf(" (%d found)", s.found)
	}
	return cell
}

func measure(log io.Writer, p problem, t tool, seeds int) (s score, err error) {
	for seed := 1; seed <= seeds && err == nil; seed++ {
		var last any
		err = t.run(uint64(seed), tests, func(src source) bool {
			if last != nil {
				s.evaluations++
			}
			input, holds := p.check(src)
			if !holds {
				last = input
			}
			return holds
		})
		s.runs++
		if last != nil {
			s.found++
		}
		if last != nil && p.minimal(last) {
			s.minimal++
		} else {
			fmt.Fprintf(log, "%s, %s, seed %d: %v\n", p.name, t.name, seed, last)
		}
	}
	return s, err
}

func printTable(out, log io.Writer, problems []problem, tools []tool, seeds int) error {
	row := func(first string, cell func(i int) string) {
		fmt.Fprint(out, "| ", first)
		for i := range tools {
			fmt.Fprint(out, " | ", cell(i))
		}
		fmt.Fprintln(out, " |")
	}
	row("problem", func(i int) string { return tools[i].name })
	row("---", func(int) string { return "--:" })
	totals, scores := make([]score, len(tools)), make([]score, len(tools))
	for _, p := range problems {
		for i, t := range tools {
			var err error
			scores[i], err = measure(log, p, t, seeds)
			if err != nil {
				return fmt.Errorf("%s under %s: %w", p.name, t.name, err)
			}
			totals[i].add(scores[i])
		}
		row(p.name, func(i int) string { return scores[i].String() })
	}
	row("all", func(i int) string { return totals[i].String() })
	fmt.Fprintln(out)
	return nil
}
