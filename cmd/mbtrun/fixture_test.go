//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gombat/gombat/internal/dev/usermod"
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
	shared, err = os.MkdirTemp("", "mbtrun-test")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(shared) //nolint:errcheck // a temporary folder that stays does no harm
	return m.M.Run()
}

// environment returns variables under which the go command works offline with the usual
// caches, and nothing of the caller's changes a campaign.
var environment = sync.OnceValues(func() ([]string, error) {
	env, err := usermod.Env()
	env = append(env, "PATH="+os.Getenv("PATH"), "GORACE=atexit_sleep_ms=0")
	// Without its cache, each mbtrun would begin by compiling Graphviz.
	if cache, err := os.UserCacheDir(); err == nil {
		env = append(env, "XDG_CACHE_HOME="+cache)
	}
	return env, err
})

// checkOut copies testdata/fixture to a folder, as a module that uses this checkout. Each copy is
// compiled anew, so the package sample can be cut down to only some of its files.
func checkOut(dir string, only ...string) error {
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
	return usermod.Write(dir, "example.com/fixture")
}

// buildFixture checks the fixture out, and builds its packages into folders of their names.
var buildFixture = sync.OnceValue(func() error {
	env, err := environment()
	if err == nil {
		err = checkOut(filepath.Join(shared, "source"))
	}
	for _, name := range []string{"sample", "discovery"} {
		if err != nil || name == "discovery" && testing.Short() { // no short script uses it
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

// prepare builds the fixture, and returns the environment for commands. Under -short it skips the test.
func prepare(t *testing.T) []string {
	t.Helper()
	if testing.Short() {
		t.Skip("it builds test binaries and runs campaigns")
	}
	return prepareEvenIfShort(t)
}

func prepareEvenIfShort(t *testing.T) []string {
	t.Helper()
	if err := buildFixture(); err != nil {
		t.Fatal(err)
	}
	env, _ := environment()
	return env[:len(env):len(env)]
}
