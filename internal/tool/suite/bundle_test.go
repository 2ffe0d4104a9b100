//go:build unix

package suite

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTestdataLinksWorkWithoutTheSource(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	source := filepath.Join(t.TempDir(), "module")
	for name, content := range map[string]string{"pkg/data/own": "own", "shared/file": "shared", "other/file": "other", "single": "single"} {
		check(os.MkdirAll(filepath.Dir(filepath.Join(source, name)), 0o777))
		check(os.WriteFile(filepath.Join(source, name), []byte(content), 0o755))
	}
	for link, target := range map[string]string{
		"pkg/testdata":      "data",
		"pkg/data/a-file":   "../../single",
		"pkg/data/absolute": filepath.Join(source, "other/file"),
		"pkg/data/broken":   "missing",
		"pkg/data/chain":    "a-file",
		"pkg/data/folder":   "../../shared",
		"pkg/data/here":     ".",
		"pkg/data/inner":    "own",
		"pkg/data/loop":     "loop",
		"pkg/data/module":   "../..", // holds both the testdata and the bundle
		"pkg/data/reenters": "../data/own",
		"shared/other":      "../other",
		"other/shared":      "../shared",
	} {
		check(os.Symlink(target, filepath.Join(source, link)))
	}
	bundle, moved := filepath.Join(source, "built"), filepath.Join(t.TempDir(), "moved")
	check(os.Mkdir(bundle, 0o777))
	check(copyTestdata(filepath.Join(source, "pkg/testdata"), bundle, "testdata"))
	check(os.Rename(filepath.Join(bundle, "testdata"), moved))
	check(os.RemoveAll(source))

	for name, want := range map[string]string{
		"own": "own", "inner": "own", "reenters": "own", "here/here/own": "own", "module/pkg/testdata/own": "own",
		"a-file": "single", "chain": "single", "module/single": "single", "absolute": "other",
		"folder/file": "shared", "folder/other/file": "other", "folder/other/shared/other/file": "other",
	} {
		if got, err := os.ReadFile(filepath.Join(moved, name)); err != nil || string(got) != want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
		}
	}
	for name, want := range map[string]string{"inner": "own", "broken": "missing", "loop": "loop"} {
		if got, err := os.Readlink(filepath.Join(moved, name)); err != nil || got != want {
			t.Errorf("%s: got a link to %q, %v; want one to %q", name, got, err, want)
		}
	}
	if info, err := os.Stat(filepath.Join(moved, "a-file")); err != nil || info.Mode()&0o100 == 0 {
		t.Errorf("the copy of an executable is not executable: %v, %v", info, err)
	}
	if _, err := os.Lstat(filepath.Join(moved, "module/built")); err == nil {
		t.Error("the bundle was copied into itself")
	}
}
