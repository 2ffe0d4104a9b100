// Package usermod sets up a user's module that depends on this checkout, and builds offline.
// Only tests import it.
package usermod

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

const gombat = "github.com/gombat/gombat"

var goEnv = sync.OnceValues(func() (vars map[string]string, err error) {
	out, err := exec.Command("go", "env", "-json", "GOMOD", "GOCACHE", "GOMODCACHE", "GOPATH", "CGO_ENABLED").Output()
	if err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	err = json.Unmarshal(out, &vars)
	return vars, err
})

func repositoryRoot() (string, error) {
	vars, err := goEnv()
	return filepath.Dir(vars["GOMOD"]), err
}

// Write creates go.mod and go.sum in dir, for a module of the given path. They list all of Gombat's
// requirements, so that the go command needs only the modules that it builds.
// A workspace or a shorter go.mod would make it load the go.mod of every module in the graph,
// which a new machine's cache lacks.
func Write(dir, path string) error {
	root, err := repositoryRoot()
	if err != nil {
		return err
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			return err
		}
		if name == "go.mod" {
			data = fmt.Appendf(nil, "%s\nrequire %s v0.0.0\nreplace %[2]s => %q\n", strings.Replace(string(data), gombat, path, 1), gombat, root)
		}
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// Env returns the variables under which the go command works offline, with the usual caches.
func Env() ([]string, error) {
	// Debug information is a good part of the cost of a build.
	env := []string{"GOPROXY=off", "GOWORK=off", "GOENV=off", "GOTOOLCHAIN=local", "GOFLAGS=-buildvcs=false -gcflags=-dwarf=false -ldflags=-s"}
	vars, err := goEnv()
	for name, value := range vars {
		if name != "GOMOD" {
			env = append(env, name+"="+value)
		}
	}
	return env, err
}

// DependOnSource makes go test forget a cached result when any package changes. The cache
// does not know what a go command started by a test reads, but it does record each folder that
// the test itself lists. So this lists them all.
func DependOnSource() error {
	root, err := repositoryRoot()
	if err != nil {
		return err
	}
	return filepath.WalkDir(root, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "testdata") {
			return fs.SkipDir
		}
		return err
	})
}
