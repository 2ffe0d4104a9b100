package compat

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/gombat/gombat/internal/dev/usermod"
)

const (
	module = "github.com/gombat/gombat"
	root   = "../../.."
)

// bin is a folder for mbtrun, which is built once for all tests.
var bin string

func TestMain(m *testing.M) {
	var err error
	bin, err = os.MkdirTemp("", "compat")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(bin) //nolint:errcheck // a temporary folder that stays does no harm
	m.Run()
}

var buildMbtrun = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "build", "-o", bin, module+"/cmd/mbtrun").CombinedOutput()
})

// mbtrun returns the path of the command, as built from the present code.
func mbtrun(t *testing.T) string {
	t.Helper()
	if testing.Short() {
		t.Skip("it builds mbtrun")
	}
	check(t, usermod.DependOnSource())
	if out, err := buildMbtrun(); err != nil {
		t.Fatalf("building mbtrun: %v\n%s", err, out)
	}
	return filepath.Join(bin, "mbtrun")
}

func load(t *testing.T, mode packages.LoadMode, patterns ...string) []*packages.Package {
	t.Helper()
	check(t, usermod.DependOnSource())
	loaded, err := packages.Load(&packages.Config{Mode: mode | packages.NeedName, Dir: root}, patterns...)
	check(t, err)
	if packages.PrintErrors(loaded) > 0 || len(loaded) == 0 {
		t.Fatalf("cannot load %v", patterns)
	}
	return loaded
}

// short returns the path of one of our packages within the module, and any other as it is.
func short(path string) string { return strings.TrimPrefix(path, module+"/") }

// within reports whether a slash-separated path is dir, or lies below it.
func within(path, dir string) bool { return strings.HasPrefix(path+"/", dir+"/") }

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return string(data)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
