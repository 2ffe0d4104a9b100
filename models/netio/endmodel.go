package netio

import (
	"io"
	"net"
	"os"

	"github.com/gombat/gombat/mbt"
)

// endModel is the child that drives one net.Conn. Its guards keep it from any call
// that would wait for the peer.
func endModel() *mbt.Model[*end] {
	m := mbt.New[*end]("conn")
	m.Initial("open")
	m.Final("closed", "discarded")

	m.Transition("read").Weight(6).
		When("intact", (*end).intact).
		When("in time", (*end).beforeReadDeadline).
		When("data waiting", (*end).dataWaiting).
		Try((*end).read)
	m.Transition("read EOF").
		When("intact", (*end).intact).
		When("in time", (*end).beforeReadDeadline).
		When("stream ended", (*end).streamEnded).
		Try((*end).readExpectingError).ExpectFunc("io.EOF, not wrapped", isEOF)
	m.Transition("read after reset").
		When("reset", not((*end).intact)).
		When("in time", (*end).beforeReadDeadline).
		Do((*end).readAfterReset)

	m.Transition("write").From("open").Weight(4).
		When("peer open", (*end).peerOpen).
		When("in time", (*end).beforeWriteDeadline).
		When("peer has room", (*end).peerHasRoom).
		Try((*end).write)
	m.Transition("write to closed peer").From("open").Weight(0.5).
		When("peer closed", not((*end).peerOpen)).
		When("in time", (*end).beforeWriteDeadline).
		Do((*end).writeToClosedPeer)

	m.Transition("set deadline").Weight(0.5).Try((*end).setDeadline)
	m.Transition("set read deadline").Weight(0.5).Try((*end).setReadDeadline)
	m.Transition("set write deadline").Weight(0.5).Try((*end).setWriteDeadline)
	m.Transition("deadline during read").Weight(0.3).
		When("in time", (*end).beforeReadDeadline).
		When("peer silent", (*end).peerSilent).
		Try((*end).deadlineDuringRead).Expect(os.ErrDeadlineExceeded)
	m.Transition("read times out").
		When("too late", not((*end).beforeReadDeadline)).
		When("peer silent", (*end).peerSilent).
		Try((*end).readExpectingError).Expect(os.ErrDeadlineExceeded)
	m.Transition("read late").
		When("intact", (*end).intact).
		When("too late", not((*end).beforeReadDeadline)).
		When("data waiting", (*end).dataWaiting).
		Try((*end).readAfterDeadline)
	m.Transition("write times out").From("open").
		When("peer open", (*end).peerOpen).
		When("too late", not((*end).beforeWriteDeadline)).
		Try((*end).writeAfterDeadline).Expect(os.ErrDeadlineExceeded)

	m.Transition("close write").From("open").To("half-closed").WeightFunc((*end).closeWriteWeight).
		Try((*end).closeWrite)
	m.Transition("write after close write").From("half-closed").Weight(0.5).
		Try((*end).writeExpectingError).ExpectFunc("any error", func(error) bool { return true })

	m.Transition("close").To("closed").Weight(0.4).
		Try((*end).close)
	m.Transition("close during read").To("closed").Weight(0.1).
		When("in time", (*end).beforeReadDeadline).
		When("peer silent", (*end).peerSilent).
		Try((*end).closeDuringRead).Expect(net.ErrClosed)

	// A closed end is used only once. With self-loops, closed ends would take most of a test's steps.
	m.Transition("read after close").From("closed").To("discarded").
		Do((*end).readAfterClose)
	m.Transition("write after close").From("closed").To("discarded").
		Try((*end).writeExpectingError).Expect(net.ErrClosed)
	m.Transition("close again").From("closed").To("discarded").
		Try((*end).closeAgain).Expect(net.ErrClosed)
	return m
}

func not(guard func(*end) bool) func(*end) bool {
	return func(e *end) bool { return !guard(e) }
}

// isEOF compares as io.Copy and io.ReadAll do.
func isEOF(err error) bool { return err == io.EOF } //nolint:errorlint // a wrapped EOF is the fault to catch
