package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// measureCost compares the scheduler with free-running overlap, and the two builds after an edit. They take turns.
func measureCost(o options) error {
	const rounds = 5
	var bins [2]binary
	var err error
	scheduled := o
	scheduled.instrument = true
	for i, o := range []options{o, scheduled} {
		bins[i], err = build{pkg: "./clean"}.compile(o)
		if err != nil {
			return err
		}
	}
	var rates [2][]float64
	for round := range rounds {
		for i, o := range []options{o, scheduled} {
			o.tests = 5000
			one, err := bins[i].run("TestLRU", "", o.env(round+1)...)
			if err != nil {
				return err
			}
			rates[i] = append(rates[i], float64(one.Tests)/one.cpu.Seconds())
		}
	}
	free, controlled := median(rates[0]), median(rates[1])
	fmt.Printf("golang-lru, tests of 9 calls for a second of CPU: %.0f free-running, %.0f scheduled; ratio %.2f\n", free, controlled, controlled/free)
	return measureBuilds(o.work, rounds)
}

// measureBuilds edits a package in a copy of this module, and builds its tests. All of the module is instrumented.
func measureBuilds(work string, rounds int) error {
	gombat, err := filepath.Abs("../..")
	if err != nil {
		return err
	}
	module := filepath.Join(work, "module")
	if err := os.CopyFS(module, os.DirFS(".")); err != nil {
		return err
	}
	if err := os.Chdir(module); err != nil {
		return err
	}
	if _, err := command(nil, "go", "mod", "edit", "-replace", "github.com/gombat/gombat="+gombat); err != nil {
		return err
	}
	var seconds [2][]float64
	for round := range 2 * (rounds + 1) {
		edit := fmt.Sprintf("package planted\n\nvar Edited = %d\n", time.Now().UnixNano())
		if err := os.WriteFile("planted/edited.go", []byte(edit), 0o600); err != nil {
			return err
		}
		began, overlay := time.Now(), ""
		if round%2 == 1 {
			overlay, err = instrument(work, nil, "./...")
		}
		if err == nil {
			_, err = command(nil, "go", "test", "-c", "-overlay", overlay, "-o", filepath.Join(work, "planted.test"), "./planted")
		}
		if err != nil {
			return err
		}
		if round >= 2 { // the first of each fills the cache
			seconds[round%2] = append(seconds[round%2], time.Since(began).Seconds())
		}
	}
	ordinary, instrumented := median(seconds[0]), median(seconds[1])
	fmt.Printf("a build after an edit: %.2f s ordinary, %.2f s instrumented; ratio %.2f\n", ordinary, instrumented, instrumented/ordinary)
	return nil
}
