//go:build unix

package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gombat/gombat/internal/dev/usermod"
)

// TestManualFollowed does what each page says, in order: it writes the files, makes the
// edits and runs the commands.
func TestManualFollowed(t *testing.T) {
	t.Parallel()
	env := prepare(t)
	for _, p := range manual(t) {
		if !slices.ContainsFunc(p.blocks, func(b block) bool { return b.file() != "" || b.language == "console" || b.language == "diff" }) {
			continue
		}
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			env := append(slices.Clip(env), "TMPDIR="+t.TempDir())
			dir, files := repository, []string{}
			for _, b := range p.blocks {
				switch {
				case b.file() != "":
					if dir == repository {
						dir = emptyModule(t)
					}
					files = append(files, filepath.Join(dir, b.file()))
					writeText(t, filepath.Join(dir, b.file()), b.text)
				case b.language == "diff":
					b.apply(t, files)
				case b.language == "console":
					for _, session := range strings.Split("\n"+b.text, "\n$ ")[1:] {
						command, want, _ := strings.Cut(session, "\n")
						if command == "cd benchmarks" {
							dir = copyOfBenchmarks(t)
						} else {
							b.run(t, dir, env, command, want)
						}
					}
				}
			}
			if len(files) > 0 && p.blocks[len(p.blocks)-1].file() != "" {
				t.Error("no command compiles the page's last file")
			}
		})
	}
}

var fileComment = regexp.MustCompile(`^// (\w+\.go)\n`)

// file returns the name of the file that a block is the whole of, if any.
func (b block) file() string {
	if m := fileComment.FindStringSubmatch(b.text); m != nil && b.language == "go" {
		return m[1]
	}
	return ""
}

// emptyModule makes the tutorial's module, with this checkout installed.
func emptyModule(t *testing.T) string {
	dir := t.TempDir()
	if err := usermod.Write(dir, "example.com/ring"); err != nil {
		t.Fatal(err)
	}
	return dir
}

// copyOfBenchmarks returns a folder in which commands may write.
func copyOfBenchmarks(t *testing.T) string {
	dir := t.TempDir()
	root, err := filepath.Abs(repository)
	if err == nil {
		err = os.CopyFS(dir, os.DirFS(filepath.Join(root, "benchmarks")))
	}
	if err != nil {
		t.Fatal(err)
	}
	goMod := filepath.Join(dir, "go.mod")
	writeText(t, goMod, strings.Replace(readText(t, goMod), "=> ../", "=> "+strconv.Quote(root), 1))
	return dir
}

// apply makes an edit in the file that has its old lines.
func (b block) apply(t *testing.T, files []string) {
	var before, after string
	for line := range strings.Lines(b.text) {
		if line[0] != '+' {
			before += line[1:]
		}
		if line[0] != '-' {
			after += line[1:]
		}
	}
	for _, path := range files {
		if text := readText(t, path); strings.Count(text, before) == 1 {
			writeText(t, path, strings.Replace(text, before, after, 1))
			return
		}
	}
	t.Fatalf("%s: no file of this page has the old lines once", b.pos)
}

var seconds = regexp.MustCompile(`\d+\.\d+s\b`)

// run compares a command's standard output with the page's.
func (b block) run(t *testing.T, dir string, env []string, command, want string) {
	ctx, cancel := context.WithTimeout(t.Context(), 3*waitLimit) // it may have to compile the library
	defer cancel()
	// The mbtrun on PATH is this code, already linked.
	cmd := exec.CommandContext(ctx, "sh", "-c", strings.Replace(command, "go run ./cmd/mbtrun", "mbtrun", 1))
	var stderr strings.Builder
	cmd.Dir, cmd.Env, cmd.Stderr, cmd.WaitDelay = dir, env, &stderr, waitLimit
	got, err := cmd.Output()

	timeless := func(text string) string { return seconds.ReplaceAllString(squeeze(text), "0s") }
	pattern := strings.NewReplacer("\n…\n", `\n(?:.*\n)*`, "…", ".*").Replace(regexp.QuoteMeta("\n" + timeless(want)))
	if !regexp.MustCompile("^"+pattern+"$").MatchString("\n"+timeless(string(got))) || err != nil && len(got) == 0 {
		t.Errorf("%s: %s printed something else (error: %v):\n%s\nOn standard error:\n%s", b.pos, command, err, got, &stderr)
	}
}
