package netio

import (
	"net"

	"github.com/gombat/gombat/mbt"
)

// spareAddresses holds the addresses of finished tests, one for each that ran at
// the same time as others.
var spareAddresses = make(chan string, 64)

// ListenTCP listens on 127.0.0.1 until the test ends, on the port of an earlier
// test if that is free.
//
// Prefer it to port 0 in a long run. A connection that was closed in good order
// stays in TIME_WAIT, on Linux for a minute, and the system does not hand out its
// listener's port meanwhile. Thousands of tests a second would use them all up.
func ListenTCP(t *mbt.T) (net.Listener, error) {
	l, err := listenAgain()
	if err != nil {
		return nil, err
	}
	t.Cleanup(func() {
		_ = l.Close()
		select {
		case spareAddresses <- l.Addr().String():
		default:
		}
	})
	return l, nil
}

func listenAgain() (net.Listener, error) {
	select {
	case address := <-spareAddresses:
		if l, err := net.Listen("tcp", address); err == nil {
			return l, nil
		}
	default:
	}
	return net.Listen("tcp", "127.0.0.1:0")
}
