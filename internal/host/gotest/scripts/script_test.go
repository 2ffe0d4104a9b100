package scripts

import (
	"errors"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gombat/gombat/internal/dev/usermod"
)

// TestScripts checks what go test prints. Each script holds a test package, in a
// module that depends on this checkout. The command "build" compiles that package to
// ./model.test, so that a script can run it many times and link it once.
func TestScripts(t *testing.T) {
	dir, files := "testdata", []string(nil)
	if testing.Short() { // passes, and a failure that survives a crash and is replayed
		dir, files = "", []string{"testdata/verdict.txtar", "testdata/files-saved.txtar"}
	}
	goEnv, err := usermod.Env()
	err = errors.Join(err, usermod.DependOnSource())
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 dir,
		Files:               files,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, goEnv...)
			return usermod.Write(env.WorkDir, "example.com/user")
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"build": func(ts *testscript.TestScript, _ bool, flags []string) {
				// Vet takes longer than the script itself.
				args := []string{"test", "-c", "-vet=off", "-o", "model.test"}
				ts.Check(ts.Exec("go", append(args, flags...)...))
			},
		},
	})
}
