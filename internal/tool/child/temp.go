package child

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
)

// Start starts a bound command with a temporary folder of its own, since a process that dies
// runs no cleanups. Call tidy once it has ended, to remove the folder. Where the system
// allows, that also happens if mbtrun is killed, and the process's children are ended too.
func Start(cmd *exec.Cmd) (tidy func(), err error) {
	// The name is short, to leave room in the path of a Unix socket. It is chosen before
	// the folder is made, so that the folder is never without its sweeper.
	dir, err := filepath.Abs(filepath.Join(os.TempDir(), "mbt"+rand.Text()[:10]))
	if err != nil {
		return nil, err
	}
	s := startSweeper(dir)
	if err := os.Mkdir(dir, 0o700); err != nil {
		s.dismiss()
		return nil, err
	}
	tidy = func() {
		_ = os.RemoveAll(dir) // what the SUT has made undeletable must not end a campaign
		s.dismiss()
	}
	cmd.Env = append(cmd.Environ(), "TMPDIR="+dir, "TMP="+dir)
	if err := cmd.Start(); err != nil {
		tidy()
		return nil, err
	}
	s.follow(cmd)
	return tidy, nil
}
