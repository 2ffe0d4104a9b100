//go:build (amd64 || arm64) && gc

package source

// GoroutineKey returns the address of the runtime's record of the calling goroutine. No other goroutine
// has it until this one has exited.
func GoroutineKey() uintptr
