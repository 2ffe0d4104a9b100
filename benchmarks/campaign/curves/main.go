// Curves repeats Figures 1 and 2 of Artho, Gros and Rousset, "Precondition Coverage in
// Software Testing": warnings, coverage and time against the number of tests, for flawed
// variants of the collections and netio models. Each row is a campaign of its own, with
// one worker, timed from the start of mbtrun to its exit.
//
//	go run ./campaign/curves
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gombat/gombat/benchmarks/campaign/built"
)

var lengths = []int{1, 2, 3, 5, 7, 10, 15, 20, 50, 100, 1000, 5000, 10_000, 20_000, 50_000}

func main() {
	most := flag.Int("tests", 50_000, "leave out the rows with more tests")
	keep := flag.String("out", "", "keep the campaigns, whose report.html has the plots, in this new `folder`")
	flag.Parse()
	if *most < 1 {
		log.Fatal("-tests must be positive")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := table(ctx, os.Stdout, slices.DeleteFunc(lengths, func(n int) bool { return n > *most }), *keep); err != nil {
		log.Fatal(err)
	}
}

// table writes both models side by side, in Markdown.
func table(ctx context.Context, w io.Writer, lengths []int, keep string) error {
	rows := []string{"| tests |", "|--:|"}
	for _, tests := range lengths {
		rows = append(rows, fmt.Sprintf("| %d |", tests))
	}
	for _, model := range []string{"collections", "netio"} {
		cells, err := measure(ctx, model, lengths, keep)
		if err != nil {
			return err
		}
		heading := []string{fmt.Sprintf(" %s: warnings | guards, %% | pairs, %% | seconds |", model), "--:|--:|--:|--:|"}
		for i, more := range append(heading, cells...) {
			rows[i] += more
		}
	}
	_, err := fmt.Fprintln(w, strings.Join(rows, "\n"))
	return err
}

// measure returns one model's cells of each row, and logs the warnings of the last.
func measure(ctx context.Context, model string, lengths []int, keep string) (cells []string, err error) {
	c, err := built.New(ctx, "../../models/"+model)
	if err != nil {
		return nil, err
	}
	defer c.Remove()
	var r built.Result
	for _, tests := range lengths {
		out, began := filepath.Join(cmp.Or(keep, c.Path("out")), fmt.Sprint(model, "-", tests)), time.Now()
		if err := built.Finish(c.Run(ctx, "TestAllFlaws", out, "--tests", fmt.Sprint(tests), "--workers", "1"), 0); err != nil {
			return nil, err
		}
		took := time.Since(began)
		r, err = built.ReadResult(out)
		if err != nil {
			return nil, err
		}
		cells = append(cells, fmt.Sprintf(" %d | %.1f | %.1f | %.2f |", len(r.Warnings), r.Coverage["guards"], r.Coverage["pairs"], took.Seconds()))
	}
	for _, w := range r.Warnings {
		log.Printf("%s, after %d tests: guard %q of %q is %s", model, r.Tests, w.Guard, w.Transition, w.Kind)
	}
	return cells, nil
}
