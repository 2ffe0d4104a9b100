package netio

import (
	"errors"
	"net"
	"os"
	"sync"
	"time"

	"github.com/gombat/gombat/mbt"
)

// Methods that sockets have beyond net.Conn and net.Listener.
type (
	halfCloser     interface{ CloseWrite() error }
	deadlineSetter interface{ SetDeadline(time.Time) error }
	lingerSetter   interface{ SetLinger(seconds int) error }
)

// Methods that a tls.Conn has beyond net.Conn.
type (
	handshaker  interface{ Handshake() error }
	connWrapper interface{ NetConn() net.Conn }
)

// requireMethod returns sut as an I, or fails and names the transition to disable.
func requireMethod[I any](t *mbt.T, sut any, method, transition string) I {
	t.Helper()
	i, ok := sut.(I)
	if !ok {
		t.Fatalf("%T has no method %s; if that is intended, pass mbt.Disable(%q)", sut, method, transition)
	}
	return i
}

// closeAtEnd closes a connection when the test is over.
func closeAtEnd(t *mbt.T, conn net.Conn) {
	t.Cleanup(func() {
		socket := conn
		if wrapper, ok := conn.(connWrapper); ok {
			socket = wrapper.NetConn()
		}
		if tcp, ok := socket.(lingerSetter); ok {
			_ = tcp.SetLinger(0) // a reset leaves no port in TIME_WAIT
		}
		_ = conn.Close()
	})
}

// interrupt makes a call that blocks, while another goroutine wakes it. The call
// usually starts first, and has to return the same error if it does not.
func interrupt(t *mbt.T, call func(*mbt.T) error, wake func() error) error {
	var wg sync.WaitGroup
	defer wg.Wait()
	wg.Go(func() {
		if err := wake(); err != nil {
			t.Errorf("interrupting a blocked call: %v", err)
		}
	})
	return call(t)
}

// checkClosedPeerError checks the result of a call whose peer is closed. Systems differ, so it
// accepts nil and any error, except the two that describe the state of this end.
func checkClosedPeerError(t *mbt.T, call string, err error) {
	if errors.Is(err, net.ErrClosed) || errors.Is(err, os.ErrDeadlineExceeded) {
		t.Helper()
		t.Fatalf("%s: %v; but only the peer is closed, and no deadline has passed", call, err)
	}
}

// isPermanentTimeout reports whether a timeout says that it cannot be lifted. That
// of a socket is temporary, while that of a Write on a tls.Conn is not.
func isPermanentTimeout(err error) bool {
	timeout, ok := errors.AsType[net.Error](err)
	return ok && timeout.Timeout() && !timeout.Temporary() //nolint:staticcheck // crypto/tls tells it in no other way
}

func must(t *mbt.T, call string, err error) {
	if err != nil {
		t.Helper()
		t.Fatalf("%s: %v", call, err)
	}
}
