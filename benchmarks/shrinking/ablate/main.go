// Command ablate measures the shrinker without each of its passes, and prints a Markdown table. It
// takes about half a minute for each pass. In the benchmarks module:
//
//	go run ./shrinking/ablate
//	go run ./shrinking/ablate -passes 'drop|perturb'
//
// It builds the other benchmarks with an overlay in which the pass's line is missing, so the
// product needs no switch for it.
package main

import (
	"bytes"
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
	passesFile = "../internal/engine/shrink/shrink.go"
	// The models of afero are left out, since they are slow and their traces have two or three steps.
	bugs = "^[^a]"
)

var (
	passLine = regexp.MustCompile(`(?m)^\t\(\*shrinker\)\.(\w+),\n`)
	// These match the cells that count the runs which reached the minimum, and their cost.
	valuesCell = regexp.MustCompile(`(?m)^\| all \| (\d+)/(\d+), (\d+)[^|]*\| (\d+)/(\d+), (\d+)`)
	stepsCell  = regexp.MustCompile(`(?m)\| (\d+)/(\d+) \| (\d+) \|$`)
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
	source, err := os.ReadFile(passesFile)
	if err != nil {
		return err
	}
	fmt.Println("| without | values: missed, evaluations | steps: missed, replays | failing tests |\n|---|--:|--:|--:|")
	if err := printRow("nothing", source); err != nil {
		return err
	}
	for _, line := range passLine.FindAllSubmatch(source, -1) {
		if !wanted.Match(line[1]) {
			continue
		}
		if err := printRow(string(line[1]), bytes.Replace(source, line[0], nil, 1)); err != nil {
			return err
		}
	}
	return nil
}

// printRow measures the shrinker whose list of passes is in source.
func printRow(name string, source []byte) error {
	dir, err := os.MkdirTemp("", "ablate")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it is a temporary folder
	overlay, err := writeOverlay(dir, source)
	if err != nil {
		return err
	}
	values, valuesErr := exec.Command("go", "run", overlay, "./shrinking", "-tools", "gombat,plain").Output()
	steps, stepsErr := exec.Command("go", "run", overlay, "./bugs", "-tools", "gombat", "-bugs", bugs).Output()
	tests, testsErr := exec.Command("go", "test", "-C", "..", overlay, "./mbt", "-run", "Shrink").Output()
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

// writeOverlay returns the go command's flag for an overlay that replaces the list of passes.
func writeOverlay(dir string, source []byte) (string, error) {
	original, err := filepath.Abs(passesFile)
	if err != nil {
		return "", err
	}
	replacement, overlay := filepath.Join(dir, "shrink.go"), filepath.Join(dir, "overlay.json")
	config, err := json.Marshal(map[string]map[string]string{"Replace": {original: replacement}})
	return "-overlay=" + overlay, errors.Join(err, os.WriteFile(replacement, source, 0o600), os.WriteFile(overlay, config, 0o600))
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
