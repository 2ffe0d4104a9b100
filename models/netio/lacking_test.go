package netio_test

import (
	"bufio"
	"errors"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/gombat/gombat/mbt"
	"github.com/gombat/gombat/models/netio"
)

// Each row of the table in the package's documentation is needed, and is enough.
func TestLackingFeatures(t *testing.T) {
	for _, c := range []struct {
		name    string
		model   mbt.Runnable
		message string
		disable []string
	}{
		{
			"half-close", withConn(func(c socket) net.Conn { return struct{ net.Conn }{c} }),
			`mbt.Disable("close write")`, []string{"close write"},
		},
		{
			"listener deadline", withListener(func(l acceptor) net.Listener { return struct{ net.Listener }{l} }),
			`mbt.Disable("set accept deadline")`, []string{"set accept deadline"},
		},
		{
			"connection deadlines", withConn(func(c socket) net.Conn { return refusesDeadlines{c} }),
			"unsupported", []string{"set deadline", "set read deadline", "set write deadline", "deadline during read"},
		},
		{
			"error from a second Close", withConn(func(c socket) net.Conn { return closesQuietly{c} }),
			"closed network connection", []string{"close again"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			failures := explore(t, c.model, mbt.Tests(100)).Failures
			if len(failures) == 0 || !strings.Contains(failures[0].Message, c.message) {
				t.Errorf("got %v, want a failure with %s", failures, c.message)
			}
			wantClean(t, explore(t, c.model, mbt.Tests(100), mbt.Disable(c.disable...)))
		})
	}
}

// A wrapper may hand over what it has buffered even after the deadline, or after Close.
func TestBufferedReadsPass(t *testing.T) {
	m := withConn(func(c socket) net.Conn { return buffered{c, bufio.NewReader(c)} })
	wantClean(t, explore(t, m, mbt.Tests(100)))
}

// Like a net.Pipe, these ends refuse deadlines once the peer is closed. Close fails then too.
func TestCallsMayFailOnceThePeerIsClosed(t *testing.T) {
	m := netio.ConnModel(func(t *mbt.T) (net.Conn, net.Conn, error) {
		a, b, err := socketPair(t)
		if err != nil {
			return nil, nil, err
		}
		first := &needsPeer{socket: a.(socket)}
		first.peer = &needsPeer{socket: b.(socket), peer: first}
		return first, first.peer, nil
	})
	wantClean(t, explore(t, m, mbt.Tests(300)))
}

type needsPeer struct {
	socket
	peer   *needsPeer
	closed bool
}

func (c *needsPeer) set(set func(time.Time) error, d time.Time) error {
	if c.peer.closed {
		return io.ErrClosedPipe
	}
	return set(d)
}

func (c *needsPeer) SetDeadline(d time.Time) error      { return c.set(c.socket.SetDeadline, d) }
func (c *needsPeer) SetReadDeadline(d time.Time) error  { return c.set(c.socket.SetReadDeadline, d) }
func (c *needsPeer) SetWriteDeadline(d time.Time) error { return c.set(c.socket.SetWriteDeadline, d) }

func (c *needsPeer) Close() error {
	c.closed = true
	if err := c.socket.Close(); err != nil || !c.peer.closed {
		return err
	}
	return io.ErrClosedPipe
}

type refusesDeadlines struct{ socket }

func (refusesDeadlines) SetDeadline(time.Time) error      { return errors.ErrUnsupported }
func (refusesDeadlines) SetReadDeadline(time.Time) error  { return errors.ErrUnsupported }
func (refusesDeadlines) SetWriteDeadline(time.Time) error { return errors.ErrUnsupported }

type closesQuietly struct{ socket }

func (c closesQuietly) Close() error {
	_ = c.socket.Close()
	return nil
}

type buffered struct {
	socket
	r *bufio.Reader
}

func (c buffered) Read(p []byte) (int, error) { return c.r.Read(p) }
