package netio_test

import (
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"regexp"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gombat/gombat/mbt"
)

// blockingFaultEnv names the entry of blockingFaults that a child process is to run.
const blockingFaultEnv = "NETIO_BLOCKING_FAULT"

var blockingFaults = map[string]struct {
	model   mbt.Runnable
	pattern string
}{
	"Close waits for a Read":              {withPipe(func(c net.Conn) net.Conn { return closeWaits{c, make(chan struct{}, 1)} }), "stays blocked"},
	"a deadline misses a pending Write":   {withPipe(func(c net.Conn) net.Conn { return &lateWriteDeadline{Conn: c} }), `"(write|flood)" stays blocked|no deadline has passed`},
	"a replaced deadline still runs out":  {withPipe(func(c net.Conn) net.Conn { return keepsTimer{c} }), "no deadline has passed"},
	"a deadline comes a nanosecond early": {withPipe(func(c net.Conn) net.Conn { return earlyDeadline{c} }), "no deadline has passed"},
	"a Write that times out counts none":  {withPipe(func(c net.Conn) net.Conn { return forgetsCount{c} }), "Read at offset|bytes to read|stays blocked"},
	"Close ends a pending Read with EOF":  {withPipe(func(c net.Conn) net.Conn { return eofAtClose{c} }), "must match net.ErrClosed"},
	"Close wakes one Accept":              {withMemoryListener(closeWakesOne), `"accept" stays blocked`},
	"a connection wakes no Accept":        {withMemoryListener(dialWakesNone), `"accept" stays blocked`},
	"a deadline misses a pending Accept":  {withMemoryListener(deadlineWakesNone), `"accept" stays blocked`},
}

// Synctest needs mbt.Run, which fails its test and saves a trace file; so each fault
// is run in a process and a directory of its own.
func TestCatchesBlockingFaults(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for name, f := range blockingFaults {
		t.Run(name, func(t *testing.T) {
			child := exec.CommandContext(t.Context(), self, "-test.run=^TestBlockingFaultInChildProcess$", "-test.timeout=2m")
			child.Dir = t.TempDir()
			child.Env = []string{blockingFaultEnv + "=" + name} // and no MBT_ override
			out, err := child.CombinedOutput()
			if child.ProcessState.ExitCode() != 1 || !regexp.MustCompile(f.pattern).Match(out) {
				t.Errorf("want a failure with %q; got %v and\n%s", f.pattern, err, out)
			}
		})
	}
}

func TestBlockingFaultInChildProcess(t *testing.T) {
	f, ok := blockingFaults[os.Getenv(blockingFaultEnv)]
	if !ok {
		t.Skip("TestCatchesBlockingFaults runs this, and expects it to fail")
	}
	mbt.Run(t, f.model, mbt.Synctest(), mbt.Tests(20_000), mbt.ShrinkTime(200*time.Millisecond))
}

// closeWaits has one lock for Read and Close. It is a channel, so that Synctest sees the wait.
type closeWaits struct {
	net.Conn
	lock chan struct{}
}

func (c closeWaits) Read(p []byte) (int, error) {
	c.lock <- struct{}{}
	defer func() { <-c.lock }()
	return c.Conn.Read(p)
}

func (c closeWaits) Close() error {
	c.lock <- struct{}{}
	defer func() { <-c.lock }()
	return c.Conn.Close()
}

// lateWriteDeadline applies a write deadline only when the next Write begins.
type lateWriteDeadline struct {
	net.Conn
	deadline atomic.Value
}

func (c *lateWriteDeadline) SetDeadline(at time.Time) error {
	return errors.Join(c.SetReadDeadline(at), c.SetWriteDeadline(at))
}

func (c *lateWriteDeadline) SetWriteDeadline(at time.Time) error {
	c.deadline.Store(at)
	return nil
}

func (c *lateWriteDeadline) Write(p []byte) (int, error) {
	at, _ := c.deadline.Load().(time.Time)
	_ = c.Conn.SetWriteDeadline(at) // If this fails, an end is closed, and the Write says so.
	return c.Conn.Write(p)
}

// keepsTimer starts a timer for each read deadline, and never stops one.
type keepsTimer struct{ net.Conn }

func (c keepsTimer) SetReadDeadline(at time.Time) error {
	if wait := time.Until(at); wait > 0 {
		time.AfterFunc(wait, func() { _ = c.Conn.SetReadDeadline(at) })
	}
	return c.Conn.SetReadDeadline(at)
}

type earlyDeadline struct{ net.Conn }

func (c earlyDeadline) SetReadDeadline(at time.Time) error {
	if !at.IsZero() {
		at = at.Add(-time.Nanosecond)
	}
	return c.Conn.SetReadDeadline(at)
}

type forgetsCount struct{ net.Conn }

func (c forgetsCount) Write(p []byte) (int, error) {
	n, err := c.Conn.Write(p)
	if err != nil {
		return 0, err
	}
	return n, nil
}

type eofAtClose struct{ net.Conn }

func (c eofAtClose) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if errors.Is(err, io.ErrClosedPipe) {
		err = io.EOF
	}
	return n, err
}
