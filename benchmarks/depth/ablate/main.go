// Command ablate measures the search without each of its strategies, and prints a Markdown table. It
// takes up to a minute for each. In the benchmarks module:
//
//	TMPDIR=/dev/shm go run ./depth/ablate
//	TMPDIR=/dev/shm go run ./depth/ablate -strategies 'swarm|shortcuts'
//
// It builds the other benchmarks with an overlay that adds a switch for each strategy, so the product
// needs none.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	searchDir  = "../internal/engine/search"
	switchFile = "package search\n\nimport \"os\"\n\nvar without = os.Getenv(\"ABLATE\")\n"
	mostTests  = 50_000
)

// A suite is a benchmark whose table has, in each row, a cost that a pattern matches.
type suite struct {
	command []string
	cost    *regexp.Regexp
}

var (
	lastCell = regexp.MustCompile(`(?m)\D(\d+) \|$`)
	planted  = &suite{[]string{"./bugs", "-shrink=false", "-tools=gombat", "-seeds=60", "-bugs=^(ring|tomb|proto|counter|handles$|lock|deep|six|power|sum|one-|launched)"}, bugCell}
	realBugs = &suite{[]string{"./bugs", "-shrink=false", "-tools=gombat", "-seeds=40", "-cap=0", "-bugs=^(gods|lru|afero|bbolt|iradix|radix|rate|billy|bitset|roaring|workiva)-"}, bugCell}
	bugCell  = regexp.MustCompile(`(?m)^\| \S+ \(\d+\) \| \d+/\d+, ≥?(\d+)`)
	deep     = &suite{[]string{"./depth", "-seeds=25", fmt.Sprint("-tests=", mostTests)}, lastCell}
	stages   = &suite{[]string{"./instrumented", "-seeds=25", "-tests=10000", "-fuzz-runs=0", "-rounds=0"}, regexp.MustCompile(`(?m)^\| \w+ \| \d+/\d+ \| ≥?(\d+)`)}
	suites   = []*suite{realBugs, planted, deep, stages}
)

var verbose = flag.Bool("v", false, "print the benchmarks' own tables to standard error")

func main() {
	filter := flag.String("strategies", "", "measure only the strategies whose names match this `regexp`")
	flag.Parse()
	if err := run(*filter); err != nil {
		fmt.Fprintln(os.Stderr, "ablate:", err)
		os.Exit(1)
	}
}

func run(filter string) (err error) {
	wanted, err := regexp.Compile(filter)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "ablate")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	overlay, err := writeOverlay(dir)
	if err != nil {
		return err
	}
	fmt.Println("| without | real bugs, steps | planted bugs, steps | deep problems, tests | handshakes, tests |\n|---|--:|--:|--:|--:|")
	for _, s := range slices.Concat([]strategy{{name: "nothing", suites: suites}}, strategies) {
		if !wanted.MatchString(s.name) {
			continue
		}
		row := "| " + s.name + " |"
		for _, suite := range suites {
			cell := ""
			if slices.Contains(s.suites, suite) {
				cell, err = suite.measure(overlay, s.name)
			}
			if err != nil {
				return err
			}
			row += " " + cell + " |"
		}
		fmt.Println(row)
	}
	return nil
}

// writeOverlay writes the search with its switches into a folder, and returns the overlay's path.
func writeOverlay(dir string) (string, error) {
	files := map[string]string{"ablate.go": switchFile}
	for _, s := range strategies {
		if files[s.file] == "" {
			source, err := os.ReadFile(filepath.Join(searchDir, s.file))
			if err != nil {
				return "", err
			}
			files[s.file] = string(source)
		}
		if strings.Count(files[s.file], s.before) != 1 {
			return "", fmt.Errorf("%s: %s does not have %q exactly once", s.name, s.file, s.before)
		}
		files[s.file] = strings.Replace(files[s.file], s.before, fmt.Sprintf("if without == %q { %s }\n%s", s.name, s.undo, s.before), 1)
	}
	replace := map[string]string{}
	for name, source := range files {
		original, err := filepath.Abs(filepath.Join(searchDir, name))
		replace[original] = filepath.Join(dir, name)
		if err := errors.Join(err, os.WriteFile(replace[original], []byte(source), 0o600)); err != nil {
			return "", err
		}
	}
	config, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	overlay := filepath.Join(dir, "overlay.json")
	return overlay, errors.Join(err, os.WriteFile(overlay, config, 0o600))
}

// measure returns the geometric mean of the suite's median costs. A miss counts with the whole budget.
func (s *suite) measure(overlay, without string) (string, error) {
	args := slices.Concat([]string{"run", "-overlay", overlay}, s.command)
	if s == stages { // it builds its subjects itself
		args = append(args, "-overlay", overlay)
	}
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "ABLATE="+without), os.Stderr
	table, err := cmd.Output()
	if *verbose {
		fmt.Fprintf(os.Stderr, "without %s:\n%s", without, table)
	}
	rows := s.cost.FindAllSubmatch(table, -1)
	if err != nil || len(rows) == 0 {
		return "", errors.Join(err, fmt.Errorf("%v without %s has printed:\n%s", s.command, without, table))
	}
	sum := 0.0
	for _, row := range rows {
		cost, _ := strconv.ParseFloat(string(row[1]), 64) // the patterns match only digits
		sum += math.Log(cost)
	}
	return fmt.Sprintf("%.0f", math.Exp(sum/float64(len(rows)))), nil
}
