package tb

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
)

// Cleanup registers a function to run when the test ends. If the cleanups have already run,
// the function is called at once, so that the resource which it releases does not leak.
func (t *T) Cleanup(f func()) {
	if f == nil {
		t.ReportHere(Misuse, "Cleanup is given a nil function")
		return
	}
	t.mu.Lock()
	ended := t.cleaned || t.Flags.Load()&Ended != 0
	if !ended {
		t.cleanups = append(t.cleanups, f)
	}
	t.mu.Unlock()
	if ended {
		defer func() { _ = recover() }() // no test is left to fail
		f()
	}
}

// NextCleanup cancels the test's context, and then removes and returns the most recently
// registered cleanup. It returns nil if none is left.
func (t *T) NextCleanup() func() {
	t.CancelContext()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cleaned = len(t.cleanups) == 0
	if t.cleaned {
		return nil
	}
	f := t.cleanups[len(t.cleanups)-1]
	t.cleanups = t.cleanups[:len(t.cleanups)-1]
	return f
}

// Cleanups returns how many cleanups have yet to run.
func (t *T) Cleanups() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.cleanups)
}

// EndsSomething reports whether the test's end may release a blocked call, by a cleanup or its context.
func (t *T) EndsSomething() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.cleanups) > 0 || t.ctx != nil
}

// Context returns a context that is cancelled before the cleanups run, or when the run is cancelled.
func (t *T) Context() context.Context {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ctx == nil {
		t.ctx, t.cancel = context.WithCancel(t.parent)
		if t.closing {
			t.cancel()
		}
	}
	return t.ctx
}

// CancelContext cancels the test's context.
func (t *T) CancelContext() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.closing = true
	if t.cancel != nil {
		t.cancel()
	}
}

// TempDir returns a new directory, which is removed when the test ends.
func (t *T) TempDir() string {
	dir, err := os.MkdirTemp(os.Getenv("GOTMPDIR"), "mbt")
	t.must("TempDir", err)
	t.Cleanup(func() { t.must("TempDir", os.RemoveAll(dir)) })
	return dir
}

// ArtifactDir returns the Go test's artifact directory. Without a Go test, it returns a TempDir
// that is the same for all calls in this test.
func (t *T) ArtifactDir() string {
	if t.env.Host != nil && t.Flags.Load()&Ended == 0 {
		return t.env.Host.ArtifactDir()
	}
	t.artifactsOnce.Do(func() { t.artifacts = t.TempDir() })
	return t.artifacts
}

// Setenv sets an environment variable until the test ends.
func (t *T) Setenv(key, value string) {
	t.mustBeSerial("Setenv")
	old, wasSet := os.LookupEnv(key)
	t.must("Setenv", os.Setenv(key, value))
	t.Cleanup(func() {
		if wasSet {
			t.must("Setenv", os.Setenv(key, old))
		} else {
			t.must("Setenv", os.Unsetenv(key))
		}
	})
}

// Chdir changes the working directory, and with it PWD, until the test ends.
func (t *T) Chdir(dir string) {
	t.mustBeSerial("Chdir")
	old, err := os.Getwd()
	t.must("Chdir", err)
	t.must("Chdir", os.Chdir(dir))
	t.Cleanup(func() { t.must("Chdir", os.Chdir(old)) })
	if runtime.GOOS == "windows" || runtime.GOOS == "plan9" { // these have no PWD
		return
	}
	if !filepath.IsAbs(dir) {
		dir, err = os.Getwd()
		t.must("Chdir", err)
	}
	t.Setenv("PWD", dir)
}

func (t *T) mustBeSerial(method string) {
	if t.Flags.Load()&Ended != 0 {
		runtime.Goexit()
	}
	if t.env.CheckSerial != nil {
		if err := t.env.CheckSerial(); err != nil {
			t.Abort(Misuse, "%s changes the whole process: %v", method, err)
		}
	}
}

func (t *T) must(method string, err error) {
	if err != nil {
		t.Fatalf("%s: %v", method, err)
	}
}
