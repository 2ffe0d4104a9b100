// Merge runs the shards of a campaign one by one, times their merge, and checks it against
// an unsharded run. Every test fails, so that each shard that gets tests also brings a failure.
//
//	go run ./campaign/merge
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"reflect"
	"time"

	"github.com/gombat/gombat/benchmarks/campaign/built"
)

const (
	test          = "TestFailing"
	failed        = 1 // the exit status, which a shard without tests does not have
	testsPerShard = 256
	rounds        = 3
)

func main() {
	shards := flag.Int("shards", 1000, "how many shards to merge")
	flag.Parse()
	if *shards < 1 {
		log.Fatal("-shards must be positive")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := timeMerge(ctx, os.Stdout, *shards); err != nil {
		log.Fatal(err)
	}
}

func timeMerge(ctx context.Context, w io.Writer, shards int) error {
	c, err := built.New(ctx, "queue")
	if err != nil {
		return err
	}
	defer c.Remove()
	tests, began := fmt.Sprint("--tests=", shards*testsPerShard), time.Now()
	dirs, idle := make([]string, shards), 0
	for i := range dirs {
		dirs[i] = c.Path(fmt.Sprint("shard", i))
		run := c.Run(ctx, test, dirs[i], tests, "--workers=1", fmt.Sprintf("--shard=%d/%d", i, shards))
		if err := built.Finish(run, failed); run.ProcessState.ExitCode() == 0 {
			idle++
		} else if err != nil {
			return err
		}
	}
	fmt.Fprintf(w, "made %d shards in %v, and %d of them had tests\n", shards, time.Since(began).Round(time.Millisecond), shards-idle)

	if err := built.Finish(c.Run(ctx, test, c.Path("unsharded"), tests), failed); err != nil {
		return err
	}
	want, err := built.ReadResult(c.Path("unsharded"))
	if err != nil {
		return err
	}
	for round := range rounds {
		out, began := c.Path(fmt.Sprint("merged", round)), time.Now()
		if err := built.Finish(c.Merge(ctx, out, dirs), failed); err != nil {
			return err
		}
		took := time.Since(began)
		got, err := built.ReadResult(out)
		if err != nil {
			return err
		}
		if !reflect.DeepEqual(got, want) {
			return fmt.Errorf("the merge has %+v, but the unsharded run %+v", got, want)
		}
		fmt.Fprintf(w, "merged them in %v: %d tests and %d steps, as unsharded\n", took.Round(time.Millisecond), got.Tests, got.Steps)
	}
	return nil
}
