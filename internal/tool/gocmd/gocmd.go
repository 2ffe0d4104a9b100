// Package gocmd runs the go command, so that it leaves nothing behind if mbtrun is killed.
package gocmd

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"os/exec"
	"regexp"
	"strings"

	"github.com/gombat/gombat/internal/tool/child"
)

// A Tool is the go command in a folder.
type Tool struct {
	Dir string // "" is the working directory
	// Scratch is the folder for temporary files, including those of tests. It must be absolute.
	Scratch string
}

// Env returns the variables that the command gets on top of this process's own.
func (t Tool) Env() []string { return []string{"GOTMPDIR=" + t.Scratch, "TMPDIR=" + t.Scratch} }

// Run returns what a command printed, even if it failed.
func (t Tool) Run(ctx context.Context, args ...string) (stdout, stderr string, err error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	child.Bind(cmd)
	var out, problems strings.Builder
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.Dir, &out, &problems
	cmd.Env = append(cmd.Environ(), t.Env()...)
	err = cmd.Run()
	return out.String(), problems.String(), cmp.Or(ctx.Err(), err)
}

// Output is Run for a command that must succeed. Its error includes the command's standard error.
func (t Tool) Output(ctx context.Context, args ...string) (string, error) {
	out, problems, err := t.Run(ctx, args...)
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, strings.TrimSpace(problems))
	}
	return out, nil
}

// TagFlags returns the flag for some build tags, or nothing if there are none.
func TagFlags(tags []string) []string {
	if len(tags) == 0 {
		return nil
	}
	return []string{"-tags=" + strings.Join(tags, ",")}
}

// Variables returns some of the go command's variables.
func (t Tool) Variables(ctx context.Context, names ...string) (env map[string]string, err error) {
	out, err := t.Output(ctx, append([]string{"env", "-json"}, names...)...)
	if err == nil {
		err = json.Unmarshal([]byte(out), &env)
	}
	return env, err
}

// flagWord matches one flag of GOFLAGS, where quotes may enclose a whole flag.
var flagWord = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)

// Flags returns the names and the values in a GOFLAGS.
func Flags(goflags string) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for _, word := range flagWord.FindAllString(goflags, -1) {
			name, value, _ := strings.Cut(strings.TrimLeft(strings.Trim(word, `'"`), "-"), "=")
			if !yield(name, value) {
				return
			}
		}
	}
}

// Flag returns the last value of a flag in a GOFLAGS, or "".
func Flag(goflags, name string) string { return maps.Collect(Flags(goflags))[name] }
