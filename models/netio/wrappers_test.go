package netio_test

import (
	"net"
	"time"

	"github.com/gombat/gombat/mbt"
	"github.com/gombat/gombat/models/netio"
)

// A socket is a connection with its optional method, for wrappers to embed.
type socket interface {
	net.Conn
	CloseWrite() error
}

// An acceptor is a listener with its optional method.
type acceptor interface {
	net.Listener
	SetDeadline(time.Time) error
}

// withListener returns the model of a wrapped listener.
func withListener(wrap func(acceptor) net.Listener) mbt.Runnable {
	return netio.ListenerModel(func(t *mbt.T) (net.Listener, error) {
		l, err := listenUnix(t)
		if err != nil {
			return nil, err
		}
		return wrap(l.(acceptor)), nil
	}, net.Dial)
}

// withConn returns the model of a listener that wraps what it accepts.
func withConn(wrap func(socket) net.Conn) mbt.Runnable {
	return withListener(func(l acceptor) net.Listener { return wrapping{l, wrap} })
}

type wrapping struct {
	acceptor
	wrap func(socket) net.Conn
}

func (l wrapping) Accept() (net.Conn, error) {
	c, err := l.acceptor.Accept()
	if err != nil {
		return nil, err
	}
	return l.wrap(c.(socket)), nil
}
