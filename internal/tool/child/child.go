// Package child starts processes that do not outlive mbtrun, and hands them pipes.
package child

import (
	"os/exec"
	"time"
)

// drainTime is how long to wait for more output after a process has ended. One of its own children
// may be holding the pipe open.
const drainTime = 200 * time.Millisecond

// Bind prepares a command made by exec.CommandContext. The process does not get the
// terminal's Ctrl-C, and the end of the context kills it, with its own children where the
// system allows.
func Bind(cmd *exec.Cmd) {
	isolate(cmd)
	cmd.Cancel = func() error { return Kill(cmd) }
	cmd.WaitDelay = drainTime
}
