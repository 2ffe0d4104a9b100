//go:build windows

package machinecode

import "os"

// private is always true on Windows, where both candidate folders are in the user's profile.
func private(os.FileInfo) bool { return true }
