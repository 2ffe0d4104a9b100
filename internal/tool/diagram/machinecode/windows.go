//go:build windows

package machinecode

import "os"

// private holds of both folders, which lie in the user's profile.
func private(os.FileInfo) bool { return true }
