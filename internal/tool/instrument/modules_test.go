package instrument_test

import (
	"archive/zip"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gombat/gombat/internal/tool/gocmd"
	"github.com/gombat/gombat/internal/tool/instrument"
)

func writeFiles(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	}
}

// publish puts a module of one empty package in a folder that serves as a proxy.
func publish(t *testing.T, proxy, name, version, goMod string) {
	t.Helper()
	path := "example.com/" + name
	goMod = "module " + path + "\n" + goMod
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	for file, text := range map[string]string{"go.mod": goMod, "a.go": "package " + name + "\n"} {
		w, err := archive.Create(path + "@" + version + "/" + file)
		require.NoError(t, err)
		_, err = w.Write([]byte(text))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	writeFiles(t, filepath.Join(proxy, path, "@v"), map[string]string{
		version + ".mod": goMod, version + ".zip": zipped.String(), version + ".info": `{"Version":"` + version + `"}`,
	})
}

// enterModule changes to a new module, whose Gombat is a stub, and whose go command sees only a proxy.
func enterModule(t *testing.T, proxy, requirements string, files map[string]string) {
	t.Helper()
	for name, value := range map[string]string{
		"GOPROXY": "file://" + filepath.ToSlash(proxy), "GONOPROXY": "none", "GOSUMDB": "off", "GOWORK": "off", "GOENV": "off",
		"GOMODCACHE": t.TempDir(), "GOFLAGS": "-modcacherw -buildvcs=false",
	} {
		t.Setenv(name, value)
	}
	t.Chdir(t.TempDir())
	writeFiles(t, ".", files)
	writeFiles(t, ".", map[string]string{
		"go.mod": "module user\ngo 1.26\nrequire github.com/gombat/gombat v0.0.0\n" +
			"replace github.com/gombat/gombat => ./stub\n" + requirements,
		"hooks.go":                "package user\nimport _ \"github.com/gombat/gombat/mbt/hooks\"\n",
		"stub/go.mod":             "module github.com/gombat/gombat\ngo 1.26\n",
		"stub/mbt/hooks/hooks.go": "package hooks\n",
	})
	goCommand(t, "mod", "tidy")
}

func goCommand(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.Command("go", args...).CombinedOutput()
	require.NoError(t, err, "%s", out)
	return string(out)
}

// The go command reads all that lies below old, which is too old to be pruned. If the copy of lib stood for
// lib's first version too, that would include deep, of which go.sum knows nothing.
func TestACopyStandsForOneVersionOfItsModule(t *testing.T) {
	proxy := t.TempDir()
	publish(t, proxy, "old", "v1.0.0", "go 1.12\nrequire example.com/lib v1.0.0\n")
	publish(t, proxy, "lib", "v1.0.0", "go 1.12\n")
	publish(t, proxy, "lib", "v1.1.0", "go 1.21\nrequire example.com/extra v1.0.0\n")
	publish(t, proxy, "extra", "v1.0.0", "go 1.21\nrequire example.com/deep v1.0.0\n")
	publish(t, proxy, "deep", "v1.0.0", "go 1.21\n")
	enterModule(t, proxy, "require example.com/old v1.0.0\nrequire example.com/lib v1.1.0\n", map[string]string{
		"user.go": "package user\nimport _ \"example.com/old\"\nimport _ \"example.com/lib\"\n",
	})
	overlay, err := instrument.Make(t.Context(), gocmd.Tool{}, nil, []string{"example.com/lib"})
	require.NoError(t, err)
	goCommand(t, "list", "-overlay", overlay.Path, "-m", "all")
	require.Equal(t, goCommand(t, "mod", "graph"), goCommand(t, "mod", "graph", "-overlay", overlay.Path))
	require.True(t, strings.HasPrefix(goCommand(t, "list", "-overlay", overlay.Path, "-f={{.Dir}}", "example.com/lib"), overlay.Copies))
}

func TestImportsThatSynchroniseAndAreLeftOutAreNoted(t *testing.T) {
	enterModule(t, t.TempDir(), "", map[string]string{
		"user.go":      "package user\nimport (_ \"sync\"; _ \"user/locks\"; _ \"user/plain\"; _ \"user/pool\"; _ \"user/named\")\n",
		"user_test.go": "package user_test\nimport _ \"user/starts\"\nimport \"testing\"\nfunc TestA(*testing.T) { go func() {}() }\n",
		"locks/a.go":   "package locks\nimport \"sync\"\nvar Mu sync.Mutex\n",
		"named/a.go":   "package named\nvar C chan int\n",
		"plain/a.go":   "package plain\n",
		"pool/a.go":    "package pool\nimport \"sync\"\nvar P sync.Pool\n",
		"starts/a.go":  "package starts\nfunc F() { go F() }\n",
	})
	overlay, err := instrument.Make(t.Context(), gocmd.Tool{}, nil, []string{".", "./named"})
	require.NoError(t, err)
	require.Len(t, overlay.Notes, 1)
	require.True(t, strings.HasSuffix(overlay.Notes[0], ": user/locks, user/starts"), overlay.Notes[0])

	overlay, err = instrument.Make(t.Context(), gocmd.Tool{}, nil, []string{"./..."})
	require.NoError(t, err)
	require.Empty(t, overlay.Notes)
}
