package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gombat/gombat/benchmarks/concurrency/libraries"
	"github.com/gombat/gombat/benchmarks/concurrency/planted"
	"github.com/gombat/gombat/benchmarks/concurrency/trial"
)

var preemptionCount = regexp.MustCompile(`its schedule has (\d+) preemption`)

// measureBugs prints a row for each bug. The medians are over the runs that have found it.
func measureBugs(o options) error {
	fmt.Println("| bug | found | median tests | median CPU seconds | fewest calls | fewest preemptions | exact replays |\n|---|--:|--:|--:|--:|--:|--:|")
	for _, bug := range slices.Concat(planted.Bugs, libraries.Bugs) {
		if !o.pattern.MatchString(bug.Name) {
			continue
		}
		bin, err := build{pkg: bug.Package, module: bug.Module, version: bug.Buggy}.compile(o)
		if err != nil {
			return err
		}
		outcomes, err := o.each(o.seeds, func(i int) (outcome, error) {
			return bin.run(bug.Test, "", append(o.env(i+1), trial.PlantBugs+"=1")...)
		})
		if err != nil {
			return err
		}
		failures := slices.DeleteFunc(outcomes, func(one outcome) bool { return one.Kind == "" })
		if i := slices.IndexFunc(failures, func(one outcome) bool { return one.Kind == crashed }); i >= 0 && o.instrument {
			return errors.New(failures[i].Report)
		}
		exact, err := countExactReplays(o, bin, bug, failures)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %d/%d | %s | %s |\n", bug.Name, len(failures), o.seeds, summarise(o, bug, failures), exact)
	}
	return nil
}

func summarise(o options, bug trial.Bug, failures []outcome) string {
	var tests, seconds []float64
	fewestCalls, fewestPreemptions := 0, 0
	for _, one := range failures {
		tests, seconds = append(tests, float64(one.Tests)), append(seconds, one.cpu.Seconds())
		preemptions := 0
		if match := preemptionCount.FindStringSubmatch(one.Report); match != nil {
			preemptions, _ = strconv.Atoi(match[1]) // it is all digits
		}
		if one.Calls > 0 && one.Calls <= bug.Calls {
			fewestCalls++
		}
		if one.Calls > 0 && preemptions <= bug.Preemptions && !one.Flaky {
			fewestPreemptions++
		}
		if o.verbose {
			fmt.Printf("%s\n(%d calls, %d preemptions, %.1f s)\n", one.Report, one.Calls, preemptions, one.Seconds)
		}
	}
	calls, preemptions := "", ""
	if o.shrink {
		calls = fmt.Sprint(fewestCalls)
	}
	if o.shrink && o.instrument {
		preemptions = fmt.Sprint(fewestPreemptions)
	}
	return fmt.Sprintf("%.0f | %.2f | %s | %s", median(tests), median(seconds), calls, preemptions)
}

// countExactReplays replays the first failure's file, and counts how often it fails by its own schedule.
func countExactReplays(o options, bin binary, bug trial.Bug, failures []outcome) (string, error) {
	if o.replays == 0 || len(failures) == 0 {
		return "", nil
	}
	replays, err := o.each(o.replays, func(int) (outcome, error) {
		return bin.run(bug.Test, failures[0].dir, append(o.env(1), "MBT_TESTS=0", trial.PlantBugs+"=1")...)
	})
	replays = slices.DeleteFunc(replays, func(one outcome) bool {
		return one.Kind != failures[0].Kind || strings.Contains(one.output, "diverged")
	})
	return fmt.Sprintf("%d/%d", len(replays), o.replays), err
}
