//go:build unix && !linux

package child

import "syscall"

// dieWithParent does nothing on these systems. A worker exits when it finds its pipe broken.
func dieWithParent(*syscall.SysProcAttr) {}
