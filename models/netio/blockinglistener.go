package netio

import (
	"net"
	"os"
	"time"

	"github.com/gombat/gombat/mbt"
)

const (
	// Two acceptors show a Close or a deadline that wakes only one.
	acceptors = 2
	maxDials  = 3
)

// BlockingListenerModel returns a model of a listener whose Accept blocks. listen and dial are as
// for [ListenerModel].
//
// Two acceptors wait in Accept, while a controller dials, sets deadlines and closes. An Accept fails
// as "stuck" if it stays blocked although a connection waits, the deadline has passed or the
// listener is closed. Its errors are those of a Read in [BlockingConnModel].
//
// Up to three dials must return before any Accept; if they cannot, give "dial" to [mbt.Disable].
// If the listener has no SetDeadline, give it "set accept deadline". Run a listener in memory with
// [mbt.Synctest], unless its Accept waits for a mutex.
func BlockingListenerModel(listen func(*mbt.T) (net.Listener, error), dial func(network, address string) (net.Conn, error)) mbt.Runnable {
	acceptor := mbt.New[*blockingListener]("acceptor")
	acceptor.Initial("accepting")
	acceptor.Final("done")
	acceptor.Transition("accept").Weight(2).Try((*blockingListener).accept).Catch(os.ErrDeadlineExceeded, "").Catch(errEnded, "done")

	m := mbt.New[*blockingListener]("blocking listener")
	m.Children(acceptor)
	m.Setup(func(t *mbt.T) *blockingListener {
		sut, err := listen(t)
		must(t, "listen", err)
		t.Cleanup(func() { _ = sut.Close() })
		l := &blockingListener{sut: sut, dialer: dial, ref: mbt.NewReference(t, "listener", &listenerSpec{})}
		for range acceptors {
			acceptor.Launch(t, l)
		}
		return l
	})
	m.Initial("listening")
	m.Final("closed")

	// One instance both dials and closes, so no dial can reach an address that has been given up.
	m.Transition("dial").When("below the limit", func(l *blockingListener) bool { return l.dials < maxDials }).
		Do((*blockingListener).dial)
	m.Transition("set accept deadline").Do((*blockingListener).setDeadline)
	m.Transition("wait").Weight(0.2).Do(outwait)
	m.Transition("close").To("closed").Weight(0.3).Do((*blockingListener).close)
	return m
}

// listenerSpec is the reference's state: the Close and the deadline that have returned.
type listenerSpec struct{ Closed, Expires bool }

type blockingListener struct {
	sut    net.Listener
	dialer func(network, address string) (net.Conn, error)
	ref    *mbt.Reference[*listenerSpec]

	dials, accepted int
	closing         closeRecord
	deadlines       deadlineLog
}

func (l *blockingListener) accept(t *mbt.T) error {
	passed, wasClosed := l.deadlines.watch(), l.closing.returned
	var conn net.Conn
	var err error
	var returned time.Time
	l.ref.CallWhen(t, func(s *listenerSpec) bool { return s.Closed || s.Expires || l.dials > l.accepted }, func() {
		conn, err = l.sut.Accept()
		returned = time.Now()
	}, func(*listenerSpec, *mbt.T) {})
	switch {
	case err == nil && conn == nil:
		t.Fatal("Accept returned neither a connection nor an error")
	case err == nil:
		closeAtEnd(t, conn)
		l.accepted++
		if wasClosed {
			t.Fatal("Accept succeeded after Close")
		} else if l.accepted > l.dials {
			t.Fatal("Accept returned more connections than were dialed")
		}
	case l.closing.explains(err):
		return errEnded
	case !checkTimeout(t, "Accept", err, passed(returned)):
		t.Fatalf("Accept: %v; want net.ErrClosed after Close, os.ErrDeadlineExceeded after a deadline, and otherwise no error", err)
	}
	return err
}

// dial makes no Call, which could still be running when a cleanup closes the listener.
func (l *blockingListener) dial(t *mbt.T) {
	l.dials++
	addr := l.sut.Addr()
	conn, err := l.dialer(addr.Network(), addr.String())
	must(t, "dial", err)
	closeAtEnd(t, conn)
}

func (l *blockingListener) setDeadline(t *mbt.T) {
	sut := requireMethod[deadlineSetter](t, l.sut, "SetDeadline", "set accept deadline")
	choice := pickAnyDeadline(t)
	at := choice.time()
	l.deadlines.begin(at)
	var err error
	l.ref.Call(t, func() { err = sut.SetDeadline(at) }, func(s *listenerSpec, _ *mbt.T) { s.Expires = choice.expires() })
	must(t, "SetDeadline", err)
	l.deadlines.confirm()
}

func (l *blockingListener) close(t *mbt.T) {
	l.closing.begun = true
	var err error
	l.ref.Call(t, func() { err = l.sut.Close() }, func(s *listenerSpec, _ *mbt.T) { s.Closed = true })
	must(t, "Close", err)
	l.closing.returned = true
}
