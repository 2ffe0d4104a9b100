package netconn

import (
	"errors"
	"io"
	"net"
	"os"
	"strings"
	"testing"

	"github.com/hashicorp/yamux"

	"github.com/gombat/gombat/mbt"
	"github.com/gombat/gombat/models/netio"
)

// net.Conn demands that a timeout wraps os.ErrDeadlineExceeded. In yamux v0.1.2 it does not.
func TestYamuxTimeoutsAreReported(t *testing.T) {
	// A stream also differs from a socket in how it closes, and it ignores the write
	// deadline while its window has room. Without these, only the timeout's error is left.
	others := mbt.Disable("close write", "close during read", "read after close", "write after close", "close again", "write times out")
	explore := func(wrap func(net.Conn) net.Conn) []mbt.Failure {
		result, err := mbt.Explore(t.Context(), streamModel(wrap), others, mbt.Seed(1), mbt.Tests(100))
		if err != nil {
			t.Fatal(err)
		}
		return result.Failures
	}

	failures := explore(func(c net.Conn) net.Conn { return c })
	if len(failures) == 0 || !strings.Contains(failures[0].Message, yamux.ErrTimeout.Error()) ||
		!strings.Contains(failures[0].Message, os.ErrDeadlineExceeded.Error()) {
		t.Errorf("got %v, want a failure that names both errors", failures)
	}
	if failures := explore(func(c net.Conn) net.Conn { return standardTimeout{c} }); len(failures) > 0 {
		t.Errorf("with the error corrected: %v", failures)
	}
}

// streamModel returns the model of streams, each in a yamux session of its own.
func streamModel(wrap func(net.Conn) net.Conn) mbt.Runnable {
	return netio.ConnModel(func(t *mbt.T) (net.Conn, net.Conn, error) {
		config := yamux.DefaultConfig()
		config.LogOutput = io.Discard
		left, right := net.Pipe()
		client, clientErr := yamux.Client(left, config)
		server, serverErr := yamux.Server(right, config)
		if err := errors.Join(clientErr, serverErr); err != nil {
			return nil, nil, err
		}
		t.Cleanup(func() { _, _ = client.Close(), server.Close() })
		a, err := client.Open()
		if err != nil {
			return nil, nil, err
		}
		b, err := server.Accept()
		return wrap(a), wrap(b), err
	})
}

// standardTimeout corrects the error of a Read that times out.
type standardTimeout struct{ net.Conn }

func (c standardTimeout) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if errors.Is(err, yamux.ErrTimeout) {
		err = os.ErrDeadlineExceeded
	}
	return n, err
}
