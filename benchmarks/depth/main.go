// Command depth shows how far the search gets into deep problems as its budget grows, and prints
// a Markdown table. In the benchmarks module:
//
//	go run ./depth
//	go run ./depth -seeds 5 -tests 25600 -problems maze
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"

	"github.com/gombat/gombat/mbt"
)

// A problem has a bug at the end of a long way.
type problem struct {
	name string
	// model returns a model that tells a gauge of each test, and of how far it has come.
	model func(*gauge) mbt.Runnable
}

var problems = []problem{
	{"lock of 90 digits", lock(resets, 90, 16)},
	{"maze", maze},
	{"B-tree, with a Target", btree(true)},
	{"B-tree, with a variable", btree(false)},
	{"lock that ignores a wrong digit", lock(stays, 90, 16)},
	{"lock of 12 digits from 200", lock(resets, 12, 200)},
	{"two locks", twoLocks},
	{"stages behind guards", guardedStages},
	{"weighted sum", weightedSum},
	{"sessions", sessions},
}

// A gauge records the greatest depth that a run has reached by each of some budgets.
type gauge struct {
	budgets []int
	depths  []int
	tests   int
	// foundAt is the number of the first test that failed, from 1. Shrinking comes after it, and does not count.
	foundAt int
}

func (g *gauge) beginTest(t *mbt.T) {
	g.tests++
	t.Cleanup(func() {
		if t.Failed() && g.foundAt == 0 {
			g.foundAt = g.tests
		}
	})
}

func (g *gauge) reach(depth int) {
	for i, budget := range g.budgets {
		if g.tests <= budget && g.foundAt == 0 {
			g.depths[i] = max(g.depths[i], depth)
		}
	}
}

func main() {
	seeds := flag.Int("seeds", 30, "runs of each problem, with the seeds 1 to `n`")
	tests := flag.Int("tests", 256_000, "the greatest budget")
	filter := flag.String("problems", "", "run only the problems whose names match this `regexp`")
	plain := flag.Bool("random-walk", false, "use the option RandomWalk")
	flag.Parse()
	wanted, err := regexp.Compile(*filter)
	if err == nil && (*seeds < 1 || *tests < 1) {
		err = fmt.Errorf("-seeds and -tests must be positive")
	}
	var opts []mbt.Option
	if *plain {
		opts = append(opts, mbt.RandomWalk())
	}
	budgets := append(slices.DeleteFunc([]int{256, 2560, 25_600, 50_000}, func(n int) bool { return n >= *tests }), *tests)
	if err == nil {
		err = printTable(wanted, budgets, *seeds, opts)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "depth:", err)
		os.Exit(1)
	}
}

// printTable has in each cell the median depth, and the number of runs that have found the bug.
func printTable(wanted *regexp.Regexp, budgets []int, seeds int, opts []mbt.Option) error {
	header, rule := "| problem |", "|---|--:|"
	for _, budget := range budgets {
		header, rule = fmt.Sprintf("%s %d tests |", header, budget), rule+"--:|"
	}
	fmt.Printf("%s median tests |\n%s\n", header, rule)
	for _, p := range problems {
		if !wanted.MatchString(p.name) {
			continue
		}
		var gauges []*gauge
		for seed := range uint64(seeds) {
			g, err := measure(p, seed+1, budgets, opts...)
			if err != nil {
				return err
			}
			gauges = append(gauges, g)
		}
		printRow(p.name, budgets, gauges)
	}
	return nil
}

// measure makes one run with the greatest budget. A shorter run would be a prefix of it.
func measure(p problem, seed uint64, budgets []int, opts ...mbt.Option) (*gauge, error) {
	g := &gauge{budgets: budgets, depths: make([]int, len(budgets))}
	opts = append(opts, mbt.Seed(seed), mbt.Tests(slices.Max(budgets)), mbt.ShrinkTime(1))
	result, err := mbt.Explore(context.Background(), p.model(g), opts...)
	if err == nil && (len(result.Failures) > 0) != (g.foundAt > 0) {
		err = fmt.Errorf("%s, seed %d: the run and its gauge disagree on the failures %v", p.name, seed, result.Failures)
	}
	return g, err
}

func printRow(name string, budgets []int, gauges []*gauge) {
	median := func(of func(*gauge) int) int {
		var all []int
		for _, g := range gauges {
			all = append(all, of(g))
		}
		slices.Sort(all)
		return all[len(all)/2]
	}
	fmt.Printf("| %s |", name)
	for i, budget := range budgets {
		missed := func(g *gauge) bool { return g.foundAt == 0 || g.foundAt > budget }
		found := len(slices.DeleteFunc(slices.Clone(gauges), missed))
		fmt.Printf(" %d, %d/%d |", median(func(g *gauge) int { return g.depths[i] }), found, len(gauges))
	}
	never := slices.Max(budgets) + 1
	tests := median(func(g *gauge) int { return (g.foundAt+never-1)%never + 1 })
	if tests == never {
		fmt.Printf(" ≥%d |\n", never-1)
	} else {
		fmt.Printf(" %d |\n", tests)
	}
}
