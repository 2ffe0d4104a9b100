package netio

import (
	"net"
	"os"

	"github.com/gombat/gombat/mbt"
)

// ListenerModel returns a model of a listener and the connections that it accepts.
//
// Each test calls listen once, and dial with the network and the string of that
// listener's Addr; [net.Dial] fits. The model closes whatever they return. It never
// dials once the listener is closed, since the address may then be someone else's.
func ListenerModel(listen func(*mbt.T) (net.Listener, error), dial func(network, address string) (net.Conn, error)) mbt.Runnable {
	ends, shutdown := endModel(), shutdownModel()

	m := mbt.New[*listener]("listener")
	m.Children(ends, shutdown)
	m.Setup(func(t *mbt.T) *listener {
		sut, err := listen(t)
		must(t, "listen", err)
		t.Cleanup(func() { _ = sut.Close() })
		l := &listener{sut: sut, dialer: dial, connections: connections{model: ends}}
		shutdown.Monitor(t, l)
		return l
	})
	m.Initial("listening")
	m.Final("closed", "discarded")

	m.Transition("dial").From("listening").To("dialed").Weight(4).
		When("below the limit", (*listener).belowLimit).
		Do((*listener).dial)
	m.Transition("accept").From("dialed").To("listening").Weight(4).
		Try((*listener).accept)

	m.Transition("set accept deadline").From("listening").To("expired").Weight(0.5).
		Try((*listener).deadlineDuringAccept).Expect(os.ErrDeadlineExceeded)
	m.Transition("accept times out").From("expired").
		Try((*listener).acceptExpectingError).Expect(os.ErrDeadlineExceeded)
	m.Transition("lift accept deadline").From("expired").To("listening").Weight(2).
		Try((*listener).liftDeadline)

	m.Transition("close").From("listening", "dialed", "expired").To("closed").Weight(0.2).
		Try((*listener).close)
	m.Transition("close during accept").From("listening").To("closed").Weight(0.1).
		Try((*listener).closeDuringAccept).Expect(net.ErrClosed)

	m.Transition("accept after close").From("closed").To("discarded").
		Try((*listener).acceptExpectingError).Expect(net.ErrClosed)
	m.Transition("close again").From("closed").To("discarded").
		Try((*listener).close).Expect(net.ErrClosed)
	return m
}

// A listener is the SUT and the connections made to it.
type listener struct {
	sut    net.Listener
	dialer func(network, address string) (net.Conn, error)
	closed bool
	// client has dialed and is not yet accepted. There is only one, because Accept
	// promises no order and the model must know whose peer it returns.
	client *end
	connections
}

func (l *listener) dial(t *mbt.T) {
	addr := l.sut.Addr()
	conn, err := l.dialer(addr.Network(), addr.String())
	must(t, "dial", err)
	l.client = newPair()
	l.client.attach(t, conn)
	if t.Bool("write first") {
		must(t, "Write before Accept", l.client.write(t))
	}
}

func (l *listener) accept(t *mbt.T) error {
	conn, err := l.sut.Accept()
	if err != nil {
		return err
	}
	server := l.client.peer
	server.attach(t, conn)
	l.launch(t, l.client, server)
	l.client = nil
	return nil
}

// acceptExpectingError is an Accept that has to fail.
func (l *listener) acceptExpectingError(*mbt.T) error {
	conn, err := l.sut.Accept()
	if err == nil {
		_ = conn.Close()
	}
	return err
}

func (l *listener) deadlineDuringAccept(t *mbt.T) error {
	sut := requireMethod[deadlineSetter](t, l.sut, "SetDeadline", "set accept deadline")
	// A listener that refuses deadlines should fail here, and not hang in the Accept.
	must(t, "SetDeadline", sut.SetDeadline(future.time()))
	return interrupt(t, l.acceptExpectingError, func() error { return sut.SetDeadline(past.time()) })
}

func (l *listener) liftDeadline(*mbt.T) error {
	return l.sut.(deadlineSetter).SetDeadline(never.time())
}

func (l *listener) close(*mbt.T) error {
	l.closed = true
	return l.sut.Close()
}

func (l *listener) closeDuringAccept(t *mbt.T) error {
	l.closed = true
	return interrupt(t, l.acceptExpectingError, l.sut.Close)
}
