package netio_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gombat/gombat/mbt"
)

func TestCatchesFaults(t *testing.T) {
	faults := []struct {
		name    string
		model   mbt.Runnable
		step    string // is in the name of a step of the shrunk trace
		message string // empty if the fault can show in several ways
	}{
		{"lost byte", withConn(func(c socket) net.Conn { return losesByte{c} }), "read", ""},
		{"reordered bytes", withConn(func(c socket) net.Conn { return reverses{c} }), "read", ""},
		{"repeated bytes", withConn(func(c socket) net.Conn { return repeats{c} }), "read", ""},
		{"ignored read deadline", withConn(func(c socket) net.Conn { return noReadDeadline{c} }), "deadline", "hung"},
		{"ignored write deadline", withConn(func(c socket) net.Conn { return noWriteDeadline{c} }), "write times out", "timeout"},
		{"deadline never lifted", withConn(func(c socket) net.Conn { return keepsDeadline{c} }), "read", ""},
		{"temporary write timeout stays", withConn(func(c socket) net.Conn { return &keepsWriteError{socket: c} }), "write times out", "timeout"},
		{"Close fails with an open peer", withConn(func(c socket) net.Conn { return failsToClose{c} }), "close", "broken"},
		{"EOF after Close", withConn(func(c socket) net.Conn { return readsAfterClose{c, 0, io.EOF} }), "read after close", "got EOF"},
		{"invented bytes after Close", withConn(func(c socket) net.Conn { return readsAfterClose{c, 1, net.ErrClosed} }), "read after close", "no prefix"},
		{"no ErrClosed", withConn(func(c socket) net.Conn { return hidesErrClosed{c} }), "write after close", "closed network connection"},
		{"wrapped EOF", withConn(func(c socket) net.Conn { return wrapsEOF{c} }), "read EOF", "not wrapped"},
		{"no EOF after half-close", withConn(func(c socket) net.Conn { return &sendsNoEOF{socket: c} }), "read EOF", "hung"},
		{"half-close closes", withConn(func(c socket) net.Conn { return closesBoth{c} }), "close write", ""},
		{"ignored accept deadline", withListener(func(l acceptor) net.Listener { return noAcceptDeadline{l} }), "set accept deadline", "hung"},
		{"listener closes its connections", withListener(func(l acceptor) net.Listener { return &closesAccepted{acceptor: l} }), "close", "closed a connection"},
	}
	// All at once, which t.Parallel would not allow: a hang takes time but no processor.
	var wg sync.WaitGroup
	for _, fault := range faults {
		wg.Go(func() {
			t.Run(fault.name, func(t *testing.T) {
				// On a busy machine, a sound step can overrun a short timeout. So a hang that is
				// not the expected failure gets another try, with more time.
				for _, timeout := range []time.Duration{500 * time.Millisecond, 3 * time.Second, 15 * time.Second} {
					result := explore(t, fault.model, mbt.StepTimeout(timeout))
					if len(result.Failures) == 0 {
						t.Fatalf("not caught in %d tests", result.Tests)
					}
					f := result.Failures[0]
					t.Log(f)
					blamed := slices.ContainsFunc(f.Trace.Steps, func(s mbt.Step) bool { return strings.Contains(s.Transition, fault.step) })
					if blamed && strings.Contains(f.Message, fault.message) {
						return
					}
					if f.Kind != "timeout" {
						break
					}
				}
				t.Errorf("want a failure with %q after a step %q", fault.message, fault.step)
			})
		})
	}
	wg.Wait()
}

type losesByte struct{ socket }

func (c losesByte) Write(p []byte) (int, error) {
	if len(p) < 2 {
		return c.socket.Write(p)
	}
	n, err := c.socket.Write(p[:len(p)-1])
	return n + 1, err
}

type reverses struct{ socket }

func (c reverses) Read(p []byte) (int, error) {
	n, err := c.socket.Read(p)
	slices.Reverse(p[:n])
	return n, err
}

type repeats struct{ socket }

func (c repeats) Write(p []byte) (int, error) {
	n, err := c.socket.Write(bytes.Repeat(p, 2))
	return n / 2, err
}

type noReadDeadline struct{ socket }

func (c noReadDeadline) SetDeadline(d time.Time) error { return c.SetWriteDeadline(d) }
func (noReadDeadline) SetReadDeadline(time.Time) error { return nil }

type noWriteDeadline struct{ socket }

func (c noWriteDeadline) SetDeadline(d time.Time) error  { return c.SetReadDeadline(d) }
func (noWriteDeadline) SetWriteDeadline(time.Time) error { return nil }

type keepsDeadline struct{ socket }

func (c keepsDeadline) SetReadDeadline(d time.Time) error {
	if d.IsZero() {
		return nil
	}
	return c.socket.SetReadDeadline(d)
}

// keepsWriteError repeats a timeout that claims to be temporary, where a Write would succeed.
type keepsWriteError struct {
	socket
	err error
}

func (c *keepsWriteError) Write(p []byte) (int, error) {
	if _, err := c.socket.Write(nil); err == nil && c.err != nil {
		return 0, c.err
	}
	n, err := c.socket.Write(p)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		c.err = err
	}
	return n, err
}

type failsToClose struct{ socket }

func (c failsToClose) Close() error { return errors.Join(c.socket.Close(), errors.New("broken")) }

// readsAfterClose returns n and err from a Read of its closed connection.
type readsAfterClose struct {
	socket
	n   int
	err error
}

func (c readsAfterClose) Read(p []byte) (int, error) {
	if _, err := c.socket.Read(nil); errors.Is(err, net.ErrClosed) {
		return c.n, c.err
	}
	return c.socket.Read(p)
}

type hidesErrClosed struct{ socket }

func (c hidesErrClosed) Write(p []byte) (int, error) {
	n, err := c.socket.Write(p)
	if errors.Is(err, net.ErrClosed) {
		err = io.ErrClosedPipe
	}
	return n, err
}

type wrapsEOF struct{ socket }

func (c wrapsEOF) Read(p []byte) (int, error) {
	n, err := c.socket.Read(p)
	if err != nil {
		err = fmt.Errorf("wrapper: %w", err)
	}
	return n, err
}

// sendsNoEOF stops its own writes, and does not tell the peer.
type sendsNoEOF struct {
	socket
	shut bool
}

func (c *sendsNoEOF) CloseWrite() error {
	c.shut = true
	return nil
}

func (c *sendsNoEOF) Write(p []byte) (int, error) {
	if c.shut {
		return 0, net.ErrClosed
	}
	return c.socket.Write(p)
}

type closesBoth struct{ socket }

func (c closesBoth) CloseWrite() error { return c.Close() }

type noAcceptDeadline struct{ acceptor }

func (noAcceptDeadline) SetDeadline(time.Time) error { return nil }

type closesAccepted struct {
	acceptor
	accepted []net.Conn
}

func (l *closesAccepted) Accept() (net.Conn, error) {
	c, err := l.acceptor.Accept()
	if err == nil {
		l.accepted = append(l.accepted, c)
	}
	return c, err
}

func (l *closesAccepted) Close() error {
	for _, c := range l.accepted {
		_ = c.Close()
	}
	return l.acceptor.Close()
}
