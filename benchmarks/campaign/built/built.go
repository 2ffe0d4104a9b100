// Package built drives mbtrun as a user does, from a folder made by mbtrun build, so that
// no measurement includes the compiler.
package built

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

const module = "github.com/gombat/gombat"

// A Campaign is a temporary folder with a build, and room for the folders of its runs.
type Campaign struct{ dir string }

// New builds mbtrun, and with it the tests of a package, those tagged demo included. Its path
// is relative to benchmarks/campaign. The current folder must be in the benchmarks module.
func New(ctx context.Context, pkg string) (*Campaign, error) {
	root, err := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}", module).Output()
	if err != nil {
		return nil, fmt.Errorf("finding the module %s: %w", module, err)
	}
	dir, err := os.MkdirTemp("", "campaign")
	if err != nil {
		return nil, err
	}
	c := &Campaign{dir}
	// In the main module, since this one lacks the dependencies of mbtrun.
	err = Finish(exec.CommandContext(ctx, "go", "build", "-C", strings.TrimSpace(string(root)), "-o", dir, "./cmd/mbtrun"), 0)
	if err == nil {
		err = Finish(exec.CommandContext(ctx, c.Path("mbtrun"), "build", "--tags", "demo", "--out", c.Path("built"), path.Join(module, "benchmarks/campaign", pkg)), 0)
	}
	if err != nil {
		c.Remove()
		return nil, err
	}
	return c, nil
}

// Remove deletes the build and all runs.
func (c *Campaign) Remove() { _ = os.RemoveAll(c.dir) }

// Path returns the path of a name within the folder.
func (c *Campaign) Path(name string) string { return filepath.Join(c.dir, name) }

// Run returns the command that runs one test into the folder out, with a fixed seed.
func (c *Campaign) Run(ctx context.Context, test, out string, flags ...string) *exec.Cmd {
	args := []string{"run", "--built", c.Path("built"), "--run", "^" + test + "$", "--seed", fmt.Sprint(Seed), "--out", out}
	return exec.CommandContext(ctx, c.Path("mbtrun"), append(args, flags...)...)
}

// Seed is the seed of every run.
const Seed = 1

// Merge returns the command that merges shards into the folder out.
func (c *Campaign) Merge(ctx context.Context, out string, shards []string) *exec.Cmd {
	return exec.CommandContext(ctx, c.Path("mbtrun"), append([]string{"merge", "--out", out}, shards...)...)
}

// Finish runs a command, and returns an error with its output unless it exits with a status.
func Finish(cmd *exec.Cmd, status int) error {
	output, err := cmd.CombinedOutput()
	return Check(cmd, status, err, output)
}

// Check is Finish for a command that has been waited for, with the result err.
func Check(cmd *exec.Cmd, status int, err error, output []byte) error {
	if cmd.ProcessState.ExitCode() == status {
		return nil
	}
	return errors.Join(err, fmt.Errorf("%s %s: want exit status %d:\n%s", filepath.Base(cmd.Path), cmd.Args[1], status, output))
}
