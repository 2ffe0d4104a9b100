//go:build unix

package child

import (
	"fmt"
	"io"
	"os/exec"
	"syscall"
)

// sweep reads the number of a process group, and waits for the end of its input, which only
// mbtrun's death brings. It is a script because a second mbtrun would take far longer to start.
const sweep = `if read -r group; then read -r end; kill -9 "-$group"; fi; rm -rf "$1"`

// A sweeper is a process that outlives mbtrun, to clear up after one of its children.
// On a system with no shell there is none, and it is nil.
type sweeper struct {
	cmd   *exec.Cmd
	input io.Writer
}

func startSweeper(dir string) *sweeper {
	cmd := exec.Command("/bin/sh", "-c", sweep, "mbtrun-sweeper", dir)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // a signal to mbtrun's group must spare it
	input, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return nil
	}
	return &sweeper{cmd, input}
}

func (s *sweeper) follow(cmd *exec.Cmd) {
	if s != nil {
		_, _ = fmt.Fprintln(s.input, cmd.Process.Pid) // if it has been killed, mbtrun still tidies
	}
}

func (s *sweeper) dismiss() {
	if s != nil {
		_ = s.cmd.Process.Kill()
		_ = s.cmd.Wait()
	}
}
