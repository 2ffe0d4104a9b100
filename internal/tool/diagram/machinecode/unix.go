//go:build unix

package machinecode

import (
	"os"
	"syscall"
)

// private reports whether only this user can write to a folder.
func private(info os.FileInfo) bool {
	return int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() && info.Mode()&0o022 == 0
}
