package subjects

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gombat/gombat/mbt"
)

func TestSuitesPassAndRevealNothing(t *testing.T) {
	for _, s := range All() {
		t.Run(s.Name, func(t *testing.T) {
			paths, _ := filepath.Glob(filepath.Join("testdata", "mbt", "Test"+s.Name, "*.yaml"))
			if len(paths) < 8 || len(paths) > 20 {
				t.Fatalf("the suite has %d tests, want 8 to 20", len(paths))
			}
			var suite []mbt.Option
			for _, path := range paths {
				if v, err := s.Judge(t.Context(), path); err != nil || v.Reveals {
					t.Fatalf("%s: got %+v, %v", path, v, err)
				}
				test, err := mbt.ReadTrace(path)
				if err != nil {
					t.Fatal(err)
				}
				suite = append(suite, mbt.Replay(test))
			}
			mbt.Run(t, s.model(faulty, nil), suite...)
		})
	}
}

func TestEachFaultIsRevealed(t *testing.T) {
	for _, s := range All() {
		for _, name := range s.Faults {
			path := filepath.Join("testdata", "faults", s.Name, name+".yaml")
			if v, err := s.Judge(t.Context(), path); err != nil || !v.Reveals || !slices.Equal(v.Faults, []string{name}) {
				t.Errorf("%s: got %+v, %v; want this fault alone", path, v, err)
			}
		}
	}
}

func TestTwinsDoNotFail(t *testing.T) {
	for _, s := range All() {
		result, err := mbt.Explore(t.Context(), s.model(twin, nil), mbt.Seed(1), mbt.Tests(100))
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range result.Failures {
			if !strings.Contains(f.Message, "stands for an empty stack") {
				t.Errorf("%s: %v", s.Name, f)
			}
		}
	}
}

func TestJudgeRefusesMisfit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "misfit.yaml")
	if err := os.WriteFile(path, []byte("version: 1\nmodel: stack\nsteps: [{do: shove}]\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if v, err := All()[0].Judge(t.Context(), path); err == nil || !strings.Contains(err.Error(), "shove") {
		t.Errorf("got %+v, %v; want an error that names the step", v, err)
	}
}
