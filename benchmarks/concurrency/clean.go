package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gombat/gombat/benchmarks/concurrency/libraries"
)

// A system is a correct one, with the Go test of its model.
type system struct {
	name, test string
	bin        binary
}

// measureClean prints a row for each correct system, and returns an error if one has failed.
func measureClean(o options) error {
	systems, err := cleanSystems(o)
	if err != nil {
		return err
	}
	fmt.Println("| system | tests | steps | CPU seconds | false alarm | warnings |\n|---|--:|--:|--:|---|---|")
	_, err = o.each(len(systems), func(i int) (outcome, error) {
		one, err := systems[i].bin.run(systems[i].test, "", o.env(1)...)
		if one.Tests == 0 && one.Kind == "" { // it is skipped with these options
			return one, nil
		}
		fmt.Printf("| %s | %d | %d | %.1f | %s | %s |\n", systems[i].name, one.Tests, one.Steps, one.cpu.Seconds(), one.Kind, strings.Join(one.Warnings, "; "))
		if one.Kind != "" {
			err = errors.Join(err, errors.New(one.Report))
		}
		return one, err
	})
	return err
}

func cleanSystems(o options) (systems []system, err error) {
	bin, err := build{pkg: "./clean"}.compile(o)
	if err != nil {
		return nil, err
	}
	listed, err := command(nil, bin.path, "-test.list", "^Test")
	if err != nil {
		return nil, err
	}
	for _, test := range strings.Fields(listed) {
		if name := "clean " + strings.TrimPrefix(test, "Test"); o.pattern.MatchString(name) {
			systems = append(systems, system{name, test, bin})
		}
	}
	for _, bug := range libraries.Bugs {
		if name := "fixed " + bug.Name; bug.Fixed != "" && o.pattern.MatchString(name) {
			bin, err := build{pkg: bug.Package, module: bug.Module, version: bug.Fixed}.compile(o)
			if err != nil {
				return nil, err
			}
			systems = append(systems, system{name, bug.Test, bin})
		}
	}
	return systems, nil
}
