// Package store keeps trace files in folders.
package store

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"unicode"

	"github.com/gombat/gombat/internal/engine/trace"
)

// Unshrunk ends the name of a file that holds a failure as it was found. The next run that finds
// such a file shrinks it.
const Unshrunk = "-unshrunk.yaml"

// maxName is the length in bytes up to which a user's text goes into a file name.
const maxName = 100

var reservedOnWindows = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)

// Name makes any text a file name that is valid everywhere, Go module zips
// included. Different texts get different names.
func Name(text string) string {
	var name strings.Builder
	for i, r := range text {
		if name.Len() > maxName {
			return name.String() + "-" + digest([]byte(text))
		}
		inside := i > 0 && i < len(text)-1
		if unicode.IsLetter(r) && (i > 0 || !reservedOnWindows.MatchString(text)) ||
			strings.ContainsRune("0123456789_-+=,#@()", r) || r == '.' && inside {
			name.WriteRune(r)
		} else {
			fmt.Fprintf(&name, "%%%02X", string(r))
		}
	}
	if name.Len() == 0 {
		return "%"
	}
	return name.String()
}

func digest(data []byte) string { return fmt.Sprintf("%.4x", sha256.Sum256(data)) }

// IsTrace reports whether a file is named as a trace file.
func IsTrace(name string) bool {
	ext := strings.ToLower(filepath.Ext(name))
	return ext == ".yaml" || ext == ".yml"
}

// List returns the trace files in a folder, by name. A missing folder has none.
func List(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	var paths []string
	for _, e := range entries {
		// Editors and file managers leave hidden files beside the real ones.
		if IsTrace(e.Name()) && !e.IsDir() && e.Name()[0] != '.' {
			paths = append(paths, filepath.Join(dir, e.Name()))
		}
	}
	return paths, err
}

// Stem returns the part of a trace file's name that tells a reader what it is: its last step.
func Stem(t *trace.Trace) string {
	return Name(strings.ReplaceAll(cmp.Or(t.Steps[t.Len()].Transition, "setup"), " ", "-"))
}

// Save writes a trace into a folder, and returns the file's path. The name comes
// from the last step and the contents, so no other trace is ever overwritten.
func Save(dir string, t *trace.Trace, suffix string, comment ...string) (string, error) {
	return save(dir, t, comment, func(data []byte) string { return Stem(t) + "-" + digest(data) + suffix })
}

// SaveFlaky is Save for a failure that a replay may not show, and that each run may therefore
// find anew. The name comes from a text that identifies the failure, so it has one file.
func SaveFlaky(dir string, t *trace.Trace, failure string) (string, error) {
	return save(dir, t, nil, func([]byte) string { return "flaky-" + digest([]byte(failure)) + ".yaml" })
}

func save(dir string, t *trace.Trace, comment []string, name func(data []byte) string) (string, error) {
	data, err := t.Encode()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, name(data))
	return path, WriteFile(path, append(data, trace.Comment(comment...)...))
}

// WriteFile replaces a file, whole or not at all, and makes its folder if need be.
func WriteFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	partial := filepath.Join(filepath.Dir(path), fmt.Sprintf(".%s.%d.partial", filepath.Base(path), os.Getpid()))
	f, err := os.Create(partial)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	err = cmp.Or(err, f.Sync(), f.Close())
	if err == nil {
		err = os.Rename(partial, path)
	}
	if err != nil {
		_ = os.Remove(partial) // the first error is the one to report
	}
	return err
}
