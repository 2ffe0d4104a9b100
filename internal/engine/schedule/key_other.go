//go:build !((amd64 || arm64) && gc)

package schedule

import "github.com/gombat/gombat/internal/base/source"

// goroutineKey identifies the calling goroutine. This way takes microseconds.
func goroutineKey() uintptr { return uintptr(source.GoroutineID()) }
