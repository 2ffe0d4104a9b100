package netio

import (
	"bytes"
	"net"
	"sync"
	"time"

	"github.com/gombat/gombat/mbt"
)

const (
	// floodSize is more than a loopback socket buffers by default.
	floodSize = 8 << 20
	// period is the length after which a stream repeats. It is a prime, so no buffer has that size.
	period = 251
)

// pattern has the bytes of every stream. They depend only on their offset, so a Read can be
// checked while the Write that it reads from is still pending.
var pattern = sync.OnceValue(func() []byte {
	p := make([]byte, period)
	for i := range p {
		p[i] = byte(i)
	}
	return bytes.Repeat(p, floodSize/period+2)
})

func streamAt(offset, size int) []byte { return pattern()[offset%period:][:size:size] }

// A direction indexes what an end has once for Read and once for Write.
type direction int

const (
	reading direction = iota
	writing
)

// link is the reference's state: for each end, the Close and the deadlines that have returned.
type link [2]struct {
	Closed  bool
	Expires [2]bool // by direction
}

// A side is one end of a connection in BlockingConnModel, shared by its three children.
type side struct {
	sut   net.Conn
	index int // in the link
	peer  *side
	ref   *mbt.Reference[*link]

	closing   closeRecord
	deadlines [2]deadlineLog // by direction

	// received and sent count the bytes of calls that have returned. offered also counts those
	// that a Write was given and may have sent.
	received, sent, offered int
	writePending            bool
	// writesBroken says that a Write has timed out for good, as it does in crypto/tls.
	writesBroken bool
}

func newSides(t *mbt.T, a, b net.Conn) []*side {
	ref := mbt.NewReference(t, "ends", &link{})
	first := &side{sut: a, ref: ref}
	first.peer = &side{sut: b, index: 1, peer: first, ref: ref}
	return []*side{first, first.peer}
}

// transfer makes a Read or a Write, which must return if it is interrupted or canFinish holds.
// The error is nil, a timeout or errEnded.
func (s *side) transfer(t *mbt.T, name string, d direction, canFinish func() bool, call func() (int, error)) (n int, err error) {
	passed := s.deadlines[d].watch()
	var returned time.Time
	s.ref.CallWhen(t, func(l *link) bool {
		return l[0].Closed || l[1].Closed || l[s.index].Expires[d] || canFinish()
	}, func() {
		n, err = call()
		returned = time.Now()
	}, func(*link, *mbt.T) {})
	mbt.Record(t, "bytes", n)

	switch {
	case err == nil:
		return n, nil
	case checkTimeout(t, name, err, passed(returned)):
		return n, err
	case s.closing.explains(err):
	case s.peer.closing.begun:
		checkClosedPeerError(t, name, err)
	case s.closing.begun && d == reading && (s.mayGarble() || s.peer.mayGarble()):
		// A protocol may exchange messages at a Close, and a Read then reports a garbled one.
	case s.closing.begun:
		t.Fatalf("%s: %v; after Close, the error must match net.ErrClosed or io.ErrClosedPipe", name, err)
	default:
		t.Fatalf("%s: %v; but both ends are open, and this does not match os.ErrDeadlineExceeded", name, err)
	}
	return n, errEnded
}

// mayGarble reports whether a Write has timed out for good, or may have done so just now.
func (s *side) mayGarble() bool { return s.writesBroken || s.writePending }

func (s *side) read(t *mbt.T) error {
	buf := make([]byte, t.Int("size", 1, maxChunk))
	hasData := func() bool { return s.peer.sent > s.received || s.peer.writePending }
	n, err := s.transfer(t, "Read", reading, hasData, func() (int, error) { return s.sut.Read(buf) })
	if n < 0 || n > len(buf) || s.received+n > s.peer.offered {
		t.Fatalf("Read returned %d for a buffer of %d, with at most %d bytes to read", n, len(buf), s.peer.offered-s.received)
	}
	if want := streamAt(s.received, n); !bytes.Equal(buf[:n], want) {
		t.Fatalf("Read at offset %d: got % x, want % x", s.received, buf[:n], want)
	}
	s.received += n
	return err
}

func (s *side) write(t *mbt.T, size int) error {
	data, end, wasClosed := streamAt(s.sent, size), s.sent+size, s.closing.returned
	if size < floodSize {
		// A copy keeps a Write that changes its slice from spoiling later tests.
		data = bytes.Clone(data)
	}
	s.offered, s.writePending = max(s.offered, end), true
	allRead := func() bool { return s.peer.received >= end }
	n, err := s.transfer(t, "Write", writing, allRead, func() (int, error) { return s.sut.Write(data) })
	s.writePending = false
	switch {
	case n < 0 || n > size || n < size && err == nil:
		t.Fatalf("Write of %d bytes returned %d and %v", size, n, err)
	case wasClosed && err == nil:
		t.Fatal("Write succeeded after Close")
	}
	s.sent += n
	s.writesBroken = isPermanentTimeout(err)
	if s.writesBroken {
		return errEnded
	}
	return err
}

// setDeadline may fail once the peer is closed, as it does on a net.Pipe.
func (s *side) setDeadline(t *mbt.T, set func(time.Time) error, directions ...direction) {
	choice := pickAnyDeadline(t)
	at := choice.time()
	for _, d := range directions {
		s.deadlines[d].begin(at)
	}
	var err error
	s.ref.Call(t, func() { err = set(at) }, func(l *link, _ *mbt.T) {
		for _, d := range directions {
			l[s.index].Expires[d] = err == nil && choice.expires()
		}
	})
	if err != nil && s.peer.closing.begun {
		return
	}
	must(t, "setting a deadline", err)
	for _, d := range directions {
		s.deadlines[d].confirm()
	}
}

// close ignores the error, since a protocol may have failed to send its last message.
func (s *side) close(t *mbt.T) {
	s.closing.begun = true
	s.ref.Call(t, func() { _ = s.sut.Close() }, func(l *link, _ *mbt.T) { l[s.index].Closed = true })
	s.closing.returned = true
}
