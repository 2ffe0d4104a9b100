// Grouping measures whether a run that goes on after failures has one entry for each bug. Every
// subject has one check, which sees all its bugs, and is run with every set of one to four of them.
//
//	go run ./grouping
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/bits"

	"github.com/gombat/gombat/mbt"
)

func main() {
	tests := flag.Int("tests", 5000, "tests in each run")
	seeds := flag.Uint64("seeds", 2, "runs for each set of bugs")
	flag.Parse()
	fmt.Println("| subject | planted bugs | hidden | shown only as another bug's way | entries for each bug |\n|---|--:|--:|--:|--:|")
	var all score
	for _, s := range subjects {
		var sum score
		for set := bugSet(1); set < 1<<s.bugs; set++ {
			for seed := uint64(1); seed <= *seeds && bits.OnesCount(uint(set)) <= 4; seed++ {
				one, err := measure(s, set, mbt.Seed(seed), mbt.Tests(*tests))
				if err != nil {
					log.Fatal(err)
				}
				sum.add(one)
			}
		}
		sum.print(s.name)
		all.add(sum)
	}
	all.print("all")
}

// A bugSet has a bit for each bug that is planted.
type bugSet uint

func (s bugSet) has(bug int) bool { return s>>bug&1 != 0 }

type score struct{ planted, hidden, secondary, entries int }

func (s *score) add(o score) {
	*s = score{s.planted + o.planted, s.hidden + o.hidden, s.secondary + o.secondary, s.entries + o.entries}
}

func (s score) print(name string) {
	fmt.Printf("| %s | %d | %d | %d | %.2f |\n", name, s.planted, s.hidden, s.secondary, float64(s.entries)/float64(s.planted))
}

// measure makes one run. A trace shows a bug if it fails with that bug alone.
func measure(s subject, planted bugSet, opts ...mbt.Option) (score, error) {
	result, err := mbt.Explore(context.Background(), s.model(planted), append(opts, mbt.MaxFailures(100))...)
	if err != nil {
		return score{}, err
	}
	sum := score{entries: len(result.Failures)}
	for bug := range s.bugs {
		if !planted.has(bug) {
			continue
		}
		shows := func(t mbt.Trace) bool {
			replay, err := mbt.Explore(context.Background(), s.model(1<<bug), mbt.Replay(t))
			return err == nil && len(replay.Failures) > 0 && replay.Failures[0].Kind != "misfit"
		}
		asEntry, asWay := false, false
		for _, f := range result.Failures {
			asEntry = asEntry || shows(f.Trace)
			for _, other := range f.Others {
				asWay = asWay || shows(other)
			}
		}
		sum.planted++
		if !asEntry && asWay {
			sum.secondary++
		} else if !asEntry {
			sum.hidden++
		}
	}
	return sum, nil
}
