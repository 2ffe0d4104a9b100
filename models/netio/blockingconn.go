package netio

import (
	"net"
	"os"

	"github.com/gombat/gombat/mbt"
)

// BlockingConnModel returns a model of a connection whose calls block. It calls connect once for
// each test, and closes the two ends that it returns, perhaps twice. If they have a Handshake
// method, it is called first. [net.Pipe] passes, and so do sockets.
//
// Each end has a reader, a writer, and a controller that sets deadlines and closes, all at once.
// Bytes must arrive once and in order, also after a Write has timed out halfway. A call fails as
// "stuck" if it stays blocked although:
//
//   - Either end is closed. After its own Close, the error must match [net.ErrClosed] or
//     [io.ErrClosedPipe].
//   - Its deadline has passed, even one that was set during the call. The error must match
//     [os.ErrDeadlineExceeded], and must not come early.
//   - It is a Read, and the peer has written or is writing.
//   - It is a Write, and the peer has read all of it.
//
// Run a connection in memory with [mbt.Synctest], where a stuck call is known at once and deadlines
// take no time. Sockets cannot be used there.
//
// These names may be given to [mbt.Disable]. Without deadlines, they are "set deadline", "set read
// deadline" and "set write deadline". "flood" is a Write of 8 MiB, which makes a socket block; the
// Close of a [crypto/tls.Conn] may take five seconds after it.
func BlockingConnModel(connect func(*mbt.T) (a, b net.Conn, err error)) mbt.Runnable {
	reader, writer, controller := readerModel(), writerModel(), controllerModel()

	m := mbt.New[struct{}]("blocking conn")
	m.Children(reader, writer, controller)
	m.Initial("new")
	m.Final("connected")
	m.Setup(func(*mbt.T) struct{} { return struct{}{} })
	m.Transition("connect").To("connected").Do(func(_ struct{}, t *mbt.T) {
		a, b, err := connect(t)
		must(t, "connect", err)
		closeAtEnd(t, a)
		closeAtEnd(t, b)
		handshake(t, a, b)
		for _, s := range newSides(t, a, b) {
			reader.Launch(t, s)
			writer.Launch(t, s)
			controller.Launch(t, s)
		}
	})
	return m
}

// readerModel and writerModel run once for each end. A second Read or Write would often wait for
// a mutex, which Synctest does not count as blocked.
func readerModel() *mbt.Model[*side] {
	m := mbt.New[*side]("reader")
	m.Initial("reading")
	m.Final("done")
	m.Transition("read").Weight(3).Try((*side).read).Catch(os.ErrDeadlineExceeded, "").Catch(errEnded, "done")
	return m
}

func writerModel() *mbt.Model[*side] {
	m := mbt.New[*side]("writer")
	m.Initial("writing")
	m.Final("done")
	m.Transition("write").Weight(2).
		Try(func(s *side, t *mbt.T) error { return s.write(t, t.Int("size", 1, maxChunk)) }).
		Catch(os.ErrDeadlineExceeded, "").Catch(errEnded, "done")
	// One flood is enough to fill the buffers, and more would be slow where those have no bound.
	m.Transition("flood").From("writing").To("flooded").Weight(0.3).
		Try(func(s *side, t *mbt.T) error { return s.write(t, floodSize) }).
		Catch(os.ErrDeadlineExceeded, "flooded").Catch(errEnded, "done")
	return m
}

func controllerModel() *mbt.Model[*side] {
	m := mbt.New[*side]("controller")
	m.Initial("open")
	m.Final("closed")
	m.Transition("set deadline").Weight(0.4).Do(func(s *side, t *mbt.T) { s.setDeadline(t, s.sut.SetDeadline, reading, writing) })
	m.Transition("set read deadline").Weight(0.4).Do(func(s *side, t *mbt.T) { s.setDeadline(t, s.sut.SetReadDeadline, reading) })
	m.Transition("set write deadline").Weight(0.4).Do(func(s *side, t *mbt.T) { s.setDeadline(t, s.sut.SetWriteDeadline, writing) })
	m.Transition("wait").Weight(0.1).Do(outwait)
	m.Transition("close").To("closed").Weight(0.2).Do((*side).close)
	return m
}
