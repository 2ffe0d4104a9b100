//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// waitLimit bounds every wait. Only a test that fails reaches it.
const waitLimit = 2 * time.Minute

// TestScripts runs testdata/script. There, $SAMPLE and $DISCOVERY are the fixture's packages
// as mbtrun build leaves them, and $SOURCE is their module; scripts only read these.
func TestScripts(t *testing.T) {
	env := prepareEvenIfShort(t)
	t.Parallel()
	dir, files := "testdata/script", []string(nil)
	if testing.Short() { // a pass, failures, a crash, and replaying
		for _, name := range []string{"pass", "failures", "fault_exit", "replay"} {
			files = append(files, filepath.Join(dir, name+".txtar"))
		}
		dir = "" // Files is used only without a Dir
	}
	testscript.Run(t, testscript.Params{
		Dir: dir, Files: files,
		Setup: func(e *testscript.Env) error {
			e.Vars, e.Values[job{}] = append(e.Vars, env...), &job{}
			for _, name := range []string{"source", "sample", "discovery"} {
				e.Setenv(strings.ToUpper(name), filepath.Join(shared, name))
			}
			return nil
		},
		Condition: func(name string) (bool, error) {
			switch name {
			case "cgo":
				return slices.Contains(env, "CGO_ENABLED=1"), nil
			case "modgraph": // the module cache has the go.mod of every module in the graph
				cmd := exec.Command("go", "mod", "graph")
				cmd.Env = env
				return cmd.Run() == nil, nil
			}
			return false, fmt.Errorf("unknown condition %q", name)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": positive(status), "checkout": positive(checkout), "summary": positive(summary),
			"steps": positive(steps), "await": positive(await), "gone": positive(gone),
			"signal": positive(sendSignal), "exited": positive(exited), "emptied": positive(emptied),
			"overlay": positive(overlay),
		},
	})
}

func positive(command func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("the command cannot be negated")
		}
		command(ts, args)
	}
}

// status N COMMAND... runs a command that must exit with status N.
func status(ts *testscript.TestScript, args []string) {
	got, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// checkout DIR [FILE...] makes a copy of the fixture's module that a script may change.
func checkout(ts *testscript.TestScript, args []string) {
	ts.Check(checkOut(ts.MkAbs(args[0]), args[1:]...))
}

// overlay sets $OVERLAY to what the last command has printed.
func overlay(ts *testscript.TestScript, _ []string) {
	ts.Setenv("OVERLAY", strings.TrimSpace(ts.ReadFile("stdout")))
}

// summary DIR prints DIR/summary.json with a line for each value, such as "runs.0.tests=8".
func summary(ts *testscript.TestScript, args []string) {
	var root any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(filepath.Join(args[0], "summary.json"))), &root))
	var flatten func(path string, v any)
	flatten = func(path string, v any) {
		if object, ok := v.(map[string]any); ok {
			for _, key := range slices.Sorted(maps.Keys(object)) {
				flatten(path+"."+key, object[key])
			}
		} else if list, ok := v.([]any); ok && len(list) > 0 {
			for i, item := range list {
				flatten(fmt.Sprint(path, ".", i), item)
			}
		} else {
			text, _ := json.Marshal(v)
			fmt.Fprintf(ts.Stdout(), "%s=%s\n", path[1:], text)
		}
	}
	flatten("", root)
}

// steps DIR prints the steps of each trace file of a campaign on a line, and sets $TRACE
// to the last file.
func steps(ts *testscript.TestScript, args []string) {
	paths, err := filepath.Glob(filepath.Join(ts.MkAbs(args[0]), "failures", "*"))
	ts.Check(err)
	for _, path := range paths {
		_, text, _ := strings.Cut(ts.ReadFile(path), "\nsteps:")
		fmt.Fprintln(ts.Stdout(), strings.Join(strings.Fields(strings.NewReplacer("- do:", "", "with:", "").Replace(text)), " "))
		ts.Setenv("TRACE", path)
	}
}

// eventually waits for a condition, in a script or in a test.
func eventually(t interface{ Fatalf(string, ...any) }, what string, holds func() bool) {
	for start := time.Now(); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > waitLimit {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

// await REGEXP FILE waits until a file matches.
func await(ts *testscript.TestScript, args []string) {
	pattern := regexp.MustCompile(args[0])
	eventually(ts, args[1], func() bool {
		data, _ := os.ReadFile(ts.MkAbs(args[1]))
		return pattern.Match(data)
	})
}

// emptied DIR waits until a folder is empty.
func emptied(ts *testscript.TestScript, args []string) {
	eventually(ts, args[0]+" to be emptied", func() bool {
		entries, err := os.ReadDir(ts.MkAbs(args[0]))
		return err == nil && len(entries) == 0
	})
}

func processIn(ts *testscript.TestScript, file string) int {
	pid, err := strconv.Atoi(strings.TrimSpace(ts.ReadFile(file)))
	ts.Check(err)
	return pid
}

// gone FILE waits until the process whose number is in a file has ended.
func gone(ts *testscript.TestScript, args []string) {
	pid := processIn(ts, args[0])
	eventually(ts, "the end of a process", func() bool { return hasEnded(pid) })
}

func hasEnded(pid int) bool {
	// In a container, there may be nobody to reap it.
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
}

// A job is the background command that a script signalled last.
type job struct{ *exec.Cmd }

// signal NAME [FILE] signals the script's background command, or the process whose number
// is in a file.
func sendSignal(ts *testscript.TestScript, args []string) {
	s := map[string]syscall.Signal{"INT": syscall.SIGINT, "TERM": syscall.SIGTERM, "KILL": syscall.SIGKILL}[args[0]]
	if len(args) > 1 {
		ts.Check(syscall.Kill(processIn(ts, args[1]), s))
	} else {
		signalled := ts.Value(job{}).(*job)
		signalled.Cmd = ts.BackgroundCmds()[0]
		ts.Check(signalled.Process.Signal(s))
	}
}

// exited N checks, after wait, the exit status of the command that was signalled.
func exited(ts *testscript.TestScript, args []string) {
	if got := strconv.Itoa(ts.Value(job{}).(*job).ProcessState.ExitCode()); got != args[0] {
		ts.Fatalf("exit status %s, want %s", got, args[0])
	}
}
