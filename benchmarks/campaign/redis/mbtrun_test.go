package redis_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gombat/gombat/benchmarks/campaign/built"
	"github.com/gombat/gombat/mbt"
)

func TestMbtrunFindsTheCrashOfRename(t *testing.T) {
	c, err := built.New(t.Context(), "redis")
	if err != nil {
		t.Fatal(err)
	}
	defer c.Remove()
	// Only so that a campaign that never ends does not outlast the test.
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	out := c.Path("out")
	if err := built.Finish(c.Run(ctx, "TestRedis", out, "--tests", "10"), 1); err != nil {
		t.Fatal(err)
	}
	r, err := built.ReadResult(out)
	if err != nil {
		t.Fatal(err)
	}
	if r.Tests != 10 || len(r.Failures) != 1 {
		t.Fatalf("got %+v, want 10 tests and one failure", r)
	}
	f := r.Failures[0]
	if f.Kind != "crash" || f.Flaky || !strings.Contains(f.Message, "panic: missing case") ||
		!strings.Contains(f.Stack, "cmdRename") || !strings.Contains(f.Stack, "servePeer") {
		t.Errorf("got %+v, want a crash by a panic in RENAME, on the server's goroutine", f)
	}

	trace, err := mbt.ReadTrace(filepath.Join(out, f.File))
	if err != nil {
		t.Fatal(err)
	}
	if len(trace.Steps) != 2 || trace.Steps[0].Transition != "SET" || trace.Steps[1].Transition != "RENAME" {
		t.Fatalf("got\n%v\nwant SET and RENAME", trace)
	}
	position := func(c mbt.Choice) string { return strings.Fields(fmt.Sprint(c.Value))[0] } // its element may follow
	key, rename := position(trace.Steps[0].Choices[0]), trace.Steps[1].Choices
	if len(rename) != 2 || position(rename[0]) != key || position(rename[1]) != key {
		t.Errorf("got\n%v\nwant the key renamed to itself", trace)
	}
}
