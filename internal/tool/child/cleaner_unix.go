//go:build unix

package child

import (
	"fmt"
	"io"
	"os/exec"
	"syscall"
)

// cleanupScript reads the ID of a process group and waits for the end of its input, which comes
// only when mbtrun exits. It then kills the group and removes the folder. It is a shell script
// because a second mbtrun would take far longer to start.
const cleanupScript = `if read -r group; then read -r end; kill -9 "-$group"; fi; rm -rf "$1"`

// A cleaner is a process that cleans up after one child if mbtrun is killed. It is nil on a system
// with no shell.
type cleaner struct {
	cmd   *exec.Cmd
	input io.Writer
}

func startCleaner(dir string) *cleaner {
	cmd := exec.Command("/bin/sh", "-c", cleanupScript, "mbtrun-sweeper", dir)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // a signal to mbtrun's group must spare it
	input, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return nil
	}
	return &cleaner{cmd, input}
}

func (c *cleaner) watch(cmd *exec.Cmd) {
	if c != nil {
		_, _ = fmt.Fprintln(c.input, cmd.Process.Pid) // if the cleaner was killed, mbtrun still cleans up
	}
}

func (c *cleaner) stop() {
	if c != nil {
		_ = c.cmd.Process.Kill()
		_ = c.cmd.Wait()
	}
}
