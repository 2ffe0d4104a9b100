package compat

import (
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gombat/gombat/internal/dev/usermod"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/tool/campaign"
)

// A user has a copy of the samples, as a module that has been upgraded to the present code.
type user struct {
	*testing.T
	dir, mbtrun string
	env         []string
}

func newUser(t *testing.T) user {
	goEnv, err := usermod.Env()
	env := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "MBT_") })
	u := user{t, t.TempDir(), mbtrun(t), append(env, goEnv...)}
	check(t, errors.Join(err,
		os.CopyFS(u.dir, os.DirFS(filepath.Join(root, samples))),
		os.CopyFS(u.dir, os.DirFS(filepath.Join(root, samples2))),
		os.CopyFS(u.dir, os.DirFS(filepath.Join(root, checkpoints))),
		usermod.Write(u.dir, "example.com/user"),
	))
	return u
}

// run returns the output of a command, which must exit with a status.
func (u user) run(status int, program string, args ...string) string {
	u.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = u.dir, u.env
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		u.Fatalf("%v: %v, want status %d\n%s", cmd, err, status, out)
	}
	return string(out)
}

func (u user) decode(into any, path ...string) {
	u.Helper()
	check(u.T, json.Unmarshal([]byte(read(u.T, u.dir, filepath.Join(path...))), into))
}

type failure struct {
	Kind, Message, File string
	Count               int
}

// failures returns those in a folder's summary.json, of which there must be some.
func (u user) failures(folder string) (all []failure) {
	var summary struct {
		Runs []struct{ Failures []failure }
	}
	u.decode(&summary, folder, "summary.json")
	for _, r := range summary.Runs {
		all = append(all, r.Failures...)
	}
	require.NotEmpty(u, all)
	return all
}

// steps returns a trace file without its comments and its layout.
func (u user) steps(folder, file string) string {
	t, err := trace.Read(filepath.Join(u.dir, folder, file))
	check(u.T, err)
	text, err := t.Encode()
	check(u.T, err)
	return string(text)
}

// includes reports whether a JSON value has all that an older one has. Objects may gain keys
// and lists items, and sentences of ours may be reworded.
func includes(now, old any) bool {
	switch old := old.(type) {
	case map[string]any:
		object, ok := now.(map[string]any)
		_, isWarning := old["model"]
		for key, v := range old {
			_, there := object[key]
			reworded := key == "unmet" || key == "message" && isWarning
			ok = ok && there && (reworded || includes(object[key], v))
		}
		return ok
	case []any:
		list, ok := now.([]any)
		for _, v := range old {
			ok = ok && slices.ContainsFunc(list, func(item any) bool { return includes(item, v) })
		}
		return ok
	}
	return now == old
}

func TestFoldersOpenWhole(t *testing.T) {
	t.Parallel()
	for _, folder := range []string{
		samples + "/finished", samples + "/interrupted", samples + "/merged", samples + "/dated",
		samples2 + "/nested", samples2 + "/scheduled", samples2 + "/covered", samples2 + "/suspended",
	} {
		dir := filepath.Join(root, folder)
		state, err := campaign.Load(dir)
		check(t, err)
		again, err := json.Marshal(state)
		var stored, kept any
		check(t, errors.Join(err, json.Unmarshal([]byte(read(t, dir, "campaign.json")), &stored), json.Unmarshal(again, &kept)))
		if !includes(kept, stored) {
			t.Errorf("something of %s is lost; it is written back as\n%s", folder, again)
		}
	}
}

func TestReportsAreWrittenAgain(t *testing.T) {
	t.Parallel()
	for folder, status := range map[string]int{"finished": 1, "interrupted": 2, "nested": 1, "scheduled": 1, "suspended": 2} {
		t.Run(folder, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			u.run(status, u.mbtrun, "merge", "--out", "new", folder)
			var old, now any
			u.decode(&old, folder, "summary.json")
			u.decode(&now, "new", "summary.json")
			if !includes(now, old) {
				t.Errorf("summary.json was\n%s\nand is now\n%s", read(t, u.dir, folder, "summary.json"), read(t, u.dir, "new", "summary.json"))
			}
			for _, f := range u.failures(folder) {
				require.Equal(t, u.steps(folder, f.File), u.steps("new", f.File))
				headline, _, _ := strings.Cut(f.Message, "\n")
				for _, report := range []string{"report.html", "junit.xml"} {
					require.Contains(t, html.UnescapeString(read(t, u.dir, "new", report)), headline, report)
				}
			}
		})
	}
}

