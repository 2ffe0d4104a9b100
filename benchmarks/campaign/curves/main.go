// Curves repeats Figures 1 and 2 of Artho, Gros and Rousset, "Precondition Coverage in
// Software Testing": warnings, coverage and time against the number of tests, for flawed
// variants of the collections and netio models. Each row is a campaign of its own, with
// one worker, timed from the start of mbtrun to its exit.
//
//	go run ./campaign/curves
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"time"

	"github.com/gombat/gombat/benchmarks/campaign/built"
)

var lengths = []int{1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000, 5000, 10_000, 20_000, 50_000}

func main() {
	most := flag.Int("tests", 50_000, "leave out the rows with more tests")
	keep := flag.String("out", "", "keep the campaigns, whose report.html has the plots, in this new `folder`")
	if flag.Parse(); *most < 1 {
		log.Fatal("-tests must be positive")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	for _, model := range []string{"collections", "netio"} {
		if err := table(ctx, os.Stdout, model, *most, *keep); err != nil {
			log.Fatal(err)
		}
	}
}

// table writes one model's rows in Markdown, and the warnings of the last.
func table(ctx context.Context, w io.Writer, model string, most int, keep string) error {
	c, err := built.New(ctx, "../../models/"+model)
	if err != nil {
		return err
	}
	defer c.Remove()
	if keep == "" {
		keep = c.Path("out")
	}
	fmt.Fprintf(w, "| %s: tests | warnings | transitions, %% | guards, %% | pairs, %% | seconds |\n|--:|--:|--:|--:|--:|--:|\n", model)
	var r built.Result
	for _, tests := range lengths {
		if tests > most {
			break
		}
		out, began := filepath.Join(keep, fmt.Sprint(model, "-", tests)), time.Now()
		if err := built.Finish(c.Run(ctx, "TestAllFlaws", out, "--tests", fmt.Sprint(tests), "--workers", "1"), 0); err != nil {
			return err
		}
		took := time.Since(began)
		if r, err = built.ReadResult(out); err != nil {
			return err
		}
		fmt.Fprintf(w, "| %d | %d | %.1f | %.1f | %.1f | %.2f |\n", r.Tests, len(r.Warnings),
			r.Coverage["transitions"], r.Coverage["guards"], r.Coverage["pairs"], took.Seconds())
	}
	fmt.Fprintln(w, "\nThe warnings that stay:")
	for _, warning := range r.Warnings {
		fmt.Fprintf(w, "- %+v\n", warning)
	}
	fmt.Fprintln(w)
	return nil
}
