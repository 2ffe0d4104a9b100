// Command ablate measures the shrinker without each of its passes, and prints a Markdown table. It
// takes about half a minute for each pass. In the benchmarks module:
//
//	go run ./shrinking/ablate
//	go run ./shrinking/ablate -passes 'drop|perturb'
//
// It builds the other benchmarks with an overlay that adds a switch for the passes, so the product
// needs none.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
)

const (
	shrinker = "../internal/engine/shrink"
	// switchFile makes the shrinker leave out the pass whose position is in the variable ABLATE.
	switchFile = `package shrink

import ("os"; "slices"; "strconv")

func init() {
	if i, err := strconv.Atoi(os.Getenv("ABLATE")); err == nil {
		passes = slices.Delete(passes, i, i+1)
	}
}
`
	// The models of afero are left out, since they are slow and their traces have two or three steps.
	bugs = "^[^a]"
)

var (
	passLine = regexp.MustCompile(`(?m)^\t\(\*shrinker\)\.(\w+),\n`)
	// These match the cells that count the runs which reached the minimum, and their cost.
	valuesCell = regexp.MustCompile(`(?m)^\| all \| (\d+)/(\d+), (\d+)[^|]*\| (\d+)/(\d+), (\d+)`)
	stepsCell  = regexp.MustCompile(`(?m)\| (\d+)/(\d+) in (\d+) \|$`)
	failedTest = regexp.MustCompile(`(?m)^--- FAIL`)
)

func main() {
	filter := flag.String("passes", "", "measure only the passes whose names match this `regexp`")
	flag.Parse()
	if err := run(*filter); err != nil {
		fmt.Fprintln(os.Stderr, "ablate:", err)
		os.Exit(1)
	}
}

func run(filter string) error {
	wanted, err := regexp.Compile(filter)
	if err != nil {
		return err
	}
	source, err := os.ReadFile(filepath.Join(shrinker, "shrink.go"))
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "ablate")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := build(dir); err != nil {
		return err
	}
	fmt.Println("| without | values: missed, evaluations | steps: missed, replays | failing tests |\n|---|--:|--:|--:|")
	if err := printRow(dir, "nothing", ""); err != nil {
		return err
	}
	for i, line := range passLine.FindAllSubmatch(source, -1) {
		if !wanted.Match(line[1]) {
			continue
		}
		if err := printRow(dir, string(line[1]), strconv.Itoa(i)); err != nil {
			return err
		}
	}
	return nil
}

// build writes the two benchmarks and the tests of package mbt into a folder, all with the switch.
func build(dir string) error {
	added, err := filepath.Abs(filepath.Join(shrinker, "ablate.go"))
	if err != nil {
		return err
	}
	contents, overlay := filepath.Join(dir, "ablate.go"), filepath.Join(dir, "overlay.json")
	config, err := json.Marshal(map[string]map[string]string{"Replace": {added: contents}})
	if err := errors.Join(err, os.WriteFile(contents, []byte(switchFile), 0o600), os.WriteFile(overlay, config, 0o600)); err != nil {
		return err
	}
	for _, args := range [][]string{
		{"build", "-overlay", overlay, "-o", dir, "./shrinking", "./bugs"},
		{"test", "-C", "..", "-c", "-overlay", overlay, "-o", dir, "./mbt"},
	} {
		if out, err := exec.Command("go", args...).CombinedOutput(); err != nil {
			return fmt.Errorf("go %s: %w\n%s", args[0], err, out)
		}
	}
	return nil
}

// printRow measures the shrinker without the pass at a position, or whole if that is "".
func printRow(dir, name, position string) error {
	output := func(program string, args ...string) ([]byte, error) {
		cmd := exec.Command(filepath.Join(dir, program), args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "ABLATE="+position)
		return cmd.Output()
	}
	values, valuesErr := output("shrinking", "-tools", "gombat,plain")
	steps, stepsErr := output("bugs", "-tools", "gombat", "-bugs", bugs)
	tests, testsErr := output("mbt.test", "-test.run", "^TestShrinking|^TestRealisticBugs")
	failures := len(failedTest.FindAll(tests, -1))
	if failures > 0 {
		testsErr = nil
	}
	if err := errors.Join(valuesErr, stepsErr, testsErr); err != nil {
		return fmt.Errorf("without %s: %w", name, err)
	}
	fmt.Printf("| %s | %s | %s | %d |\n", name, sumUp(valuesCell, values), sumUp(stepsCell, steps), failures)
	return nil
}

// sumUp adds up the cells of a table, each of which has the runs that reached the minimum, all runs,
// and a cost. It returns the runs that missed, and the cost's mean over all runs.
func sumUp(cell *regexp.Regexp, table []byte) string {
	var missed, runs, cost int
	for _, match := range cell.FindAllSubmatch(table, -1) {
		for figures := match[1:]; len(figures) > 0; figures = figures[3:] {
			minimal, all := number(figures[0]), number(figures[1])
			missed, runs, cost = missed+all-minimal, runs+all, cost+all*number(figures[2])
		}
	}
	return fmt.Sprintf("%d of %d, %d", missed, runs, cost/max(runs, 1))
}

func number(digits []byte) int {
	n, _ := strconv.Atoi(string(digits)) // the patterns match only digits
	return n
}
