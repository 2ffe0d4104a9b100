package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gombat/gombat/benchmarks/campaign/built"
	"github.com/gombat/gombat/benchmarks/infer/subjects"
	"github.com/gombat/gombat/mbt"
)

const module = "github.com/gombat/gombat"

// An outcome is what one run of mbtrun infer came to.
type outcome struct {
	generated, selected int
	revealing           int // selected tests that reveal a fault
	faults              int // planted faults that some selected test reveals
	time                time.Duration
}

// buildMbtrun builds in the main module, since this one lacks the dependencies of mbtrun.
func buildMbtrun(ctx context.Context, dir string) error {
	root, err := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}", module).Output()
	if err != nil {
		return fmt.Errorf("finding the module %s: %w", module, err)
	}
	return built.Finish(exec.CommandContext(ctx, "go", "build", "-C", strings.TrimSpace(string(root)), "-o", dir, "./cmd/mbtrun"), 0)
}

// trial runs the mbtrun in dir once, and judges what it selects.
func (e *experiment) trial(ctx context.Context, dir string, s subjects.Subject, technique string, seed int) (outcome, error) {
	out := filepath.Join(dir, fmt.Sprintf("%s-%s-%d", s.Name, technique, seed))
	args := []string{"infer", "--tags", "demo", "--run", "^Test" + s.Name + "$", "--technique", technique, "--seed", strconv.Itoa(seed), "--out", out}
	args = append(append(args, e.extra...), module+"/benchmarks/infer/subjects")
	cmd := exec.CommandContext(ctx, filepath.Join(dir, "mbtrun"), args...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	start := time.Now()
	stdout, err := cmd.Output()
	elapsed := time.Since(start)
	o, parseErr := parseHeadline(string(stdout))
	// Status 1 reports a finding, not a run that went wrong.
	if parseErr != nil || err != nil && cmd.ProcessState.ExitCode() != 1 {
		return outcome{}, fmt.Errorf("mbtrun infer: %w\n%s", errors.Join(err, parseErr), &stderr)
	}
	o.time = elapsed
	fmt.Fprintf(e.log, "%s, %s, seed %d:\n", s.Name, technique, seed)
	err = o.judge(ctx, s, filepath.Join(out, "selected"), e.log)
	return o, err
}

var headline = regexp.MustCompile(`^.+: (\d+) tests? selected of (\d+) generated, in \d+ rounds?$`)

// parseHeadline reads the counts from the first line that mbtrun infer prints.
func parseHeadline(stdout string) (outcome, error) {
	line, _, _ := strings.Cut(stdout, "\n")
	match := headline.FindStringSubmatch(line)
	if match == nil {
		return outcome{}, fmt.Errorf("the first line does not count the tests selected and generated: %q", line)
	}
	var o outcome
	_, err := fmt.Sscan(match[1]+" "+match[2], &o.selected, &o.generated)
	return o, err
}

// judge counts what the tests in dir reveal, and lists them in the log.
func (o *outcome) judge(ctx context.Context, s subjects.Subject, dir string, log io.Writer) error {
	paths, err := filepath.Glob(filepath.Join(dir, "*.yaml"))
	if err != nil {
		return err
	}
	if len(paths) != o.selected {
		return fmt.Errorf("mbtrun counts %d selected tests, but wrote %d", o.selected, len(paths))
	}
	faults := map[string]bool{}
	for _, path := range paths {
		verdict, err := s.Judge(ctx, path)
		if err != nil {
			return err
		}
		finding := "no fault"
		if verdict.Reveals {
			o.revealing++
			finding = fmt.Sprint("reveals ", verdict.Faults)
		}
		for _, name := range verdict.Faults {
			faults[name] = true
		}
		test, err := mbt.ReadTrace(path)
		if err != nil {
			return err
		}
		fmt.Fprintf(log, "  %s: %s: %s\n", filepath.Base(path), calls(test), finding)
	}
	o.faults = len(faults)
	return nil
}

// calls spells a test on one line, as in "setup(2); push(-1); top()".
func calls(test mbt.Trace) string {
	steps := test.Steps
	if len(test.Setup) > 0 {
		steps = append([]mbt.Step{{Transition: "setup", Choices: test.Setup}}, steps...)
	}
	var calls []string
	for _, step := range steps {
		var args []string
		for _, c := range step.Choices {
			args = append(args, fmt.Sprint(c.Value))
		}
		calls = append(calls, step.Transition+"("+strings.Join(args, ", ")+")")
	}
	return strings.Join(calls, "; ")
}
