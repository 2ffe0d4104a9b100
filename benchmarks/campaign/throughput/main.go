// Throughput compares the steps a second of mbt.Explore and of campaigns with one worker
// and with two. All run the same tests, by turns, so that the machine's load hits them
// alike. A campaign is timed from the start of mbtrun to its exit.
//
//	go run ./campaign/throughput
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"slices"
	"time"

	"github.com/gombat/gombat/benchmarks/campaign/built"
	"github.com/gombat/gombat/benchmarks/campaign/queue"
	"github.com/gombat/gombat/mbt"
)

func main() {
	tests := flag.Int("tests", 500_000, "tests in each measurement")
	rounds := flag.Int("rounds", 5, "measurements of each kind")
	flag.Parse()
	if *tests < 1 || *rounds < 1 {
		log.Fatal("-tests and -rounds must be positive")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := compare(ctx, os.Stdout, *tests, *rounds); err != nil {
		log.Fatal(err)
	}
}

func compare(ctx context.Context, w io.Writer, tests, rounds int) error {
	c, err := built.New(ctx, "queue")
	if err != nil {
		return err
	}
	defer c.Remove()
	contenders := []contender{explore(1), campaign(c, 1), campaign(c, 2), explore(2)}
	fmt.Fprintf(w, "Millions of steps a second, over %d tests\n", tests)
	fmt.Fprintln(w, "round  Explore  1 worker  2 workers  Explore, Workers(2)")
	var one, two, ceiling []float64
	for round := range rounds {
		rates, err := measure(ctx, contenders, tests, round)
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "%5d  %7.2f  %8.2f  %9.2f  %19.2f\n", round+1, rates[0]/1e6, rates[1]/1e6, rates[2]/1e6, rates[3]/1e6)
		one, two, ceiling = append(one, rates[1]/rates[0]), append(two, rates[2]/rates[1]), append(ceiling, rates[3]/rates[0])
	}
	fmt.Fprintln(w, "Ratios within a round: median (least to most)")
	fmt.Fprintf(w, "1 worker / Explore     %s  target 0.90\n", spread(one))
	fmt.Fprintf(w, "2 workers / 1 worker   %s  target 1.80\n", spread(two))
	fmt.Fprintf(w, "Workers(2) / Explore   %s  what a second core gives without mbtrun\n", spread(ceiling))
	return nil
}

// A contender runs tests, and returns the number of their steps.
type contender func(ctx context.Context, tests int) (steps int64, err error)

func explore(workers int) contender {
	return func(ctx context.Context, tests int) (int64, error) {
		r, err := mbt.Explore(ctx, queue.Passing(), mbt.Seed(built.Seed), mbt.Tests(tests), mbt.Workers(workers))
		if err != nil {
			return 0, err
		}
		return r.Steps, nil
	}
}

func campaign(c *built.Campaign, workers int) contender {
	runs := 0
	return func(ctx context.Context, tests int) (int64, error) {
		runs++
		out := c.Path(fmt.Sprintf("workers%d-run%d", workers, runs))
		if err := built.Finish(c.Run(ctx, "TestPassing", out, "--tests", fmt.Sprint(tests), "--workers", fmt.Sprint(workers)), 0); err != nil {
			return 0, err
		}
		r, err := built.ReadResult(out)
		return r.Steps, err
	}
}

// measure returns the steps a second of each contender. Another one begins in each round.
func measure(ctx context.Context, contenders []contender, tests, round int) ([]float64, error) {
	rates, steps := make([]float64, len(contenders)), make([]int64, len(contenders))
	for turn := range contenders {
		i, began := (round+turn)%len(contenders), time.Now()
		var err error
		steps[i], err = contenders[i](ctx, tests)
		if err != nil {
			return nil, err
		}
		rates[i] = float64(steps[i]) / time.Since(began).Seconds()
	}
	if slices.Min(steps) != slices.Max(steps) {
		return nil, fmt.Errorf("the same tests took different numbers of steps: %v", steps)
	}
	return rates, nil
}

func spread(ratios []float64) string {
	slices.Sort(ratios)
	n := len(ratios)
	return fmt.Sprintf("%.2f (%.2f to %.2f)", (ratios[(n-1)/2]+ratios[n/2])/2, ratios[0], ratios[n-1])
}
