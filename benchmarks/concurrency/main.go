// Concurrency measures how Gombat finds and shrinks concurrency bugs, and whether it raises false alarms.
//
//	go run . bugs [flags] [pattern]    # planted and real bugs whose names match
//	go run . clean [flags] [pattern]   # the correct systems in ./clean, and the versions without the real bugs
//	go run . own [pattern]             # the tests of public libraries, once those are rewritten
//	go run . cost                      # the scheduler's speed, and the time to build for it
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/gombat/gombat/benchmarks/concurrency/trial"
)

type options struct {
	seeds, tests, parallel, replays                     int
	race, fakeTime, instrument, shrink, newest, verbose bool
	duration                                            time.Duration
	pattern                                             *regexp.Regexp
	work                                                string // a temporary folder
}

var commands = map[string]func(options) error{"bugs": measureBugs, "clean": measureClean, "own": measureOwnTests, "cost": measureCost}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() (err error) {
	if len(os.Args) < 2 || commands[os.Args[1]] == nil {
		return errors.New("see the package's documentation for the commands")
	}
	var o options
	flags := flag.NewFlagSet(os.Args[1], flag.ExitOnError)
	flags.IntVar(&o.seeds, "seeds", 30, "runs of each bug")
	flags.IntVar(&o.tests, "tests", 0, "tests in each run (default: Gombat's budget)")
	flags.IntVar(&o.parallel, "parallel", 1, "runs at once, for subjects that mostly wait")
	flags.BoolVar(&o.race, "race", false, "build with the race detector")
	flags.BoolVar(&o.fakeTime, "synctest", false, "give every run mbt.Synctest")
	flags.BoolVar(&o.instrument, "instrument", false, "rewrite each subject and its library for the scheduler; implies -synctest")
	flags.BoolVar(&o.shrink, "shrink", true, "shrink failures; without that, the time is that to the first failure")
	flags.BoolVar(&o.newest, "newest", false, "take each library at the version in go.mod")
	flags.IntVar(&o.replays, "replays", 0, "replay one saved failure of each bug in so many new processes")
	flags.DurationVar(&o.duration, "duration", time.Hour, "the most time for a run that has -tests")
	flags.BoolVar(&o.verbose, "v", false, "print the failures")
	_ = flags.Parse(os.Args[2:]) // it exits on an error
	o.pattern, err = regexp.Compile(flags.Arg(0))
	if err != nil {
		return err
	}
	o.work, err = os.MkdirTemp("", "concurrency")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(o.work)) }()
	return commands[os.Args[1]](o)
}

// env returns the environment of a run.
func (o options) env(seed int) []string {
	env := []string{fmt.Sprint("MBT_SEED=", seed)}
	if o.tests > 0 {
		env = append(env, fmt.Sprint("MBT_TESTS=", o.tests), fmt.Sprint("MBT_DURATION=", o.duration))
	}
	if !o.shrink {
		env = append(env, "MBT_SHRINK_TIME=1ns")
	}
	if o.fakeTime || o.instrument {
		env = append(env, trial.FakeTime+"=1")
	}
	return env
}

// each returns f(0) to f(n-1), of which it runs some at once.
func (o options) each(n int, f func(int) (outcome, error)) ([]outcome, error) {
	outcomes, errs := make([]outcome, n), make([]error, n)
	var group sync.WaitGroup
	slots := make(chan struct{}, o.parallel)
	for i := range n {
		slots <- struct{}{}
		group.Go(func() {
			outcomes[i], errs[i] = f(i)
			<-slots
		})
	}
	group.Wait()
	return outcomes, errors.Join(errs...)
}

func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[len(values)/2]
}
