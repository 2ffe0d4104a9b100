//go:build unix

package main

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/gombat/gombat/internal/host/wire"
	"github.com/gombat/gombat/internal/tool/remote"
	"github.com/gombat/gombat/internal/tool/suite"
)

// A campaign meets this moment only by chance, so the test talks to the worker itself.
func TestBatchSuspendedBeforeItsFirstTest(t *testing.T) {
	prepare(t)
	t.Parallel()
	built, err := suite.Open(filepath.Join(shared, "sample"))
	if err != nil {
		t.Fatal(err)
	}
	target := &remote.Target{Package: built.Packages[0], Config: wire.Config{Call: wire.Call{Test: "TestPause", Model: "pausing"}}}
	w := &remote.Worker{Target: target, Journal: filepath.Join(t.TempDir(), "journal")}
	defer w.Close(t.Context())
	search := &wire.Search{Span: wire.Span{Count: 2, Stride: 1}, SoftLimit: time.Hour, HardLimit: 500 * time.Millisecond}
	reply, crash, err := w.Call(t.Context(), wire.Request{Search: search})
	if err != nil || crash != nil {
		t.Fatal(err, crash)
	}
	if open := reply.Searched.Suspended; open == nil || open.Counts == nil {
		t.Errorf("got the checkpoint %+v, want one with counts", open)
	}
}
