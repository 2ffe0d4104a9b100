package netio_test

import (
	"bufio"
	"errors"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/gombat/gombat/mbt"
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

// A wrapper may hand over what it has buffered even after the deadline. This one
// does so after Close too, which the model would report.
func TestBufferedReadsPass(t *testing.T) {
	m := withConn(func(c socket) net.Conn { return buffered{c, bufio.NewReader(c)} })
	wantClean(t, explore(t, m, mbt.Tests(100), mbt.Disable("read after close")))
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
