// Command instrumented measures what the search gains from an instrumented build, beside Go's own
// fuzzer, and what a step then costs. It prints Markdown tables. In the benchmarks module:
//
//	go run ./instrumented
//	go run ./instrumented -seeds 5 -fuzz-runs 0 -rounds 0
package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	seeds    = flag.Int("seeds", 30, "runs of each handshake, with the seeds 1 to `n`")
	tests    = flag.Int("tests", 50_000, "the budget of such a run")
	fuzzRuns = flag.Int("fuzz-runs", 5, "runs of each handshake under the fuzzer, which takes no seed")
	fuzzTime = flag.Duration("fuzz-time", 30*time.Second, "the budget of such a run")
	changes  = flag.String("overlay", "", "a `file` with changes to Gombat, as for go build")
	rounds   = flag.Int("rounds", 9, "turns that the two builds take in measuring a step")

	failedTest = regexp.MustCompile(`\(test (\d+)`)
	stepCost   = regexp.MustCompile(`([\d.]+) ns/`)
)

func main() {
	flag.Parse()
	dir, err := os.MkdirTemp("", "instrumented")
	if err == nil {
		err = errors.Join(compareHandshakes(dir), compareSteps(dir), os.RemoveAll(dir))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "instrumented:", err)
		os.Exit(1)
	}
}

// build compiles the tests of a package into a folder, and returns the binary.
func build(dir, name, pkg string, flags ...string) (string, error) {
	binary := filepath.Join(dir, name+".exe")
	if out, err := exec.Command("go", slices.Concat([]string{"test", "-c", "-tags", "demo", "-o", binary}, flags, []string{pkg})...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", pkg, err, out)
	}
	return binary, nil
}

func buildInstrumented(dir, name, pkg string) (string, error) {
	mbtrun := filepath.Join(dir, "mbtrun.exe")
	// In the main module, since this one lacks the dependencies of mbtrun.
	if out, err := exec.Command("go", "build", "-C", "..", "-o", mbtrun, "./cmd/mbtrun").CombinedOutput(); err != nil {
		return "", fmt.Errorf("building mbtrun: %w\n%s", err, out)
	}
	instrument := exec.Command(mbtrun, "instrument", "--tags", "demo", pkg)
	instrument.Stderr = os.Stderr
	overlay, err := instrument.Output()
	if err != nil {
		return "", err
	}
	both, err := joinOverlays(dir, strings.TrimSpace(string(overlay)), *changes)
	if err != nil {
		return "", err
	}
	return build(dir, name, pkg, "-overlay", both)
}

// joinOverlays writes one overlay with the files of all whose paths are not empty.
func joinOverlays(dir string, paths ...string) (string, error) {
	var all struct{ Replace map[string]string }
	for _, path := range paths {
		if path == "" {
			continue
		}
		data, err := os.ReadFile(path)
		if err := cmp.Or(err, json.Unmarshal(data, &all)); err != nil {
			return "", err
		}
	}
	joined := filepath.Join(dir, "overlay.json")
	data, err := json.Marshal(all)
	return joined, cmp.Or(err, os.WriteFile(joined, data, 0o600))
}

func compareHandshakes(dir string) error {
	const pkg = "./instrumented/handshake"
	instrumented, err := buildInstrumented(dir, "instrumented", pkg)
	if err != nil {
		return err
	}
	fuzzed, err := build(dir, "fuzzed", pkg, "-fuzz=FuzzWords")
	if err != nil {
		return err
	}
	fmt.Println("| handshake | found | median tests | median CPU s | found by mbt.Fuzz | its median CPU s |\n|---|--:|--:|--:|--:|--:|")
	for _, name := range []string{"Words", "Lines", "Frames", "Classes"} {
		var search, fuzzer results
		for seed := range *seeds {
			cmd := exec.Command(instrumented, "-test.run=^Test"+name+"$")
			cmd.Env = []string{fmt.Sprint("MBT_SEED=", seed+1), fmt.Sprint("MBT_TESTS=", *tests)}
			err = errors.Join(err, search.add(cmd, dir))
		}
		for range *fuzzRuns {
			// Minimising each new input would take most of the fuzzer's time.
			cmd := exec.Command(fuzzed, "-test.run=^$", "-test.fuzz=^Fuzz"+name+"$", "-test.parallel=1", "-test.fuzzcachedir=cache",
				"-test.fuzzminimizetime=0", "-test.fuzztime="+fuzzTime.String())
			err = errors.Join(err, fuzzer.add(cmd, dir))
		}
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %d/%d | %.0f | %.2f | %d/%d | %.2f |\n", strings.ToLower(name),
			search.found, *seeds, median(search.tests), median(search.seconds), fuzzer.found, *fuzzRuns, median(fuzzer.seconds))
	}
	return nil
}

// results has the runs of one tool. One that has found nothing counts with its whole budget.
type results struct {
	found          int
	tests, seconds []float64
}

// add makes a run in a new folder, so that it finds no files of an earlier one.
func (r *results) add(cmd *exec.Cmd, dir string) (err error) {
	cmd.Env = slices.Concat(os.Environ(), cmd.Env, []string{"MBT_SHRINK_TIME=1ns"})
	cmd.Dir, err = os.MkdirTemp(dir, "run")
	if err != nil {
		return err
	}
	out, err := cmd.CombinedOutput()
	found := strings.Contains(string(out), "the handshake is complete")
	if err != nil && !found {
		return fmt.Errorf("%v: %w\n%s", cmd.Args, err, out)
	}
	if found {
		r.found++
	}
	if match := failedTest.FindSubmatch(out); match != nil {
		r.tests = append(r.tests, number(match[1]))
	} else {
		r.tests = append(r.tests, float64(*tests))
	}
	r.seconds = append(r.seconds, (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds())
	return nil
}

func compareSteps(dir string) error {
	if *rounds == 0 {
		return nil
	}
	ordinary, ordinaryErr := build(dir, "ordinary", "./speed")
	counted, countedErr := buildInstrumented(dir, "counted", "./speed")
	if err := errors.Join(ordinaryErr, countedErr); err != nil {
		return err
	}
	costs := map[string][]float64{}
	for range *rounds {
		for _, binary := range []string{ordinary, counted} {
			out, err := exec.Command(binary, "-test.run=^$", "-test.bench=^BenchmarkQueue$", "-test.benchtime=5000000x").CombinedOutput()
			match := stepCost.FindSubmatch(out)
			if err != nil || match == nil {
				return errors.Join(err, fmt.Errorf("the benchmark has not run:\n%s", out))
			}
			costs[binary] = append(costs[binary], number(match[1]))
		}
	}
	a, b := median(costs[ordinary]), median(costs[counted])
	fmt.Printf("\nA step of the bounded queue takes %.0f ns, and %.0f ns with its branches counted: %.2f times as long.\n", a, b, b/a)
	return nil
}

func number(digits []byte) float64 {
	n, _ := strconv.ParseFloat(string(digits), 64) // the patterns match only numbers
	return n
}

func median(all []float64) float64 {
	if len(all) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(all))[len(all)/2]
}
