// Command infer measures how many tests mbtrun infer selects on data structures with planted
// faults, and how many of those reveal a fault. It prints Markdown tables for the tuning set
// and for the second set, with the medians of Xie and Notkin's "Tool-Assisted Unit Test
// Selection Based on Operational Violations" (ASE 2003). In the benchmarks module:
//
//	go run ./infer
//	go run ./infer -seeds 5 -subject 'Stack|Heap' -technique removal -v
//
// Arguments after -- are passed on to mbtrun infer.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"slices"

	"github.com/gombat/gombat/benchmarks/infer/subjects"
)

func main() {
	e := experiment{log: io.Discard}
	flag.IntVar(&e.seeds, "seeds", 1, "runs for each subject and technique, with the seeds 1 to `n`")
	subject := flag.String("subject", "", "run only the subjects whose names match this `regexp`")
	technique := flag.String("technique", "", "run only this technique: basic, removal or structural")
	verbose := flag.Bool("v", false, "list each selected test with its verdict, on standard error")
	flag.Parse()
	e.extra = flag.Args()
	if *verbose {
		e.log = os.Stderr
	}
	if err := e.choose(*subject, *technique); err != nil {
		fmt.Fprintln(os.Stderr, "infer:", err)
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := e.run(ctx, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "infer:", err)
		os.Exit(1)
	}
}

// An experiment is every chosen subject under every chosen technique.
type experiment struct {
	subjects   []subjects.Subject
	techniques []technique
	seeds      int
	extra      []string // for mbtrun
	log        io.Writer
}

func (e *experiment) choose(subject, name string) error {
	if e.seeds < 1 {
		return errors.New("-seeds must be positive")
	}
	pattern, err := regexp.Compile(subject)
	if err != nil {
		return fmt.Errorf("-subject: %w", err)
	}
	e.subjects = slices.DeleteFunc(subjects.All(), func(s subjects.Subject) bool { return !pattern.MatchString(s.Name) })
	if len(e.subjects) == 0 {
		return fmt.Errorf("-subject: no name matches %q", subject)
	}
	e.techniques = slices.DeleteFunc(slices.Clone(techniques), func(t technique) bool { return name != "" && t.name != name })
	if len(e.techniques) == 0 {
		return fmt.Errorf("-technique: %q is not basic, removal or structural", name)
	}
	return nil
}

func (e *experiment) run(ctx context.Context, out io.Writer) error {
	dir, err := os.MkdirTemp("", "infer")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := buildMbtrun(ctx, dir); err != nil {
		return err
	}
	return e.report(out, func(s subjects.Subject, technique string, seed int) (outcome, error) {
		return e.trial(ctx, dir, s, technique, seed)
	})
}

// report prints each row as soon as it is known, and the medians of a set after its last row.
func (e *experiment) report(out io.Writer, trial func(s subjects.Subject, technique string, seed int) (outcome, error)) error {
	printMethod(out, e.seeds)
	var rows []row
	for i, s := range e.subjects {
		if len(rows) == 0 {
			printHeader(out, s.Set)
		}
		for _, t := range e.techniques {
			var outcomes []outcome
			for seed := 1; seed <= e.seeds; seed++ {
				o, err := trial(s, t.name, seed)
				if err != nil {
					return fmt.Errorf("%s, %s, seed %d: %w", s.Name, t.name, seed, err)
				}
				outcomes = append(outcomes, o)
			}
			r := newRow(s, t.name, outcomes)
			r.print(out)
			rows = append(rows, r)
		}
		if i+1 == len(e.subjects) || e.subjects[i+1].Set != s.Set {
			printMedians(out, e.techniques, rows)
			rows = nil
		}
	}
	return nil
}
