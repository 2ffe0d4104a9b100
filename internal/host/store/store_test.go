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

func TestFoldersThatDifferOnlyInCaseAreKeptApart(t *testing.T) {
	pkg := t.TempDir()
	tests := []string{"TestAPI/GET/a", "TestAPI/get/a", "TestAPI/Get/a", "TestApi"}
	var folded []string
	for _, test := range tests {
		dir, err := MakeDir(pkg, test)
		if err != nil {
			t.Fatal(err)
		}
		if err := WriteFile(filepath.Join(dir, "bug.yaml"), nil); err != nil {
			t.Fatal(err)
		}
		below, _ := filepath.Rel(filepath.Join(pkg, Root), dir)
		if slices.Contains(folded, strings.ToLower(below)) || TestOf(below) != test {
			t.Errorf("%s has the folder %s, beside %q", test, below, folded)
		}
		folded = append(folded, strings.ToLower(below))
	}
	// A marked folder is still found when the one that it made way for is gone.
	if err := os.RemoveAll(Dir(pkg, "TestAPI/GET")); err != nil {
		t.Fatal(err)
	}
	for i, test := range tests {
		if files, err := Files(pkg, test); err != nil || len(files) != min(i, 1) {
			t.Errorf("%s has the files %q (%v)", test, files, err)
		}
	}
}
