package netio_test

import (
	"crypto/tls"
	"net"
	"testing"

	"github.com/gombat/gombat/mbt"
	"github.com/gombat/gombat/models/netio"
)

// blockingBudget is low because, on sockets, deadlines run out in real time.
const blockingBudget = 100

func runBlocking(t *testing.T, m mbt.Runnable, opts ...mbt.Option) {
	t.Helper()
	// The tenth of the budget that -short leaves may miss a rare step, which would be a warning.
	if !testing.Short() {
		opts = append(opts, mbt.FailOnWarnings())
	}
	mbt.Run(t, m, append(opts, mbt.Tests(blockingBudget))...)
}

func TestPipe(t *testing.T) {
	runBlocking(t, withPipe(func(c net.Conn) net.Conn { return c }), mbt.Synctest())
}

func TestBlockingUnix(t *testing.T) { runBlocking(t, netio.BlockingConnModel(socketPair)) }

func TestBlockingTCP(t *testing.T) {
	runBlocking(t, netio.BlockingConnModel(func(t *mbt.T) (a, b net.Conn, err error) {
		l, err := netio.ListenTCP(t)
		if err != nil {
			return nil, nil, err
		}
		a, err = net.Dial("tcp", l.Addr().String())
		if err != nil {
			return nil, nil, err
		}
		b, err = l.Accept()
		return a, b, err
	}))
}

func TestBlockingTLS(t *testing.T) {
	config := tlsConfig(t)
	runBlocking(t, netio.BlockingConnModel(func(t *mbt.T) (net.Conn, net.Conn, error) {
		a, b, err := socketPair(t)
		return tls.Client(a, config), tls.Server(b, config), err
	}), mbt.Disable("flood"))
}

func TestBlockingTCPListener(t *testing.T) {
	runBlocking(t, netio.BlockingListenerModel(netio.ListenTCP, net.Dial))
}

func TestListenerInMemory(t *testing.T) {
	runBlocking(t, withMemoryListener(noListenerBug), mbt.Synctest())
}

// withPipe returns the model of a net.Pipe whose first end is wrapped.
func withPipe(wrap func(net.Conn) net.Conn) mbt.Runnable {
	return netio.BlockingConnModel(func(*mbt.T) (net.Conn, net.Conn, error) {
		a, b := net.Pipe()
		return wrap(a), b, nil
	})
}
