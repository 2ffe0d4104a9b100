// Slow measures what a slow SUT gains from workers, and what its failures cost.
//
//	go run ./campaign/slow
package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"reflect"
	"slices"
	"time"

	"github.com/gombat/gombat/benchmarks/campaign/built"
	"github.com/gombat/gombat/benchmarks/campaign/sleepy"
	"github.com/gombat/gombat/mbt"
)

func main() {
	if err := measure(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func measure(ctx context.Context) error {
	c, err := built.New(ctx, "sleepy")
	if err != nil {
		return err
	}
	defer c.Remove()
	return cmp.Or(
		compareWorkers("64 tests in one process", func(workers int) (string, error) {
			r, err := mbt.Explore(ctx, sleepy.Passing(), mbt.Seed(1), mbt.Tests(64), mbt.Steps(10), mbt.Workers(workers))
			return fmt.Sprint(r.Tests, r.Steps, r.Coverage), err
		}),
		compareWorkers("64 tests under mbtrun", func(workers int) (built.Result, error) {
			out := c.Path(fmt.Sprint("workers", workers))
			if err := built.Finish(c.Run(ctx, "TestPassing", out, "--tests", "64", "--workers", fmt.Sprint(workers)), 0); err != nil {
				return built.Result{}, err
			}
			return built.ReadResult(out)
		}),
		compareWorkers("finding and shrinking a bug of 9 steps", func(workers int) (string, error) {
			r, err := mbt.Explore(ctx, sleepy.LongBug(8, 2*time.Millisecond, func(bool) {}), mbt.Seed(1), mbt.Workers(workers))
			return fmt.Sprint(r.Failures), err
		}),
		countCalls(ctx),
		timeCampaign(ctx, c),
	)
}

// compareWorkers times a job with one worker and with eight, which must give the same result.
func compareWorkers[R any](name string, job func(workers int) (R, error)) error {
	began := time.Now()
	one, err1 := job(1)
	halfway := time.Now()
	eight, err8 := job(8)
	if err := cmp.Or(err1, err8); err != nil {
		return err
	} else if !reflect.DeepEqual(one, eight) {
		return fmt.Errorf("%s: one worker gives %v, and eight give %v", name, one, eight)
	}
	fmt.Printf("%s: 8 workers are %.1f times as fast as one\n", name, float64(halfway.Sub(began))/float64(time.Since(halfway)))
	return nil
}

func countCalls(ctx context.Context) error {
	var counts []int
	for seed := range uint64(20) {
		calls, failed := 0, false
		r, err := mbt.Explore(ctx, sleepy.LongBug(30, 0, func(failing bool) {
			if failed || failing {
				calls, failed = calls+1, true
			}
		}), mbt.Seed(seed+1))
		if err != nil || len(r.Failures) != 1 || len(r.Failures[0].Trace.Steps) != 31 {
			return cmp.Or(err, fmt.Errorf("seed %d: want a failure of 31 steps, got %v", seed+1, r.Failures))
		}
		counts = append(counts, calls)
	}
	slices.Sort(counts)
	fmt.Printf("shrinking a bug of 31 steps, on %d seeds: median %d calls, at most %d\n", len(counts), counts[len(counts)/2], slices.Max(counts))
	return nil
}

func timeCampaign(ctx context.Context, c *built.Campaign) error {
	began, out := time.Now(), c.Path("timed")
	if err := built.Finish(c.Run(ctx, "TestThreeBugs", out, "--duration", "10s", "--workers", "2"), 1); err != nil {
		return err
	}
	r, err := built.ReadResult(out)
	fmt.Printf("--duration 10s with three bugs: ended after %.1f s, with %d tests and %d bugs\n", time.Since(began).Seconds(), r.Tests, len(r.Failures))
	return err
}
