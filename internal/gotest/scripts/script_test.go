package scripts

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

const modulePath, repository = "github.com/gombat/gombat", "../../.."

// TestScripts checks what go test prints. Each script holds a test package, in a
// module that depends on this checkout. The command "build" compiles that package to
// ./model.test, so that a script can run it many times and link it once.
func TestScripts(t *testing.T) {
	if testing.Short() {
		t.Skip("builds test binaries")
	}
	dependOnSources(t)
	files, goEnv := userModuleFiles(t), offlineGoEnv(t)
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			for name, value := range goEnv {
				env.Setenv(name, value)
			}
			for name, text := range files {
				if err := os.WriteFile(filepath.Join(env.WorkDir, name), []byte(text), 0o600); err != nil {
					return err
				}
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"build": func(ts *testscript.TestScript, _ bool, flags []string) {
				// Vet and debug information take longer than the script itself.
				args := []string{"test", "-c", "-vet=off", "-ldflags=-s -w", "-o", "model.test"}
				ts.Check(ts.Exec("go", append(args, flags...)...))
			},
		},
	})
}

// dependOnSources looks at the library's files, so that go test does not keep a cached result
// once one of them has changed.
func dependOnSources(t *testing.T) {
	t.Helper()
	for _, dir := range []string{"mbt", "coverage", "internal"} {
		err := filepath.WalkDir(filepath.Join(repository, dir), func(path string, _ fs.DirEntry, err error) error {
			if err == nil && filepath.Ext(path) == ".go" {
				_, err = os.Stat(path)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

// userModuleFiles returns the go.mod and go.sum of a module that has this one's
// dependencies, which are therefore in the module cache already.
func userModuleFiles(t *testing.T) map[string]string {
	t.Helper()
	root, err := filepath.Abs(repository)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			t.Fatal(err)
		}
		files[name] = string(text)
	}
	files["go.mod"] = strings.Replace(files["go.mod"], modulePath, "example.com/user", 1) +
		fmt.Sprintf("\nrequire %s v0.0.0\n\nreplace %[1]s => %q\n", modulePath, root)
	return files
}

// offlineGoEnv returns the variables that make a script share this build's caches.
func offlineGoEnv(t *testing.T) map[string]string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOPATH").Output()
	if err != nil {
		t.Fatalf("go env: %v", err)
	}
	env := map[string]string{"GOPROXY": "off", "GOTOOLCHAIN": "local", "GOWORK": "off", "GOFLAGS": "-buildvcs=false"}
	if err := json.Unmarshal(out, &env); err != nil {
		t.Fatal(err)
	}
	return env
}
