package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gombat/gombat/benchmarks/infer/subjects"
)

func TestParseHeadline(t *testing.T) {
	for stdout, want := range map[string]outcome{
		"stack: 3 tests selected of 20000 generated, in 2 rounds\nmore\n": {selected: 3, generated: 20000},
		"a: b: 1 test selected of 7 generated, in 1 round\n":              {selected: 1, generated: 7},
	} {
		if got, err := parseHeadline(stdout); err != nil || got != want {
			t.Errorf("%q: got %+v, %v; want %+v", stdout, got, err, want)
		}
	}
	if _, err := parseHeadline("usage\nstack: 1 test selected of 7 generated, in 1 round"); err == nil {
		t.Error("a wrong first line was accepted")
	}
}

func TestJudge(t *testing.T) {
	dir, stack := t.TempDir(), subjects.All()[0]
	for name, steps := range map[string]string{
		"a.yaml": "{do: pop}",
		"b.yaml": "{do: pop}, {do: push, with: {v: 1}}",
		"c.yaml": "{do: push, with: {v: -1}}",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("version: 1\nmodel: stack\nsteps: ["+steps+"]\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var log strings.Builder
	got := outcome{selected: 3}
	if err := got.judge(t.Context(), stack, dir, &log); err != nil || got != (outcome{selected: 3, revealing: 2, faults: 1}) {
		t.Errorf("got %+v, %v", got, err)
	}
	wantLines(t, log.String(), "  b.yaml: pop(); push(1): reveals [pop-unchecked]", "  c.yaml: push(-1): no fault")
	if err := (&outcome{selected: 4}).judge(t.Context(), stack, dir, io.Discard); err == nil {
		t.Error("a missing file went unnoticed")
	}
}

func TestTables(t *testing.T) {
	all := subjects.All()
	rows := []row{
		newRow(all[0], "removal", []outcome{{100, 4, 3, 2, time.Second}, {300, 0, 0, 0, 2 * time.Second}}),
		newRow(all[1], "removal", []outcome{{400, 4, 1, 1, 3 * time.Second}}),
		newRow(all[2], "removal", []outcome{{500, 0, 0, 0, 4 * time.Second}}),
		newRow(all[2], "structural", []outcome{{9, 0, 0, 0, time.Second}}),
	}
	var out strings.Builder
	for _, r := range rows {
		r.print(&out)
	}
	printMedians(&out, techniques[1:], rows)
	wantLines(t, out.String(),
		"| Stack | removal | 200 | 2 | 75% | 1 of 2 | 1.5 |",
		"| Heap | removal | 500 | 0 | - | 0 of 2 | 4.0 |",
		"| removal | 400 | 2 | 3 | 50% | 68% | 1 of 3 | 2 of 6 | 3.0 |",
		"| structural | 9 | 0 | 1 | - | 0% | 1 of 1 | 0 of 2 | 1.0 |")
}

func TestSetsHaveSeparateMedians(t *testing.T) {
	e := experiment{seeds: 1}
	if err := e.choose("^(Stack|Ring|Trie)$", "removal"); err != nil {
		t.Fatal(err)
	}
	selected := map[string]int{"Stack": 2, "Ring": 4, "Trie": 9}
	var out strings.Builder
	err := e.report(&out, func(s subjects.Subject, _ string, _ int) (outcome, error) {
		return outcome{generated: 100, selected: selected[s.Name]}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	tuning, second, _ := strings.Cut(out.String(), "## The second set")
	wantLines(t, tuning, "## The tuning set", "| removal | 100 | 3 | 3 | 0% | 68% | 0 of 2 | 0 of 4 | 0.0 |")
	wantLines(t, second, "| removal | 100 | 9 | 3 | 0% | 68% | 0 of 1 | 0 of 2 | 0.0 |")
}

func wantLines(t *testing.T, text string, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if !strings.Contains(text, line+"\n") {
			t.Errorf("no line %q in:\n%s", line, text)
		}
	}
}
