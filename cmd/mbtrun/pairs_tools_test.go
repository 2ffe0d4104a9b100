//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// A ledgerModule is a user's module with the packages ledger and pairs.
type ledgerModule struct {
	dir string
	env []string
}

func newLedgerModule(t *testing.T, env []string) ledgerModule {
	m := ledgerModule{filepath.Join(t.TempDir(), "module"), env}
	require.NoError(t, checkOut(m.dir))
	require.NoError(t, os.CopyFS(filepath.Join(m.dir, "ledger"), os.DirFS("../../mbt/testdata/ledger")))
	require.NoError(t, os.CopyFS(filepath.Join(m.dir, "pairs"), os.DirFS("testdata/pairs")))
	return m
}

// with returns the module with more variables.
func (m ledgerModule) with(variables ...string) ledgerModule {
	return ledgerModule{m.dir, slices.Concat(m.env, variables)}
}

// of returns the module with the models that its Go tests are to run.
func (m ledgerModule) of(models ...string) ledgerModule {
	return m.with("MODELS=" + strings.Join(models, " "))
}

func (m ledgerModule) command(args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = m.dir, slices.Clip(m.env)
	return cmd
}

// run returns the output of a command, which must exit with a status.
func (m ledgerModule) run(t *testing.T, status int, args ...string) string {
	t.Helper()
	cmd := m.command(args...)
	output, _ := cmd.CombinedOutput()
	require.Equal(t, status, cmd.ProcessState.ExitCode(), "%v\n%s", cmd, output)
	return string(output)
}

// build returns a folder from mbtrun build.
func (m ledgerModule) build(t *testing.T, flags ...string) string {
	t.Helper()
	built := filepath.Join(t.TempDir(), "built")
	m.of("any").run(t, 0, slices.Concat([]string{"mbtrun", "build", "--out", built, "./pairs"}, flags)...)
	return built
}

// withBugs returns each model, and the same with its bug.
func withBugs(models ...string) (both []string) {
	for _, model := range models {
		both = append(both, model, model+"-bug")
	}
	return both
}

// campaignOf returns the command for a campaign. Its budget meets the rarest of the bugs many times.
func campaignOf(built, out string, flags ...string) []string {
	return slices.Concat([]string{"mbtrun", "run", "--built", built, "--seed", "1", "--tests", "300", "--out", out}, flags)
}

// mustWork runs some models with their bugs and without, and then replays the failures.
func (m ledgerModule) mustWork(t *testing.T, built string, flags []string, models ...string) {
	t.Helper()
	m, out := m.of(withBugs(models...)...), t.TempDir()
	m.run(t, 1, campaignOf(built, out, flags...)...)
	failures := mustHaveFoundBugs(t, out, len(models))
	replayed := m.run(t, 1, "mbtrun", "replay", "--built", built, out)
	if failures > 1 {
		require.Contains(t, replayed, fmt.Sprintf("%d of %[1]d files failed", failures))
	}
	require.NotContains(t, replayed, "note:")
}

// mustHaveFoundBugs checks that in a campaign, just the models with bugs have failed, and that the failures are
// shrunk. It returns their number.
func mustHaveFoundBugs(t *testing.T, out string, bugs int) (failures int) {
	t.Helper()
	var summary struct {
		Runs []struct {
			Test     string
			Warnings []any
			Failures []struct {
				Kind  string
				Steps int
				Flaky bool
			}
		}
	}
	data, err := os.ReadFile(filepath.Join(out, "summary.json"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &summary))
	require.Len(t, summary.Runs, 2*bugs)
	for _, run := range summary.Runs {
		has := func(word string) bool { return strings.Contains(run.Test, word) }
		if !has("bug") {
			require.Empty(t, run.Failures, run.Test)
			require.Empty(t, run.Warnings, run.Test)
			continue
		}
		require.NotEmpty(t, run.Failures, run.Test)
		steps := 1
		for _, word := range []string{"calls", "children"} {
			if has(word) {
				steps++
			}
		}
		for _, f := range run.Failures {
			require.Equal(t, steps, f.Steps, run.Test)
			require.False(t, f.Flaky, run.Test)
			require.Equal(t, has("crash"), f.Kind == "crash", run.Test)
			require.Equal(t, has("race") || has("unguarded"), f.Kind == "race", run.Test)
		}
		failures += len(run.Failures)
	}
	return failures
}

// goTestOf returns the module's folder changed to an empty one, and the test binary of a build, which
// then saves its failures there.
func (m ledgerModule) goTestOf(t *testing.T, built string) (ledgerModule, string) {
	return ledgerModule{t.TempDir(), m.env}, filepath.Join(built, "0-pairs.test")
}

// mustWorkUnderGoTest runs a Go test that must pass with a model, find its bug, save that, and fail by the saved file alone.
func (m ledgerModule) mustWorkUnderGoTest(t *testing.T, binary, model string) {
	t.Helper()
	m.of(model).with("MBT_TESTS=100").run(t, 0, binary, "-test.run=TestLedger")
	m = m.of(model + "-bug")
	require.Contains(t, m.run(t, 1, binary, "-test.run=TestLedger"), "trace: testdata/mbt/TestLedger/")
	require.Contains(t, m.with("MBT_TESTS=0").run(t, 1, binary, "-test.run=TestLedger"), "trace: testdata/mbt/TestLedger/")
}
