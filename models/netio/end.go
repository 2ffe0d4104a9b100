package netio

import (
	"bytes"
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"time"

	"github.com/gombat/gombat/mbt"
)

const (
	// maxChunk is the largest number of bytes in one Read or Write.
	maxChunk = 448
	// maxUnread is the number of unread bytes at which the model stops writing. With
	// one more write, that makes the 512 bytes that a connection must buffer. It is low
	// because a kernel also counts an overhead for each write against its buffer.
	maxUnread = 64
)

// An end is one side of a connection, with the state that the model expects of it. That
// state depends only on the steps, except after a permanent write timeout or a refused deadline.
type end struct {
	sut  net.Conn
	peer *end

	unread                      []byte // written by the peer
	readDeadline, writeDeadline deadline
	doneWriting, closed         bool
	// reset says that the peer is closed and will never read some of our bytes.
	// TCP answers that with a reset, which may destroy what is unread here.
	// It is also set if the peer closed while its writes were broken.
	reset bool
	// writesBroken says that a Write has timed out for good, as it does in crypto/tls.
	// Whatever this end sends afterwards, even the end of its stream, may be corrupt.
	writesBroken bool
	// sendsMessages says that the connection has a handshake, and so sends bytes of its
	// own, such as TLS's session tickets and close_notify. They too can cause a reset.
	sendsMessages bool
	// hasRead says that this end has read data, and so all that the peer sent before it.
	hasRead bool
	// mayHaveSeenEnd says that the peer's stream had ended when this end was closed.
	mayHaveSeenEnd bool
}

// newPair returns an end that has a peer. Neither has a connection yet.
func newPair() *end {
	e := &end{readDeadline: never, writeDeadline: never}
	e.peer = &end{readDeadline: never, writeDeadline: never, peer: e}
	return e
}

// attach gives the end its connection, until the test is over.
func (e *end) attach(t *mbt.T, conn net.Conn) {
	e.sut = conn
	_, e.sendsMessages = conn.(handshaker)
	closeAtEnd(t, conn)
}

func (e *end) intact() bool              { return !e.reset }
func (e *end) beforeReadDeadline() bool  { return e.readDeadline != past }
func (e *end) beforeWriteDeadline() bool { return e.writeDeadline != past }
func (e *end) dataWaiting() bool         { return len(e.unread) > 0 }
func (e *end) streamEnded() bool         { return !e.dataWaiting() && e.peer.doneWriting }
func (e *end) peerSilent() bool          { return !e.dataWaiting() && !e.peer.doneWriting }
func (e *end) peerOpen() bool            { return !e.peer.closed }
func (e *end) peerHasRoom() bool         { return len(e.peer.unread) < maxUnread }

// read fills a buffer as far as the unread bytes allow, in however many pieces they
// come. The number of bytes left therefore does not depend on the kernel.
func (e *end) read(t *mbt.T) error {
	buf := make([]byte, t.Int("size", 1, maxChunk))
	want := e.take(len(buf))
	n, err := io.ReadAtLeast(e.sut, buf, len(want))
	if err != nil {
		return err
	}
	mbt.Equal(t, "data", buf[:n], want)
	return nil
}

// readAfterDeadline reads a waiting byte after the deadline has passed. A socket
// times out, but a buffering wrapper may not. Either way the byte must arrive once.
func (e *end) readAfterDeadline(t *mbt.T) error {
	buf := make([]byte, 1)
	_, err := io.ReadFull(e.sut, buf)
	must(t, "SetReadDeadline", e.changeDeadline(t, e.sut.SetReadDeadline, never, &e.readDeadline))
	if errors.Is(err, os.ErrDeadlineExceeded) {
		if e.readDeadline == past {
			return nil // The peer is closed, and the deadline could not be lifted.
		}
		_, err = io.ReadFull(e.sut, buf)
	}
	if err != nil {
		return err
	}
	mbt.Equal(t, "data", buf, e.take(1))
	return nil
}

// readAfterReset allows the stream to break off anywhere, but not to change.
func (e *end) readAfterReset(t *mbt.T) {
	sent := e.take(len(e.unread))
	got, err := io.ReadAll(e.sut)
	checkClosedPeerError(t, "Read", err)
	if !bytes.HasPrefix(sent, got) {
		t.Fatalf("read %q, which is no prefix of %q", got, sent)
	}
}

// readAfterClose allows what a buffering connection such as a tls.Conn has already
// received: some of the unread bytes, and the end of the stream. Otherwise a Read
// must fail with net.ErrClosed.
func (e *end) readAfterClose(t *mbt.T) {
	buf := make([]byte, len(e.unread)+1)
	n, err := 0, error(nil)
	for err == nil {
		var more int
		more, err = e.sut.Read(buf[n:])
		n += more
		if !bytes.HasPrefix(e.unread, buf[:n]) {
			t.Fatalf("read %q after Close, which is no prefix of %q", buf[:n], e.unread)
		}
	}
	switch {
	case errors.Is(err, net.ErrClosed):
	case e.mayHaveSeenEnd && e.reset:
		checkClosedPeerError(t, "Read", err)
	case e.mayHaveSeenEnd && n == len(e.unread) && isEOF(err):
	default:
		t.Fatalf("Read after Close: got %v, want %v", err, net.ErrClosed)
	}
}

