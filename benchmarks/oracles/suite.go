package main

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"time"

	"github.com/gombat/gombat/mbt"
)

// shortTest is the number of calls in a test of the paper's suites. Such a test builds
// a receiver and calls one method; the paper does not say how many calls that takes.
const shortTest = 5

// A suite is a set of tests, given by the options that generate it.
type suite []mbt.Option

// randomSuite is the same for every oracle. Under the default search it would not be,
// because a variable guides that search.
func randomSuite(seed, tests, steps int) suite {
	return suite{mbt.Seed(uint64(seed)), mbt.Tests(tests), mbt.Steps(steps), mbt.RandomWalk()}
}

// defaultSuite is what a user gets who sets nothing.
func defaultSuite(seed int) suite { return suite{mbt.Seed(uint64(seed))} }

func (s suite) fails(m mbt.Runnable) (bool, error) {
	result, err := mbt.Explore(context.Background(), m, s...)
	if err != nil {
		return false, err
	}
	return len(result.Failures) > 0, nil
}

func modelOf(o oracle, f fault) mbt.Runnable { return o(func() *list { return newList(f, nil) }) }

// killed returns the faults that an oracle detects, trying one at a time.
func (s suite) killed(o oracle) ([]fault, error) {
	var dead []fault
	for _, m := range mutants {
		failed, err := s.fails(modelOf(o, m.fault))
		if err != nil {
			return nil, err
		}
		if failed {
			dead = append(dead, m.fault)
		}
	}
	return dead, nil
}

// fastest returns each oracle's least time for the suite, on the correct list. Noise
// only ever adds time, and taking turns exposes all oracles to the same noise.
func (s suite) fastest(rounds int, oracles ...oracle) ([]time.Duration, error) {
	models, best := make([]mbt.Runnable, len(oracles)), make([]time.Duration, len(oracles))
	for i, o := range oracles {
		models[i], best[i] = modelOf(o, noFault), math.MaxInt64
	}
	for range rounds {
		for i, m := range models {
			runtime.GC() // none pays for the garbage of another
			start := time.Now()
			failed, err := s.fails(m)
			best[i] = min(best[i], time.Since(start))
			if err != nil {
				return nil, err
			}
			if failed {
				return nil, fmt.Errorf("oracle %d rejects the correct list", i+1)
			}
		}
	}
	return best, nil
}
