//go:build !((amd64 || arm64) && gc)

package source

// GoroutineKey identifies the calling goroutine. This way takes microseconds.
func GoroutineKey() uintptr { return uintptr(GoroutineID()) }
