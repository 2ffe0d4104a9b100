package main

import (
	"fmt"
	"slices"

	"github.com/gombat/gombat/benchmarks/concurrency/libraries"
	"github.com/gombat/gombat/benchmarks/concurrency/planted"
	"github.com/gombat/gombat/benchmarks/concurrency/trial"
)

// measureBugs prints a row for each bug.
func measureBugs(o options) error {
	fmt.Println("| bug | found | with the fewest calls | median tests | median seconds, with shrinking |\n|---|--:|--:|--:|--:|")
	for _, bug := range slices.Concat(planted.Bugs, libraries.Bugs) {
		if !o.pattern.MatchString(bug.Name) {
			continue
		}
		bin, err := build{pkg: bug.Package, module: bug.Module, version: bug.Buggy, race: o.race}.compile(o.work)
		if err != nil {
			return err
		}
		outcomes, err := o.each(o.seeds, func(i int) (outcome, error) {
			return bin.run(bug.Test, "", append(o.env(i+1), trial.PlantBugs+"=1")...)
		})
		if err != nil {
			return err
		}
		var tests, seconds []float64
		fewest := 0
		for _, one := range outcomes {
			if one.Kind == "" {
				continue
			}
			tests, seconds = append(tests, float64(one.Tests)), append(seconds, one.Seconds)
			if one.Calls > 0 && one.Calls <= bug.Calls {
				fewest++
			}
			if o.verbose {
				fmt.Printf("%s\n(%.1f s)\n", one.Report, one.Seconds)
			}
		}
		fmt.Printf("| %s | %d/%d | %d | %.0f | %.2f |\n", bug.Name, len(tests), o.seeds, fewest, median(tests), median(seconds))
	}
	return nil
}
