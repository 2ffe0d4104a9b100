//go:build windows

package child

import (
	"os"
	"os/exec"
	"syscall"
)

func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// Kill ends a process.
func Kill(cmd *exec.Cmd) error { return cmd.Process.Kill() }

// Inherit passes a file on, and returns its handle in the process. Call it after Bind.
func Inherit(cmd *exec.Cmd, f *os.File) (uintptr, error) {
	handle := syscall.Handle(f.Fd())
	cmd.SysProcAttr.AdditionalInheritedHandles = append(cmd.SysProcAttr.AdditionalInheritedHandles, handle)
	return f.Fd(), syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT)
}

// Terminated reports whether a process was ended from outside. Windows does not say, so it is always false.
func Terminated(*os.ProcessState) bool { return false }

// A cleaner does nothing on Windows, so a killed mbtrun leaves its temporary folders behind.
type cleaner struct{}

func startCleaner(string) cleaner { return cleaner{} }
func (cleaner) watch(*exec.Cmd)   {}
func (cleaner) stop()             {}
