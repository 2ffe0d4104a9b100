// Soak shows whether a long campaign grows. It runs two side by side, one in which no test
// fails and one in which every test does, and prints their resident memory and the size of
// their folders at intervals. It needs Linux.
//
//	go run ./campaign/soak -duration 10m
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"time"

	"github.com/gombat/gombat/benchmarks/campaign/built"
)

func main() {
	duration := flag.Duration("duration", 10*time.Minute, "how long the campaigns run")
	samples := flag.Int("samples", 20, "how many lines to print")
	workers := flag.Int("workers", 1, "workers of each campaign")
	flag.Parse()
	if *duration <= 0 || *samples < 1 {
		log.Fatal("-duration and -samples must be positive")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := soak(ctx, os.Stdout, *duration, *samples, *workers); err != nil {
		log.Fatal(err)
	}
}

// A subject is a campaign that is being watched.
type subject struct {
	test   string
	fails  bool
	out    string
	cmd    *exec.Cmd
	output bytes.Buffer
}

func soak(ctx context.Context, w io.Writer, duration time.Duration, samples, workers int) error {
	c, err := built.New(ctx, "queue")
	if err != nil {
		return err
	}
	defer c.Remove()
	subjects := []*subject{{test: "TestPassing"}, {test: "TestFailing", fails: true}}
	for _, s := range subjects {
		s.out = c.Path(s.test)
		s.cmd = c.Run(ctx, s.test, s.out, "--duration", duration.String(), "--workers", fmt.Sprint(workers))
		s.cmd.Stdout, s.cmd.Stderr = &s.output, &s.output
		if err := s.cmd.Start(); err != nil {
			return err
		}
		defer s.stop()
	}
	if err := watch(ctx, w, subjects, duration, samples); err != nil {
		return err
	}
	for _, s := range subjects {
		if err := s.finish(w); err != nil {
			return err
		}
	}
	return nil
}

// watch samples in the middle of each interval, when the campaigns are sure to be running.
func watch(ctx context.Context, w io.Writer, subjects []*subject, duration time.Duration, samples int) error {
	fmt.Fprintln(w, "KiB       no test fails                  every test fails")
	fmt.Fprintln(w, "   time    mbtrun   workers    folder     mbtrun   workers    folder")
	began, interval := time.Now(), duration/time.Duration(samples)
	for i := range samples {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Until(began.Add(time.Duration(i)*interval + interval/2))):
		}
		fmt.Fprintf(w, "%7v", time.Since(began).Round(time.Second))
		for _, s := range subjects {
			own, workers, err := resident(s.cmd.Process.Pid)
			if err != nil {
				return err
			}
			fmt.Fprintf(w, " %9d %9d %9.1f ", own, workers, float64(folderSize(s.out))/1024)
		}
		fmt.Fprintln(w)
	}
	return nil
}

// finish waits for the campaign, and checks that it was what the table's heading says.
func (s *subject) finish(w io.Writer) error {
	err, status := s.cmd.Wait(), 0
	if s.fails {
		status = 1
	}
	if err := built.Check(s.cmd, status, err, s.output.Bytes()); err != nil {
		return err
	}
	r, err := built.ReadResult(s.out)
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "%s: %d tests, %d failed, %d steps; the folder ends at %.1f KiB\n", s.test, r.Tests, r.Failed(), r.Steps, float64(folderSize(s.out))/1024)
	if s.fails && r.Failed() != r.Tests {
		return fmt.Errorf("%s: not every test failed", s.test)
	}
	return nil
}

// stop ends the campaign if it is still running.
func (s *subject) stop() {
	_ = s.cmd.Process.Kill()
	_ = s.cmd.Wait()
}
