//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// shared is a folder for what is built once for all tests.
var shared string

// TestMain puts this binary on PATH as mbtrun, so that go test -race checks the command too.
func TestMain(m *testing.M) {
	testscript.Main(withShared{m}, map[string]func(){"mbtrun": main})
}

type withShared struct{ *testing.M }

func (m withShared) Run() int {
	var err error
	if shared, err = os.MkdirTemp("", "mbtrun-test"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(shared) //nolint:errcheck // it is only litter
	return m.M.Run()
}

// environment returns variables under which the go command works offline with the usual
// caches, and nothing of the caller's changes a campaign.
var environment = sync.OnceValues(func() ([]string, error) {
	env := []string{"PATH=" + os.Getenv("PATH"), "GOPROXY=off", "GOWORK=off", "GOENV=off", "GOTOOLCHAIN=local", "GORACE=atexit_sleep_ms=0"}
	// Debug information is a good part of the cost of a script that builds.
	env = append(env, "GOFLAGS=-gcflags=-dwarf=false -ldflags=-s")
	// Without its cache, each mbtrun would begin by compiling Graphviz.
	if cache, err := os.UserCacheDir(); err == nil {
		env = append(env, "XDG_CACHE_HOME="+cache)
	}
	names := []string{"GOCACHE", "GOMODCACHE", "GOPATH", "CGO_ENABLED"}
	out, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	if err != nil {
		return nil, err
	}
	for i, value := range strings.SplitN(strings.TrimSpace(string(out)), "\n", len(names)) {
		env = append(env, names[i]+"="+value)
	}
	return env, nil
})

// checkOut copies testdata/fixture to a folder, as a module that uses this checkout. Each copy is
// compiled anew, so the package sample can be cut down to only some of its files.
func checkOut(dir string, only ...string) error {
	root, err := filepath.Abs("../..")
	if err != nil {
		return err
	}
	if err := os.CopyFS(dir, os.DirFS("testdata/fixture")); err != nil {
		return err
	}
	files, _ := filepath.Glob(filepath.Join(dir, "sample", "*.go")) // the pattern is valid
	for _, file := range files {
		if len(only) > 0 && !slices.Contains(only, filepath.Base(file)) {
			if err := os.Remove(file); err != nil {
				return err
			}
		}
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			return err
		}
		if m := regexp.MustCompile(`(?m)^module (.*)`).FindSubmatchIndex(data); m != nil {
			data = fmt.Appendf(nil, "module example.com/fixture%s\nrequire %s v0.0.0\nreplace %[2]s => %q\n", data[m[1]:], data[m[2]:m[3]], root)
		}
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// buildFixture checks the fixture out, and builds its packages into folders of their names.
var buildFixture = sync.OnceValue(func() error {
	env, err := environment()
	if err == nil {
		err = checkOut(filepath.Join(shared, "source"))
	}
	for _, name := range []string{"sample", "discovery"} {
		if err != nil {
			break
		}
		cmd := exec.Command("mbtrun", "build", "--out", filepath.Join(shared, name), "./"+name+"/...")
		cmd.Dir, cmd.Env = filepath.Join(shared, "source"), env
		if out, problem := cmd.CombinedOutput(); problem != nil {
			err = fmt.Errorf("building the fixture: %w\n%s", problem, out)
		}
	}
	return err
})

// prepare builds the fixture, and returns the environment for commands.
func prepare(t *testing.T) []string {
	t.Helper()
	if testing.Short() {
		t.Skip("it builds test binaries and runs campaigns")
	}
	if err := buildFixture(); err != nil {
		t.Fatal(err)
	}
	env, _ := environment()
	return env[:len(env):len(env)]
}
