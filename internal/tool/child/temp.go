package child

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
)

// Start starts a command that Bind has prepared. The process gets its own temporary folder, since
// it cannot clean up if it crashes. Call cleanup once it has ended, to remove the folder. Where the
// system allows, the folder is also removed if mbtrun is killed, and
// the process's children are killed.
func Start(cmd *exec.Cmd) (cleanup func(), err error) {
	// The name is short, to leave room in the path of a Unix socket. The cleaner starts before the
	// folder is made, so that the folder cannot be left behind.
	dir, err := filepath.Abs(filepath.Join(os.TempDir(), "mbt"+rand.Text()[:10]))
	if err != nil {
		return nil, err
	}
	c := startCleaner(dir)
	if err := os.Mkdir(dir, 0o700); err != nil {
		c.stop()
		return nil, err
	}
	cleanup = func() {
		_ = os.RemoveAll(dir) // a file that cannot be deleted must not end a campaign
		c.stop()
	}
	cmd.Env = append(cmd.Environ(), "TMPDIR="+dir, "TMP="+dir)
	if err := cmd.Start(); err != nil {
		cleanup()
		return nil, err
	}
	c.watch(cmd)
	return cleanup, nil
}
