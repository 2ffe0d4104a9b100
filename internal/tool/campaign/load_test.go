package campaign

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rs/zerolog"

	"github.com/gombat/gombat/internal/dev/mangle"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/host/store"
	"github.com/gombat/gombat/internal/tool/remote"
)

// The folders in testdata/version1 are as the first release stored them, and must never be
// changed or made again. Shard 0 was interrupted within a batch; shard 1 is complete.
const interrupted, finished = "testdata/version1/shard0", "testdata/version1/shard1"

func checkpointIn(t testing.TB, dir string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, checkpointName))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func loadText(t *testing.T, dir string, data []byte) (*State, error) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, checkpointName), data, 0o666); err != nil {
		t.Fatal(err)
	}
	return Load(dir)
}

func TestVersion1OpensWhole(t *testing.T) {
	for _, dir := range []string{interrupted, finished} {
		s, err := Load(dir)
		if err != nil {
			t.Fatal(err)
		}
		again, err := json.Marshal(s)
		var stored, kept any
		if err := cmp.Or(err, json.Unmarshal(checkpointIn(t, dir), &stored), json.Unmarshal(again, &kept)); err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual(stored, kept) {
			t.Errorf("%s is written back as\n%s", dir, again)
		}
	}
}

// The keys alone do not fix what the counters, the buckets and the kinds of choice stand for.
func TestVersion1KeepsItsMeaning(t *testing.T) {
	shards, _, err := loadShards([]string{interrupted, finished}, "")
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	r := (*State)(nil).plus(shards[0]).plus(shards[1]).Runs[1]
	for _, metric := range runner.Metrics() {
		for _, item := range r.Coverage().Items(metric) {
			fmt.Fprintln(&got, metric, item.Model, item.State, item.Transition, item.Outcome, item.Guard, item.Next, item.Count)
		}
	}
	for _, p := range r.Curve() {
		fmt.Fprintln(&got, p)
	}
	for _, f := range r.Failures() {
		text, err := f.Trace.Encode()
		fmt.Fprintf(&got, "%s %d %v\n%s", f.File, f.Count, err, text)
	}
	want, err := os.ReadFile("testdata/version1/meaning.txt")
	if diff := udiff.Unified("stored", "read", string(want), got.String()); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

// A field without a key would be stored under its Go name, which a renaming would change.
func TestEveryStoredFieldHasAKey(t *testing.T) {
	key := regexp.MustCompile(`^[a-z]+([A-Z][a-z]+)*(,|$)`)
	seen := map[reflect.Type]bool{reflect.TypeFor[trace.Choice](): true} // it writes itself
	var check func(reflect.Type)
	check = func(of reflect.Type) {
		for of.Kind() == reflect.Pointer || of.Kind() == reflect.Slice {
			of = of.Elem()
		}
		if of.Kind() != reflect.Struct || seen[of] {
			return
		}
		seen[of] = true
		for field := range of.Fields() {
			tag := field.Tag.Get("json")
			if tag == "-" || !field.IsExported() {
				continue
			}
			check(field.Type)
			if !field.Anonymous && !key.MatchString(tag) {
				t.Errorf("%v.%s has the key %q, want one in lowerCamelCase", of, field.Name, tag)
			}
		}
	}
	check(reflect.TypeFor[State]())
	check(reflect.TypeFor[tally.Model]())
}

func TestDamageIsNamed(t *testing.T) {
	dir := t.TempDir()
	for _, c := range []struct{ pattern, replacement, want string }{
		{`.{100}$`, "", "unexpected end"},
		{`"index":0`, `"index":2`, "there is no shard 2/2"},
		{`"from":\[0]`, `"from":[9]`, `model "skipped": transition "idle" leaves a state that is not there`},
		{`"to":1`, `"to":9`, "leads to a state that is not there"},
		{`"slots":\[\d+,`, `"slots":[`, "counts for"},
		{`"slots":\[`, `"slots":[-`, "a count is out of range"},
		{`"edge":0`, `"edge":99`, "Require"},
		{`"kind":"panic"`, `"kind":"../panic"`, "is no kind of failure"},
		{`"stride":2`, `"stride":0`, `run "example.com/fixture/store TestSkipped skipped": it has no batch`},
		{`"issued":\d+`, `"issued":0`, "not among those that it has begun"},
		{`"next":\d+`, `"next":99999`, "which is not in it"},
		{`"stepTimeout":\d+`, `"stepTimeout":null`, "step timeout is missing"},
	} {
		_, err := loadText(t, dir, regexp.MustCompile(c.pattern).ReplaceAll(checkpointIn(t, interrupted), []byte(c.replacement)))
		if err == nil || !strings.HasPrefix(err.Error(), filepath.Join(dir, checkpointName)+" is damaged: ") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s for %s: got %v, want the file and %q", c.replacement, c.pattern, err, c.want)
		}
	}
}

func TestOnlyResumingReadsTheSearchsMemory(t *testing.T) {
	dir := t.TempDir()
	foreign := strings.ReplaceAll(string(checkpointIn(t, interrupted)), `"memory":`, `"memory":"of another format","unused":`)
	s, err := loadText(t, dir, []byte(foreign))
	if err != nil {
		t.Fatal(err)
	}
	reportOn(t, s)
	if _, _, err := loadShards([]string{dir, finished}, ""); err != nil {
		t.Errorf("it cannot be merged: %v", err)
	}
	if err := s.checkResumable(dir); err == nil || !strings.HasPrefix(err.Error(), filepath.Join(dir, checkpointName)+" is damaged: ") {
		t.Errorf("on resuming got %v, want the file named as damaged", err)
	}
}

func TestHugeCheckpointIsRefusedUnread(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, checkpointName)
	if err := cmp.Or(os.WriteFile(path, nil, 0o666), os.Truncate(path, store.MaxJSONSize+1)); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(dir); err == nil || !strings.Contains(err.Error(), "limit of 1 GiB") {
		t.Errorf("got %v, want the limit", err)
	}
}

func FuzzCheckpoint(f *testing.F) {
	dir := f.TempDir()
	other, err := Load(finished)
	if err != nil {
		f.Fatal(err)
	}
	mangle.Fuzz(f, checkpointIn(f, interrupted), func(t *testing.T, data []byte) {
		s, err := loadText(t, dir, data)
		if err != nil {
			if !strings.HasPrefix(err.Error(), filepath.Join(dir, checkpointName)) {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		sum := (*State)(nil).plus(s)
		if s.difference(other) == "" {
			sum.plus(other).Complete = true // which brings the gates in
		}
		reportOn(t, s)
		summaryOf(sum)
		c := &coordinator{Observer: Observer{Log: zerolog.Nop()}, state: s, workers: 2, began: time.Now()}
		for range 8 { // as far as a resumed campaign gets without a worker
			c.nextTask(&remote.Worker{})
		}
		c.progress()
		if s.check() != nil {
			t.Errorf("once resumed, it would not load: %v", s.check())
		}
	})
}

// reportOn makes all that is written of a state.
func reportOn(t *testing.T, s *State) {
	snap, err := snapshotOf(s)
	if err != nil {
		t.Fatal(err)
	}
	for name, trace := range snap.traces {
		_, _ = trace.Encode()
		if path.Dir(name) != failuresName {
			t.Errorf("a trace would be written to %q", name)
		}
	}
	junit, junitErr := s.junit("out", "")
	_, err = json.Marshal(summaryOf(s))
	if err := cmp.Or(err, junitErr, xml.Unmarshal(junit, new(struct{}))); err != nil {
		t.Error(err)
	}
	s.Text("out", "")
	for _, r := range s.Runs {
		r.Curve()
	}
}
