package browser

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const gombat = "github.com/gombat/gombat"

// A checkout is a user's Git repository, with models that use this copy of Gombat.
type checkout struct {
	dir string
	env []string
}

// newCheckout builds mbtrun, and commits the models of testdata and some of mbtrun's own fixture.
func newCheckout(t *testing.T) *checkout {
	root, err := filepath.Abs("../../..")
	require.NoError(t, err)
	bin := t.TempDir()
	env := append(os.Environ(), "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"), "GOWORK=off", "GIT_CONFIG_GLOBAL="+os.DevNull)
	(&checkout{root, env}).run(t, 0, ".", "go build -o '"+bin+"' ./cmd/mbtrun")

	c := &checkout{t.TempDir(), env}
	require.NoError(t, os.Mkdir(filepath.Join(c.dir, "sample"), 0o777))
	for name, from := range map[string]string{
		"go.mod": "go.mod", "go.sum": "go.sum",
		"sample/report_test.go": "cmd/mbtrun/testdata/fixture/sample/report_test.go",
		"sample/pages_test.go":  "internal/dev/browser/testdata/pages_test.go",
	} {
		data, err := os.ReadFile(filepath.Join(root, from))
		require.NoError(t, err)
		if name == "go.mod" {
			data = fmt.Appendf(nil, "%s\nrequire %s v0.0.0\nreplace %[2]s => %q\n", strings.Replace(string(data), gombat, "example.com/user", 1), gombat, root)
		}
		require.NoError(t, os.WriteFile(filepath.Join(c.dir, name), data, 0o666))
	}
	c.run(t, 0, ".", "git init -q && git add . && git -c user.name=user -c user.email=user@example.com commit -qm models")
	return c
}

// run runs a shell command in a folder of the checkout, requires its exit status, and returns its output.
func (c *checkout) run(t *testing.T, status int, dir, command string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-c", command)
	cmd.Dir, cmd.Env = filepath.Join(c.dir, dir), c.env
	out, _ := cmd.CombinedOutput()
	require.Equal(t, status, cmd.ProcessState.ExitCode(), "%s\n%s", command, out)
	return string(out)
}
