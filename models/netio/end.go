package netio

import (
	"bytes"
	"errors"
	"io"
	"net"
	"os"

	"github.com/gombat/gombat/mbt"
)

const (
	// chunk is the most bytes in one Read or Write.
	chunk = 448
	// highWater unread bytes stop the writer. With chunk it makes the 512 that the
	// package asks for. It is low because kernels charge a buffer per write as well.
	highWater = 64
)

// An end is one side of a connection, with the model's account of it. The account
// follows from the steps alone, never from what a call returned.
type end struct {
	sut  net.Conn
	peer *end

	unread                      []byte // written by the peer
	readDeadline, writeDeadline deadline
	doneWriting, closed         bool
	// reset says that the peer is closed and will never read some of our bytes.
	// TCP answers that with a reset, which may destroy what is unread here.
	reset bool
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
	t.Cleanup(func() {
		if tcp, ok := conn.(lingerSetter); ok {
			_ = tcp.SetLinger(0) // a reset leaves no port in TIME_WAIT
		}
		_ = conn.Close()
	})
}

func (e *end) intact() bool      { return !e.reset }
func (e *end) readInTime() bool  { return e.readDeadline != past }
func (e *end) writeInTime() bool { return e.writeDeadline != past }
func (e *end) dataWaiting() bool { return len(e.unread) > 0 }
func (e *end) streamEnded() bool { return !e.dataWaiting() && e.peer.doneWriting }
func (e *end) peerSilent() bool  { return !e.dataWaiting() && !e.peer.doneWriting }
func (e *end) peerOpen() bool    { return !e.peer.closed }
func (e *end) peerHasRoom() bool { return len(e.peer.unread) < highWater }

// read fills a buffer as far as the unread bytes allow, in however many pieces they
// come. So it is the step, and not the kernel, that decides how much is left.
func (e *end) read(t *mbt.T) error {
	buf := make([]byte, t.Int("size", 1, chunk))
	want := e.take(len(buf))
	n, err := io.ReadAtLeast(e.sut, buf, len(want))
	if err != nil {
		return err
	}
	mbt.Equal(t, "data", buf[:n], want)
	return nil
}

// readLate reads a byte that is waiting behind a past deadline. A socket times out,
// and a buffering wrapper may not; either way the byte must arrive once.
func (e *end) readLate(t *mbt.T) error {
	buf := make([]byte, 1)
	_, err := io.ReadFull(e.sut, buf)
	e.readDeadline = never
	must(t, "SetReadDeadline", e.sut.SetReadDeadline(never.time()))
	if errors.Is(err, os.ErrDeadlineExceeded) {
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
	mayBlamePeer(t, "Read", err)
	if !bytes.HasPrefix(sent, got) {
		t.Fatalf("read %q, which is no prefix of %q", got, sent)
	}
}

// readNothing is a Read that has to fail.
func (e *end) readNothing(t *mbt.T) error {
	n, err := e.sut.Read(make([]byte, 1))
	mbt.Equal(t, "bytes read", n, 0)
	return err
}

// take removes up to n unread bytes from the account.
func (e *end) take(n int) []byte {
	taken := e.unread[:min(n, len(e.unread))]
	e.unread = e.unread[len(taken):]
	return taken
}

func (e *end) write(t *mbt.T) error {
	data := t.Bytes("data", 1, chunk)
	e.peer.unread = append(e.peer.unread, data...)
	n, err := e.sut.Write(data)
	if err != nil {
		return err
	}
	mbt.Equal(t, "bytes written", n, len(data))
	clear(data) // shows up a Write that keeps the slice
	return nil
}

// writeToClosedPeer may succeed: TCP learns only from the answer that no one reads.
func (e *end) writeToClosedPeer(t *mbt.T) {
	e.reset = true
	_, err := e.sut.Write([]byte{0})
	mayBlamePeer(t, "Write", err)
}

// writeNothing is a Write that has to fail.
func (e *end) writeNothing(t *mbt.T) error {
	n, err := e.sut.Write([]byte{0})
	if err != nil {
		mbt.Equal(t, "bytes written", n, 0)
	}
	return err
}

func (e *end) setDeadline(t *mbt.T) error {
	d := pickDeadline(t)
	e.readDeadline, e.writeDeadline = d, d
	return e.sut.SetDeadline(d.time())
}

func (e *end) setReadDeadline(t *mbt.T) error {
	e.readDeadline = pickDeadline(t)
	return e.sut.SetReadDeadline(e.readDeadline.time())
}

func (e *end) setWriteDeadline(t *mbt.T) error {
	e.writeDeadline = pickDeadline(t)
	return e.sut.SetWriteDeadline(e.writeDeadline.time())
}

func (e *end) deadlineDuringRead(t *mbt.T) error {
	// An end that refuses deadlines should fail here, and not hang in the Read.
	must(t, "SetReadDeadline", e.sut.SetReadDeadline(e.readDeadline.time()))
	e.readDeadline = past
	return interrupt(t, e.readNothing, func() error { return e.sut.SetReadDeadline(past.time()) })
}

func (e *end) closeWrite(t *mbt.T) error {
	e.doneWriting = true
	err := optional[halfCloser](t, e.sut, "CloseWrite", "close write").CloseWrite()
	if e.peerOpen() {
		return err
	}
	mayBlamePeer(t, "CloseWrite", err)
	return nil
}

func (e *end) close(*mbt.T) error {
	e.noteClosed()
	return e.sut.Close()
}

func (e *end) closeDuringRead(t *mbt.T) error {
	e.noteClosed()
	return interrupt(t, e.readNothing, e.sut.Close)
}

func (e *end) noteClosed() {
	e.closed, e.doneWriting = true, true
	if e.dataWaiting() {
		e.peer.reset = true
	}
}
