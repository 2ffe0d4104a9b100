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
func TestBatchPutDownBeforeItsFirstTest(t *testing.T) {
	prepare(t)
	t.Parallel()
	built, err := suite.Open(filepath.Join(shared, "sample"))
	if err != nil {
		t.Fatal(err)
	}
	target := &remote.Target{Package: built.Packages[0], Orders: wire.Orders{Call: wire.Call{Test: "TestPause", Model: "pausing"}}}
	w := &remote.Worker{Target: target, Journal: filepath.Join(t.TempDir(), "journal")}
	defer w.Close(t.Context())
	search := &wire.Search{Span: wire.Span{Count: 2, Stride: 1}, Time: time.Hour, Patience: 500 * time.Millisecond}
	reply, death, err := w.Call(t.Context(), wire.Request{Search: search})
	if err != nil || death != nil {
		t.Fatal(err, death)
	}
	if open := reply.Searched.Open; open == nil || open.Counts == nil {
		t.Errorf("got the bookmark %+v, want one with counts", open)
	}
}
