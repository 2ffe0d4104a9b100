package compat

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "add what is new to the listings")

// checkListing compares the features of the present code with a file of the module. Updating
// only ever adds lines, so it cannot hide a break.
func checkListing(t *testing.T, name string, features []string) {
	t.Helper()
	path := filepath.Join(root, name)
	data, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		check(t, err)
	}
	listed := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	if broken := without(listed, features); len(broken) > 0 {
		t.Errorf("BREAKING CHANGE: users rely on these lines of %s, which no longer hold:\n\t%s\nBring them back; see CONTRIBUTING.md.",
			name, strings.Join(broken, "\n\t"))
		return
	}
	added := without(features, listed)
	if len(added) > 0 && *update {
		check(t, os.WriteFile(path, []byte(strings.Join(without(features, nil), "\n")+"\n"), 0o666))
	} else if len(added) > 0 {
		t.Errorf("these are new, and not yet in %s:\n\t%s\nIf they are meant to stay for ever, run: go test ./internal/dev/compat -run Listing -update",
			name, strings.Join(added, "\n\t"))
	}
}

// without returns, sorted and once each, the lines that are not among others.
func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(lines))), func(line string) bool { return slices.Contains(others, line) })
}
