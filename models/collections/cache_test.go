package collections

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gombat/gombat/mbt"
)

func TestCache(t *testing.T) {
	model := cacheModel(func() expiringCache { return newTimerCache() })
	mbt.Run(t, model, mbt.Synctest(), mbt.FailOnWarnings())
}

// cacheFaultEnv names the entry of cacheFaults that a child process is to run.
const cacheFaultEnv = "COLLECTIONS_CACHE_FAULT"

var cacheFaults = map[string]struct {
	newCache func() expiringCache
	message  string
	steps    int
}{
	"Set keeps the old expiry": {func() expiringCache { return keepsExpiry{newTimerCache()} }, "len: got", 3},
	"a nanosecond early":       {func() expiringCache { return skewed{newTimerCache(), -1} }, "len: got 0, want 1", 2},
	"a nanosecond late":        {func() expiringCache { return skewed{newTimerCache(), 1} }, "len: got 1, want 0", 2},
}

// Synctest needs mbt.Run, which fails its test and saves a trace file; so each fault
// is run in a process and a directory of its own.
func TestCacheFaults(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for name, f := range cacheFaults {
		t.Run(name, func(t *testing.T) {
			// No entry lives for less than a minute, so one real sleep would overrun this.
			ctx, cancel := context.WithTimeout(t.Context(), 50*time.Second)
			defer cancel()
			child := exec.CommandContext(ctx, self, "-test.run=^TestFaultyCacheInChildProcess$")
			child.Dir = t.TempDir()
			child.Env = []string{cacheFaultEnv + "=" + name} // and no MBT_ override
			out, err := child.CombinedOutput()
			if child.ProcessState.ExitCode() != 1 || !strings.Contains(string(out), f.message) {
				t.Fatalf("want a failure with %q; got %v and\n%s", f.message, err, out)
			}

			saved, err := filepath.Glob(filepath.Join(child.Dir, "testdata", "mbt", "*", "*.yaml"))
			if err != nil || len(saved) != 1 {
				t.Fatalf("want one trace file; got %q, %v", saved, err)
			}
			if trace, err := mbt.ReadTrace(saved[0]); err != nil || len(trace.Steps) != f.steps {
				t.Errorf("want a trace of %d steps; got %v and\n%s", f.steps, err, out)
			}
		})
	}
}

func TestFaultyCacheInChildProcess(t *testing.T) {
	f, ok := cacheFaults[os.Getenv(cacheFaultEnv)]
	if !ok {
		t.Skip("TestCacheFaults runs this, and expects it to fail")
	}
	mbt.Run(t, cacheModel(f.newCache), mbt.Synctest(), mbt.Seed(1))
}

type keepsExpiry struct{ *timerCache }

func (c keepsExpiry) Set(key string, value int, ttl time.Duration) {
	c.mu.Lock()
	e, exists := c.entries[key]
	if exists {
		e.value = value
	}
	c.mu.Unlock()
	if !exists {
		c.timerCache.Set(key, value, ttl)
	}
}

type skewed struct {
	*timerCache
	by time.Duration
}

func (c skewed) Set(key string, value int, ttl time.Duration) { c.timerCache.Set(key, value, ttl+c.by) }
