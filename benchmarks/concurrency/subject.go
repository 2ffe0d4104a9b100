package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/gombat/gombat/benchmarks/concurrency/trial"
)

// A build says how a package of subjects is compiled.
type build struct {
	pkg string
	// module, unless it is "", is used at this version in place of that in go.mod.
	module, version string
	race            bool
}

// A binary is a compiled package of subjects.
type binary struct{ path string }

// compile builds the tests of a package in a new folder under work.
func (b build) compile(work string) (binary, error) {
	dir, err := os.MkdirTemp(work, "build")
	if err != nil {
		return binary{}, err
	}
	var env []string
	if b.version != "" {
		modFile, err := b.modFile(dir)
		if err != nil {
			return binary{}, err
		}
		env = append(env, "GOFLAGS=-mod=mod -modfile="+modFile)
	}
	out := binary{filepath.Join(dir, "subject.test")}
	_, err = goCommand(env, "test", "-c", "-vet=off", fmt.Sprint("-race=", b.race), "-o", out.path, b.pkg)
	return out, err
}

// modFile writes a go.mod that replaces the module by its version, which a requirement could only raise.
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
	_, err := goCommand(nil, "mod", "edit", "-replace", b.module+"="+b.module+"@"+b.version, path)
	return path, err
}

func goCommand(env []string, args ...string) (string, error) {
	cmd := exec.CommandContext(context.Background(), "go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %v: %w", args, err)
	}
	return string(out), nil
}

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
	record := filepath.Join(dir, "record.json")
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
		o.Kind, o.Report, err = "crash or other failure", o.output, nil
	}
	return o, err
}
