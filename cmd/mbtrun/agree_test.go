//go:build unix

package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Each Go test of the package agree says in its name whether it passes. go test and mbtrun must
// both come to that verdict, and mbtrun must fail again on the trace files that either has saved.
func TestGoTestAndMbtrunAgree(t *testing.T) {
	env := prepare(t)
	t.Parallel()
	module := t.TempDir()
	require.NoError(t, checkOut(module))
	pkg := filepath.Join(module, "agree")
	run := func(t *testing.T, program string, args ...string) (status int, output string) {
		cmd := exec.Command(program, args...)
		cmd.Dir, cmd.Env = pkg, env
		out, err := cmd.CombinedOutput()
		if _, exited := errors.AsType[*exec.ExitError](err); !exited {
			require.NoError(t, err)
		}
		return cmd.ProcessState.ExitCode(), string(out)
	}
	built := filepath.Join(module, "built")
	status, output := run(t, "mbtrun", "build", "--out", built, ".")
	require.Zero(t, status, output)
	binary := filepath.Join(built, "0-agree.test")
	_, names := run(t, binary, "-test.list", ".")
	require.NotEmpty(t, names)
	for _, name := range strings.Fields(names) {
		t.Run(name, func(t *testing.T) {
			want := passed
			if strings.HasPrefix(name, "TestFails") {
				want = failed
			}
			out := t.TempDir()
			status, output := run(t, "mbtrun", "run", "--built", built, "--run", "^"+name+"$", "--out", out)
			assert.Equal(t, want, status, "mbtrun run:\n%s", output)
			if !strings.Contains(name, "MapOrder") {
				assert.NotContains(t, output, "flaky")
			}
			status, output = run(t, binary, "-test.run", "^"+name+"$")
			assert.Equal(t, want, status, "go test:\n%s", output)
			for _, dir := range []string{filepath.Join(out, "failures"), filepath.Join(pkg, "testdata", "mbt", name)} {
				if files, _ := os.ReadDir(dir); len(files) > 0 && want == failed {
					status, output = run(t, "mbtrun", "replay", "--built", built, "--run", "^"+name+"$", dir)
					assert.Equal(t, failed, status, "mbtrun replay:\n%s", output)
					assert.NotContains(t, output, "does not fit")
				}
			}
		})
	}
}
