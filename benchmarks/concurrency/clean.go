package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

// measureClean prints a row for each correct system, and returns an error if one has failed.
func measureClean(o options) error {
	bin, err := build{pkg: "./clean", race: o.race}.compile(o.work)
	if err != nil {
		return err
	}
	listed, err := exec.CommandContext(context.Background(), bin.path, "-test.list", "^Test").Output()
	if err != nil {
		return err
	}
	var tests []string
	for _, test := range strings.Fields(string(listed)) {
		if o.pattern.MatchString(test) {
			tests = append(tests, test)
		}
	}
	fmt.Println("| system | tests | steps | seconds | false alarm | warnings |\n|---|--:|--:|--:|---|---|")
	_, err = o.each(len(tests), func(i int) (outcome, error) {
		one, err := bin.run(tests[i], "", o.env(1)...)
		fmt.Printf("| %s | %d | %d | %.1f | %s | %s |\n", strings.TrimPrefix(tests[i], "Test"), one.Tests, one.Steps, one.Seconds, one.Kind, strings.Join(one.Warnings, "; "))
		if one.Kind != "" {
			err = errors.Join(err, errors.New(one.Report))
		}
		return one, err
	})
	return err
}
