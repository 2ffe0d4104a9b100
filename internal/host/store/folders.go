package store

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/engine/trace"
)

// Root is the folder of all trace files, below a package's folder. Each level of a Go test's name
// is a folder below it.
const Root = "testdata" + string(filepath.Separator) + "mbt"

// caseMark begins the suffix of a folder whose plain name would differ only in case from that of
// another, as for the subtests GET and get. Neither a module zip nor the file systems of macOS
// and Windows can hold both. Name escapes the mark, so no plain name has it.
const caseMark = "~"

func marked(name string) string { return name + caseMark + digest([]byte(name)) }

// TestDirs returns the existing folders of a Go test's trace files, below a package's folder.
func TestDirs(pkg, test string) []string {
	dirs := []string{filepath.Join(pkg, Root)}
	for level := range strings.SplitSeq(test, "/") {
		var below []string
		for _, dir := range dirs {
			for _, name := range entryNames(dir) {
				if name == Name(level) || name == marked(Name(level)) {
					below = append(below, filepath.Join(dir, name))
				}
			}
		}
		dirs = below
	}
	return dirs
}

// Files returns the trace files of a Go test.
func Files(pkg, test string) ([]string, error) {
	// A folder that cannot be listed would hide those below it.
	dir := filepath.Join(pkg, Root)
	for level := range strings.SplitSeq(test, "/") {
		if _, err := List(dir); err != nil {
			return nil, err
		}
		dir = filepath.Join(dir, Name(level))
	}
	var all []string
	for _, dir := range TestDirs(pkg, test) {
		paths, err := List(dir)
		if err != nil {
			return nil, err
		}
		all = append(all, paths...)
	}
	return all, nil
}

// Dir returns the folder in which a new trace file of a Go test belongs. It may not exist yet.
func Dir(pkg, test string) string {
	dir := filepath.Join(pkg, Root)
	for level := range strings.SplitSeq(test, "/") {
		name, present := Name(level), entryNames(dir)
		taken := slices.ContainsFunc(present, func(other string) bool { return strings.EqualFold(other, name) || other == marked(name) })
		if taken && !slices.Contains(present, name) {
			name = marked(name)
		}
		dir = filepath.Join(dir, name)
	}
	return dir
}

// makingDir keeps parallel subtests from both taking a plain name.
var makingDir sync.Mutex

// MakeDir is Dir, and makes the folder.
func MakeDir(pkg, test string) (string, error) {
	makingDir.Lock()
	defer makingDir.Unlock()
	dir := Dir(pkg, test)
	return dir, os.MkdirAll(dir, 0o777)
}

func entryNames(dir string) (names []string) {
	entries, _ := os.ReadDir(dir) // Files reports a folder that cannot be read
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names
}

// TestOf returns the name of the Go test that has a folder, given from Root. If a level of the
// name was too long for a folder, only the levels before it are returned.
func TestOf(dir string) string {
	var levels []string
	for name := range strings.SplitSeq(dir, string(filepath.Separator)) {
		name, _, _ = strings.Cut(name, caseMark)
		level, err := url.PathUnescape(name)
		if err != nil || Name(level) != name {
			break
		}
		levels = append(levels, level)
	}
	return strings.Join(levels, "/")
}

// OfFuzzTest reports whether a folder of trace files, given from its package's folder, is that of a
// call of mbt.Fuzz.
func OfFuzzTest(dir string) bool { return strings.HasPrefix(dir, filepath.Join(Root, "Fuzz")) }

// Dirs returns all the folders of a package that hold trace files.
func Dirs(pkg string) (dirs []string) {
	_ = filepath.WalkDir(filepath.Join(pkg, Root), func(path string, e fs.DirEntry, err error) error {
		if err == nil && e.IsDir() {
			if files, _ := List(path); files != nil {
				dirs = append(dirs, path)
			}
		}
		return nil // what cannot be read is reported by whoever needs it
	})
	return dirs
}

// Unclaimed is the error for a trace file whose model its test does not run.
func Unclaimed(t *trace.Trace, test string) error {
	return fmt.Errorf("%s:%d: the file is for model %q, which %s does not run; correct \"model\", or move the file", source.Pos(t.File).Short(), t.ModelLine, t.Model, test)
}
