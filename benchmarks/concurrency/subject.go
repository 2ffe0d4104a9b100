package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gombat/gombat/benchmarks/concurrency/trial"
)

// A build says how a package of subjects is compiled.
type build struct {
	pkg string
	// module, unless it is "", is used at this version in place of that in go.mod.
	module, version string
}

// A binary is a compiled package of subjects.
type binary struct{ path string }

// compile builds the tests of a package in a new folder under the options' own.
func (b build) compile(o options) (binary, error) {
	dir, err := os.MkdirTemp(o.work, "build")
	if err != nil {
		return binary{}, err
	}
	var env []string
	if b.version != "" && !o.newest {
		modFile, err := b.modFile(dir)
		if err != nil {
			return binary{}, err
		}
		env = append(env, "GOFLAGS=-buildvcs=false -modfile="+modFile)
	}
	out := binary{filepath.Join(dir, "subject.test")}
	args := []string{"test", "-c", "-vet=off", fmt.Sprint("-race=", o.race), "-o", out.path}
	if o.instrument {
		overlay, err := b.instrument(o.work, env)
		if err != nil {
			return binary{}, err
		}
		args = append(args, "-overlay", overlay)
	}
	_, err = command(env, "go", append(args, b.pkg)...)
	return out, err
}

// instrument returns an overlay for the package, and for all that it imports from other modules than Gombat
// and its dependencies.
func (b build) instrument(work string, env []string) (string, error) {
	const ofModules = "-f={{if and .Module (not .ForTest)}}{{.ImportPath}}{{end}}"
	all, err := command(env, "go", "list", "-deps", "-test", ofModules, b.pkg)
	if err != nil {
		return "", err
	}
	ours, err := command(env, "go", "list", "-deps", ofModules, "./trial")
	if err != nil {
		return "", err
	}
	paths := slices.DeleteFunc(strings.Fields(all), func(path string) bool {
		return slices.Contains(strings.Fields(ours), path) || strings.HasSuffix(path, ".test")
	})
	return instrument(work, env, append(paths, b.pkg)...)
}

// instrument returns the overlay for some patterns. It builds mbtrun in the folder work, unless it is there.
func instrument(work string, env []string, patterns ...string) (string, error) {
	mbtrun := filepath.Join(work, "mbtrun")
	if _, err := os.Stat(mbtrun); err != nil {
		if _, err := command(nil, "go", "build", "-C", "../..", "-o", mbtrun, "./cmd/mbtrun"); err != nil {
			return "", err
		}
	}
	overlay, err := command(env, mbtrun, append([]string{"instrument"}, patterns...)...)
	return strings.TrimSpace(overlay), err
}

// modFile writes a go.mod that has all that the package's tests need. It replaces the module, if there is one,
// by its version, which a requirement could only raise.
func (b build) modFile(dir string) (string, error) {
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(name)
		if err != nil {
			return "", err
		}
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			return "", err
		}
	}
	path := filepath.Join(dir, "go.mod")
	var err error
	if b.module != "" {
		_, err = command(nil, "go", "mod", "edit", "-replace", b.module+"="+b.module+"@"+b.version, path)
	}
	if err == nil { // this completes the two files
		_, err = command(nil, "go", "list", "-mod=mod", "-modfile", path, "-deps", "-test", b.pkg)
	}
	return path, err
}

func command(env []string, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(context.Background(), program, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %v: %w", program, args, err)
	}
	return string(out), nil
}

// crashed is the kind of a failure that Gombat has not reported, such as a panic on a goroutine that it does not control.
const crashed = "crash or other failure"

// An outcome is the result of running a subject in a process of its own.
type outcome struct {
	trial.Record
	cpu    time.Duration
	output string
	dir    string // the working folder, which has the trace file of a failure
}

// run runs one Go test in a folder; in a new one if dir is "".
func (b binary) run(test, dir string, env ...string) (o outcome, err error) {
	if dir == "" {
		dir, err = os.MkdirTemp(filepath.Dir(b.path), "run")
		if err != nil {
			return o, err
		}
	}
	record := filepath.Join(dir, rand.Text()+".json")
	defer func() { _ = os.Remove(record) }() // a crash leaves none
	cmd := exec.CommandContext(context.Background(), b.path, "-test.run", "^"+test+"$", "-test.timeout", "2h")
	cmd.Dir, cmd.Env = dir, append(append(os.Environ(), env...), trial.RecordFile+"="+record)
	output, runErr := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		return o, runErr
	}
	o = outcome{cpu: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), output: string(output), dir: dir}
	data, err := os.ReadFile(record)
	if err == nil {
		err = json.Unmarshal(data, &o.Record)
	}
	if runErr != nil && o.Kind == "" {
		o.Kind, o.Report, err = crashed, o.output, nil
	}
	return o, err
}
