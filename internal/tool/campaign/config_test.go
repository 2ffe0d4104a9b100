package campaign

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/tally"
)

func readConfig(t *testing.T, path, text string) (*Options, error) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	var o Options
	return &o, o.ReadConfig(path)
}

func TestConfigAsPeopleWriteIt(t *testing.T) {
	const plain = `version: 1
packages: [./a]
seed: 42
tests: 1200
duration: 1h30m
memory-limit: 1.5GiB
race: true
min-coverage: {guards: 92.5}
models:
  queue: {disable: [pop]}
`
	path := filepath.Join(t.TempDir(), "campaign.yaml")
	want, err := readConfig(t, path, plain)
	if err != nil {
		t.Fatal(err)
	}
	if *want.Seed != 42 || want.All.Tests != 1200 || want.Duration != 90*time.Minute || *want.MemoryLimit != 3<<29 ||
		!want.Build.Race || want.All.MinCoverage[0].Percent != 92.5 || want.Models["queue"].Disable[0].Text != "pop" {
		t.Fatalf("misread: %+v", want)
	}
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + plain)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, text := range map[string]string{
		"Notepad":    "\uFEFF" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"PowerShell": string(wide),
		"quoted":     strings.NewReplacer("42", `"42"`, "true", "'true'").Replace(plain),
		"spelt out":  strings.NewReplacer("1200", "1_200", "1h30m", "1h 30m", "1.5GiB", "1.5 GiB", "92.5", "92.5 %", "true", "yes").Replace(plain),
		"no lists":   strings.NewReplacer("[", "", "]", "").Replace(plain),
	} {
		if got, err := readConfig(t, path, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v; want %+v", name, got, err, want)
		}
	}
}

func TestConfigMistakes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "campaign.yaml")
	for line, want := range map[string]string{
		"seed: 010":                    "no leading zero",
		"seed: -1":                     "not a whole number",
		"seed: 18446744073709551616":   "not a whole number",
		"tests: 1e6":                   "not a whole number",
		"tests: 1.000":                 "not a whole number",
		"tests: 1,000":                 "not a whole number",
		"tests:":                       "tests has no value",
		"duration: 30":                 "not a length of time",
		"duration: 3d":                 "72h",
		"memory-limit: 512":            "is no size",
		"race: maybe":                  "race: ",
		"run: (":                       "run: error parsing",
		"min-coverage: 90":             "must be a mapping",
		"min-coverage: {guards: 0.9}":  "could mean 0.9% or 90%",
		"min-coverage: {guard: 90}":    `did you mean "guards"`,
		"step_timeout: 1s":             `did you mean "step-timeout"`,
		"models: {queue: {seed: 1}}":   `unknown key "seed" in model "queue"`,
		"disable: [pop]":               "it belongs under a model",
		"models: [queue]":              "models maps each name to its settings",
		"models: {queue: , tests: 10}": "indent it under its model",
		"version: 1":                   "given twice",
	} {
		_, err := readConfig(t, path, "version: 1\n"+line)
		if err == nil || !strings.HasPrefix(err.Error(), path+":2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want line 2 and %q", line, err, want)
		}
	}
}

func FuzzConfig(f *testing.F) {
	f.Add("version: 1\npackages: [./a]\nrun: A|B\nseed: 42\nworkers: 2\nmemory-limit: 1.5GiB\nrace: yes\ntags: demo\ntests: 1_200\nduration: 1h 30m\n")
	f.Add("version: 1\nsteps: 9\nmin-coverage: &gates {guards: 92.5%}\nmodels:\n  queue: {disable: [pop], step-timeout: 0, fail-on-warnings: on, min-coverage: *gates}\n")
	f.Add("version: 1\nmodels: {!!binary /w==: , ? [a] : b}\n---\n")
	path := filepath.Join(f.TempDir(), "campaign.yaml")
	f.Fuzz(func(t *testing.T, text string) {
		o, err := readConfig(t, path, text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), path+":") {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		// What a campaign file may say, a checkpoint must be able to hold.
		for _, model := range append(slices.Collect(maps.Keys(o.Models)), "other") {
			r := &Run{Counts: &tally.Counts{}}
			r.Settings, _ = o.settingsFor(model, runner.Settings{}, 1)
			s := &State{Duration: o.Duration, Shard: Shard{Count: 1}, Runs: []*Run{r}}
			if _, err := json.Marshal(s); cmp.Or(err, s.check()) != nil || o.Workers < 0 || o.Workers > MaxWorkers {
				t.Errorf("%+v: %v, %v", o, err, s.check())
			}
		}
	})
}
