//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gombat/gombat/internal/tool/campaign"
)

// killed is what package os gives as the exit status after a signal.
const killed = -1

// expect runs a command, and returns its exit status, which must be one of some.
func expect(t testing.TB, cmd *exec.Cmd, statuses ...int) int {
	t.Helper()
	output, _ := cmd.CombinedOutput()
	require.Contains(t, statuses, cmd.ProcessState.ExitCode(), "%v\n%s", cmd, output)
	return cmd.ProcessState.ExitCode()
}

// refuses runs a command that must say why it will not, and leave its folder as it was.
func (l *life) refuses(t testing.TB, cmd *exec.Cmd, out, why string) {
	t.Helper()
	look := func() []any {
		_, err := os.Stat(filepath.Join(l.dir, out))
		return []any{err == nil, filesIn(t, filepath.Join(l.dir, out), "[^.]*.*", "failures/*")}
	}
	before := look()
	output, _ := cmd.CombinedOutput()
	require.Equal(t, unusable, cmd.ProcessState.ExitCode(), "%s", output)
	require.Contains(t, string(output), why)
	require.Equal(t, before, look())
}

// A heldCommand is an mbtrun whose tests pass through the fixture's turnstile.
type heldCommand struct {
	cmd       *exec.Cmd
	turnstile string
	output    bytes.Buffer
	done      chan struct{}
	worker    int // the process that was held up first; 0 if none was
}

// startHeld returns when a command's tests have used up their tickets, or it has ended.
func startHeld(t testing.TB, cmd *exec.Cmd, tickets int) *heldCommand {
	h := &heldCommand{cmd: cmd, turnstile: t.TempDir(), done: make(chan struct{})}
	require.NoError(t, os.WriteFile(filepath.Join(h.turnstile, "shut"), nil, 0o666))
	cmd.Env = append(cmd.Env, "TURNSTILE="+h.turnstile, fmt.Sprint("TICKETS=", tickets))
	cmd.Stdout, cmd.Stderr = &h.output, &h.output
	require.NoError(t, cmd.Start())
	go func() {
		_ = cmd.Wait() // ProcessState has the outcome
		close(h.done)
	}()
	t.Cleanup(func() {
		h.signal(syscall.SIGKILL)
		<-h.done
	})
	eventually(t, "the turnstile", func() bool {
		data, _ := os.ReadFile(filepath.Join(h.turnstile, "first"))
		h.worker, _ = strconv.Atoi(strings.TrimSpace(string(data)))
		return h.worker > 0 || h.ended()
	})
	return h
}

func (h *heldCommand) ended() bool {
	select {
	case <-h.done:
		return true
	default:
		return false
	}
}

func (h *heldCommand) signal(s syscall.Signal) { _ = h.cmd.Process.Signal(s) } // it may have ended

func (h *heldCommand) release(t testing.TB, slowly bool) {
	name := "open"
	if slowly {
		name = "slow"
	}
	require.NoError(t, os.Rename(filepath.Join(h.turnstile, "shut"), filepath.Join(h.turnstile, name)))
}

// wait returns the exit status, which must be one of some.
func (h *heldCommand) wait(t testing.TB, statuses ...int) int {
	t.Helper()
	eventually(t, "the end of mbtrun", h.ended)
	require.Contains(t, statuses, h.cmd.ProcessState.ExitCode(), "%v\n%s", h.cmd, &h.output)
	return h.cmd.ProcessState.ExitCode()
}

func (h *heldCommand) awaitEndOfWorker(t testing.TB) {
	eventually(t, "the end of a worker", func() bool { return h.worker == 0 || hasEnded(h.worker) })
}

// results are the files, by name, that must not depend on a campaign's history.
type results map[string]string

func resultsIn(t testing.TB, dir string) results {
	return filesIn(t, dir, "summary.json", "failures/*")
}

func filesIn(t testing.TB, dir string, patterns ...string) results {
	files := results{}
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(filepath.Join(dir, pattern))
		for _, path := range paths {
			data, err := os.ReadFile(path)
			require.NoError(t, err)
			files[path[len(dir)+1:]] = string(data)
		}
	}
	return files
}

func mustLoad(t testing.TB, dir string) *campaign.State {
	t.Helper()
	state, err := campaign.Load(dir)
	require.NotNil(t, state, "no campaign in %s: %v", dir, err)
	return state
}

func testsIn(state *campaign.State) (tests int64) {
	for _, r := range state.Runs {
		tests += r.Total().Tests
	}
	return tests
}

// checkReports checks that a folder's summary tells of its checkpoint, and of its trace files.
func checkReports(t testing.TB, dir string, state *campaign.State) {
	t.Helper()
	var summary struct {
		Complete bool
		Runs     []struct {
			Tests    int64
			Failures []struct{ File string }
		}
	}
	files := resultsIn(t, dir)
	require.NoError(t, json.Unmarshal([]byte(files["summary.json"]), &summary))
	require.Equal(t, state.Complete, summary.Complete)
	named := []string{"summary.json"}
	for i, r := range summary.Runs {
		require.Equal(t, state.Runs[i].Total().Tests, r.Tests)
		for _, f := range r.Failures {
			named = append(named, f.File)
		}
	}
	require.ElementsMatch(t, named, slices.Collect(maps.Keys(files)), "the trace files are not those that the summary names")
}