// readExpectingError is a Read that has to fail.
func (e *end) readExpectingError(t *mbt.T) error {
	n, err := e.sut.Read(make([]byte, 1))
	mbt.Equal(t, "bytes read", n, 0)
	return err
}

// take removes up to n bytes from e.unread, and returns them.
func (e *end) take(n int) []byte {
	taken := e.unread[:min(n, len(e.unread))]
	e.unread = e.unread[len(taken):]
	e.hasRead = e.hasRead || len(taken) > 0
	return taken
}

func (e *end) write(t *mbt.T) error {
	data := t.Bytes("data", 1, maxChunk)
	unread := append(slices.Clip(e.peer.unread), data...)
	n, err := e.sut.Write(data)
	if e.stillTimesOut(err) {
		mbt.Equal(t, "bytes written", n, 0)
		return nil
	}
	if err != nil {
		return err
	}
	e.peer.unread = unread
	mbt.Equal(t, "bytes written", n, len(data))
	clear(data) // This exposes a Write that keeps the slice.
	return nil
}

// writeToClosedPeer may succeed: TCP finds out that the peer is closed only from its reply.
func (e *end) writeToClosedPeer(t *mbt.T) {
	e.reset = true
	_, err := e.sut.Write([]byte{0})
	if !e.stillTimesOut(err) {
		checkClosedPeerError(t, "Write", err)
	}
}

// writeAfterDeadline is a Write after its deadline.
func (e *end) writeAfterDeadline(t *mbt.T) error {
	err := e.writeExpectingError(t)
	e.writesBroken = e.writesBroken || isPermanentTimeout(err)
	return err
}

// stillTimesOut reports whether a Write has repeated an earlier, permanent timeout.
func (e *end) stillTimesOut(err error) bool {
	return e.writesBroken && errors.Is(err, os.ErrDeadlineExceeded)
}

// writeExpectingError is a Write that has to fail.
func (e *end) writeExpectingError(t *mbt.T) error {
	n, err := e.sut.Write([]byte{0})
	if err != nil {
		mbt.Equal(t, "bytes written", n, 0)
	}
	return err
}

func (e *end) setDeadline(t *mbt.T) error {
	return e.changeDeadline(t, e.sut.SetDeadline, pickDeadline(t), &e.readDeadline, &e.writeDeadline)
}

func (e *end) setReadDeadline(t *mbt.T) error {
	return e.changeDeadline(t, e.sut.SetReadDeadline, pickDeadline(t), &e.readDeadline)
}

func (e *end) setWriteDeadline(t *mbt.T) error {
	return e.changeDeadline(t, e.sut.SetWriteDeadline, pickDeadline(t), &e.writeDeadline)
}

// changeDeadline calls set and records the new deadline in the given fields. Once the
// peer is closed, set may fail, as it does on a net.Pipe. Either the old deadline or
// the new one may then apply, so the earlier of them is recorded.
func (e *end) changeDeadline(t *mbt.T, set func(time.Time) error, d deadline, fields ...*deadline) error {
	err := set(d.time())
	for _, field := range fields {
		if err == nil || d == past {
			*field = d
		}
	}
	return e.unlessPeerClosed(t, "setting a deadline", err)
}

// unlessPeerClosed returns err, unless a closed peer can explain it.
func (e *end) unlessPeerClosed(t *mbt.T, call string, err error) error {
	if e.peerOpen() {
		return err
	}
	t.Helper()
	checkClosedPeerError(t, call, err)
	return nil
}

func (e *end) deadlineDuringRead(t *mbt.T) error {
	// An end that refuses deadlines should fail here, and not hang in the Read.
	must(t, "SetReadDeadline", e.sut.SetReadDeadline(e.readDeadline.time()))
	e.readDeadline = past
	return interrupt(t, e.readExpectingError, func() error { return e.sut.SetReadDeadline(past.time()) })
}

func (e *end) closeWrite(t *mbt.T) error {
	e.doneWriting = true
	if e.sendsMessages && e.peer.closed {
		e.reset = true
	}
	err := requireMethod[halfCloser](t, e.sut, "CloseWrite", "close write").CloseWrite()
	return e.unlessPeerClosed(t, "CloseWrite", err)
}

// closeWriteWeight rules out a half-close that would corrupt a connection still in use.
// As a guard it would always be true for sockets, and cause a warning.
func (e *end) closeWriteWeight() float64 {
	if e.writesBroken {
		return 0
	}
	return 0.4
}

// close may fail if the peer is closed, since a protocol may have a last message to send.
func (e *end) close(t *mbt.T) error {
	e.markClosed()
	return e.unlessPeerClosed(t, "Close", e.sut.Close())
}

func (e *end) closeAgain(*mbt.T) error { return e.sut.Close() }

func (e *end) closeDuringRead(t *mbt.T) error {
	e.markClosed()
	return interrupt(t, e.readExpectingError, e.sut.Close)
}

func (e *end) markClosed() {
	e.closed, e.doneWriting = true, true
	e.mayHaveSeenEnd = e.peer.doneWriting
	messageMayBeUnread := e.peer.sendsMessages && (!e.hasRead || e.peer.doneWriting)
	if e.dataWaiting() || messageMayBeUnread || e.writesBroken {
		e.peer.reset = true
	}
}
