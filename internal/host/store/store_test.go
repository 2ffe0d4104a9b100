package store

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestNamesAreValidEverywhere(t *testing.T) {
	for text, want := range map[string]string{
		"TestQueue": "TestQueue", "größe=1.5": "größe=1.5", "": "%", "..": "%2E%2E", "a.": "a%2E",
		`a\b:c*`: "a%5Cb%3Ac%2A", "%2A": "%252A", "NUL": "%4EUL", "con.x": "%63on.x", "console": "console",
	} {
		if got := Name(text); got != want {
			t.Errorf("Name(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestLongNamesStayApart(t *testing.T) {
	long := strings.Repeat("😀", 300)
	if a, b := Name(long+"a"), Name(long+"b"); a == b || len(a) > 2*maxName {
		t.Errorf("got %q and %q", a, b)
	}
}

func TestListPassesOverWhatIsNoTraceFile(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"b.yaml", "a.YML", ".hidden.yaml", "b.yaml~", "README.md", "subtest.yaml/c.yaml"} {
		if err := WriteFile(filepath.Join(dir, name), nil); err != nil {
			t.Fatal(err)
		}
	}
	got, err := List(dir)
	if want := []string{filepath.Join(dir, "a.YML"), filepath.Join(dir, "b.yaml")}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestAFailedWriteLeavesNothingBehind(t *testing.T) {
	dir := t.TempDir()
	if err := WriteFile(filepath.Join(dir, "taken", "file"), nil); err != nil {
		t.Fatal(err)
	}
	if err := WriteFile(filepath.Join(dir, "taken"), nil); err == nil {
		t.Error("a folder was overwritten")
	}
	if entries, err := os.ReadDir(dir); err != nil || len(entries) != 1 {
		t.Errorf("the folder holds %v (%v)", entries, err)
	}
}
