//go:build unix && !linux

package child

import "syscall"

// dieWithParent has no means here. A worker ends when it finds its pipe broken.
func dieWithParent(*syscall.SysProcAttr) {}