func TestShardsAreMerged(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run(2, u.mbtrun, "merge", "--out", "new", "shard0", "shard1")
	var now, want any
	u.decode(&now, "new", "summary.json")
	check(t, json.Unmarshal([]byte(`{"complete": false, "missing": [0], "runs": [
		{"test": "TestSkipped", "seed": "7", "tests": 2, "steps": 0, "skipped": "no database"},
		{"test": "TestStore", "seed": "7", "tests": 1763, "steps": 5201, "failures": [
			{"kind": "assertion", "message": "too many", "count": 696, "steps": 2}, {"kind": "panic", "count": 64, "steps": 2}]}]}`), &want))
	if !includes(now, want) {
		t.Errorf("summary.json is\n%s\nwant in it %v", read(t, u.dir, "new", "summary.json"), want)
	}
}

func TestGraphsKeepTheirCounts(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for _, folder := range []string{"finished", "interrupted", "merged"} {
		dot := u.run(0, u.mbtrun, "graph", "--campaign", folder, "--model", "gate")
		// Each step of "force" panicked.
		i := slices.IndexFunc(u.failures(folder), func(f failure) bool { return f.Kind == "panic" })
		require.Regexp(t, fmt.Sprintf(`force.*\b%d\b`, u.failures(folder)[i].Count), strings.ReplaceAll(dot, ",", ""), folder)
	}
}

func TestFailuresReplay(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run(0, u.mbtrun, "build", "--out", "built", "./depot")
	for _, folder := range []string{"finished", "interrupted", "merged"} {
		for _, f := range u.failures(folder) {
			// Only the model's own words are compared, since ours may change.
			said := map[string]string{"assertion": f.Message, "error": "the can is empty", "panic": "the hinge broke", "crash": "no such hour"}[f.Kind]
			require.NotEmpty(t, said, f.Kind)
			require.Contains(t, u.run(1, u.mbtrun, "replay", "--built", "built", filepath.Join(folder, f.File)), said)
		}
	}
}

func TestGoTestReplaysWhatItSaved(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	const file = "testdata/mbt/TestDepot/deliver-25d9472b.yaml"
	saved, err := trace.Read(filepath.Join(u.dir, "depot", file))
	check(t, err)
	out := u.run(1, "go", "test", "-vet=off", "-run", "TestDepot", "./depot")
	require.Contains(t, out, saved.Failure)
	require.Contains(t, out, filepath.Base(file))
	require.NotContains(t, out, "MBT_SEED", "a search found the failure, and not the file")
}

func TestFailuresOfVersion2Replay(t *testing.T) {
	t.Parallel()
	for folder, build := range map[string][]string{"nested": {"./cart"}, "suspended": {"./kiln"}, "scheduled": {"--instrument", "./bank", "./bank"}} {
		u := newUser(t)
		u.run(0, u.mbtrun, append([]string{"build", "--out", "built"}, build...)...)
		for _, f := range u.failures(folder) {
			headline, _, _ := strings.Cut(f.Message, "\n")
			replayed := u.run(1, u.mbtrun, "replay", "--built", "built", filepath.Join(folder, f.File))
			require.Contains(t, replayed, headline)
			require.NotContains(t, replayed, "diverged")
		}
	}
}

func TestCodeCoverageKeepsItsMeaning(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run(0, u.mbtrun, "merge", "--out", "new", "covered")
	require.Equal(t, read(t, u.dir, "covered", "cover.out"), read(t, u.dir, "new", "cover.out"))
	var old, now any
	u.decode(&old, "covered", "summary.json")
	u.decode(&now, "new", "summary.json")
	require.True(t, includes(now, old), "summary.json is now\n%s", read(t, u.dir, "new", "summary.json"))
}
