//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"
)

// shopRun is what these tests read of a run in summary.json.
type shopRun struct {
	Tests, Steps       int64
	Failures, Warnings []struct{ Kind string }
}

// shops runs campaigns of the fixture's two shops: one that crashes rarely, and a slow one.
type shops struct {
	env []string
	dir string
}

func (s shops) command(args ...string) *exec.Cmd {
	cmd := exec.Command("mbtrun", args...)
	cmd.Env, cmd.Dir = append(s.env, "TMPDIR="+s.dir), s.dir
	return cmd
}

func (s shops) campaign(out string, flags ...string) *exec.Cmd {
	return s.command(append([]string{"run", "--built", filepath.Join(shared, "sample"), "--run", "^TestShop", "--seed", "42", "--tests", "700", "--out", out}, flags...)...)
}

// finish runs a command, which must find failures, and returns the summary in its folder,
// followed by the curves.
func (s shops) finish(t *testing.T, cmd *exec.Cmd, out string) []byte {
	t.Helper()
	if output, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != failed {
		t.Fatalf("%v: %v, want exit status %d\n%s", cmd, err, failed, output)
	}
	data, err := os.ReadFile(filepath.Join(s.dir, out, "summary.json"))
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range mustLoad(t, filepath.Join(s.dir, out)).Runs {
		data = fmt.Appendln(data, strings.ReplaceAll(fmt.Sprint(r.Curve()), "} ", "}\n"))
	}
	return data
}

func TestSameSummaryHoweverItIsRun(t *testing.T) {
	s := shops{prepare(t), t.TempDir()}
	t.Parallel()
	want := s.finish(t, s.campaign("one", "--workers", "1"), "one")
	var summary struct{ Runs []shopRun }
	if err := json.NewDecoder(bytes.NewReader(want)).Decode(&summary); err != nil {
		t.Fatal(err)
	}
	if r := summary.Runs[0]; r.Tests != 700 || len(r.Failures) != 2 || len(r.Warnings) != 1 || !bytes.Contains(want, []byte(`"crash"`)) {
		t.Fatalf("the fixture should give 700 tests, an assertion, a crash and a warning:\n%s", want)
	}
	same := func(t *testing.T, got []byte) {
		t.Helper()
		if diff := udiff.Unified("one worker", t.Name(), string(want), string(got)); diff != "" {
			t.Error(diff)
		}
	}

	t.Run("two workers", func(t *testing.T) { same(t, s.finish(t, s.campaign("two", "--workers", "2"), "two")) })

	t.Run("three shards", func(t *testing.T) {
		for i := range 3 {
			out := fmt.Sprint("shard", i)
			s.finish(t, s.campaign(out, "--shard", fmt.Sprint(i, "/3")), out)
		}
		same(t, s.finish(t, s.command("merge", "--out", "sum", "shard2", "shard0", "shard1"), "sum"))
	})

	t.Run("twenty kills", func(t *testing.T) {
		moments := rand.New(rand.NewPCG(1, 2))
		for kill := range 20 {
			cmd := s.campaign("killed", "--resume", "--workers", fmt.Sprint(1+kill%2))
			var output bytes.Buffer
			cmd.Stderr = &output
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			// Few lives are long enough for a checkpoint with progress, so that some work
			// is left for the last.
			life := time.Duration(moments.IntN(400)) * time.Millisecond
			if kill%7 == 3 {
				life += 1200 * time.Millisecond
			}
			timer := time.AfterFunc(life, func() { _ = cmd.Process.Kill() })
			if err := cmd.Wait(); cmd.ProcessState.ExitCode() > failed {
				t.Fatalf("after %d kills: %v\n%s", kill, err, &output)
			}
			timer.Stop()
		}
		same(t, s.finish(t, s.campaign("killed", "--resume"), "killed"))
	})

	t.Run("Explore", func(t *testing.T) {
		path := filepath.Join(s.dir, "explored.json")
		cmd := exec.Command(filepath.Join(shared, "sample", "0-sample.test"), "-test.run=TestExploreShop")
		cmd.Env = append(s.env, "EXPLORED="+path)
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		var explored shopRun
		data, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(data, &explored)
		}
		if r := summary.Runs[1]; err != nil || r.Tests != explored.Tests || r.Steps != explored.Steps {
			t.Errorf("the campaign made %d tests and %d steps; Explore made %s (%v)", r.Tests, r.Steps, data, err)
		}
	})
}
