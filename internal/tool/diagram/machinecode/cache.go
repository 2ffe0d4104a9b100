// Package machinecode chooses where go-graphviz keeps its compiled WebAssembly.
//
// At import, go-graphviz runs the code that it finds in the temporary folder, or
// compiles it for a second or two and writes it there, and panics if it cannot. On a
// shared machine that folder would belong to whoever came first. It has no setting, so
// this package points the temporary folder elsewhere while go-graphviz starts.
//
// Go initialises packages in the order of their paths, once their imports are done.
// This one comes before go-graphviz because it comes before wazero, which go-graphviz
// imports: its path sorts earlier, and it must import nothing that wazero does not.
package machinecode

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
)

// room is the free space that the folder needs, which is more than the compiled code takes.
const room = 16 << 20

// Restore gives the process its temporary folder back.
var Restore = redirect()

func redirect() (restore func()) {
	name := "TMPDIR"
	if runtime.GOOS == "windows" {
		name = "TMP"
	}
	old, wasSet := os.LookupEnv(name)
	_ = os.Setenv(name, folder()) // the name is valid
	return func() {
		if wasSet {
			_ = os.Setenv(name, old)
		} else {
			_ = os.Unsetenv(name)
		}
	}
}

// folder returns a writable folder that belongs to the user. If there is none, it returns a path
// under which nothing can be created, and go-graphviz runs without a cache.
func folder() string {
	if cache, err := os.UserCacheDir(); err == nil {
		_ = os.Mkdir(cache, 0o700) // usable reports any problem
		if dir := filepath.Join(cache, "gombat"); usable(dir) {
			return dir
		}
	}
	if dir := filepath.Join(os.TempDir(), "gombat-"+strconv.Itoa(os.Getuid())); usable(dir) {
		return dir
	}
	return os.DevNull
}

func usable(dir string) bool {
	_ = os.Mkdir(dir, 0o700) // it may be there
	info, err := os.Lstat(dir)
	if err != nil || !info.IsDir() || !private(info) {
		return false
	}
	probe, err := os.CreateTemp(dir, "probe")
	if err != nil {
		return false
	}
	defer os.Remove(probe.Name()) //nolint:errcheck // a leftover empty file does no harm
	_, err = probe.WriteAt([]byte{0}, room)
	return probe.Close() == nil && err == nil
}
