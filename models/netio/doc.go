// Package netio tests a [net.Listener] or a [net.Conn] against the behaviour of
// the stream sockets of package net.
//
//	func TestListener(t *testing.T) {
//		listen := func(t *mbt.T) (net.Listener, error) {
//			inner, err := netio.ListenTCP(t)
//			if err != nil {
//				return nil, err
//			}
//			return metered.Wrap(inner), nil
//		}
//		mbt.Run(t, netio.ListenerModel(listen, net.Dial))
//	}
//
// [ListenerModel] dials, accepts and closes, and launches a child for each end of
// each connection. The children read, write, set deadlines, half-close, close and
// use what they have closed, interleaved with each other and with the listener. A
// monitor follows the shutdown. [ConnModel] runs the same children on connections
// that come from no listener.
//
// [BlockingConnModel] and [BlockingListenerModel] leave a Read, a Write or an Accept
// pending, while a Close or a deadline comes. The first also fits a connection with no
// buffer. They state their own rules; those below are for the other two models.
//
// # What the implementation must do
//
// One goroutine plays both ends, so a call must not wait for the other end to act:
//
//   - Each direction buffers at least 512 bytes, and passes them on with no flush.
//     [net.Pipe] has no buffer, and its first Write hangs; use BlockingConnModel.
//   - Dial, and a first Write, return before Accept is called. At most one
//     connection waits so. If Dial needs Accept, for a handshake say, make the pair
//     yourself and use ConnModel.
//
// Close must be safe to call twice, since cleanups close everything. Errors must
// match [net.ErrClosed] after one's own Close, and [os.ErrDeadlineExceeded] after a
// deadline, which can then be lifted. A stream ends with [io.EOF] itself.
//
// # What it may do
//
// A pair of [crypto/tls.Conn] passes ConnModel, because these are allowed:
//
//   - Once the peer is closed, Close, CloseWrite and setting a deadline may fail.
//   - After Close, Read may still return what had arrived: data, and the stream's end.
//   - A write timeout may be permanent, if its [net.Error] is not Temporary. That end
//     is then not half-closed, and its Close may cut off what the peer reads.
//   - A connection with a Handshake method sends messages of its own. If a closed end
//     may have left one unread, a reset may cut off what its peer reads. So a wrapper
//     of a tls.Conn should keep that method.
//
// # What it may lack
//
// A missing method is a failure, so that a wrapper cannot hide one by accident.
// Where that is intended, give these names to [mbt.Disable]:
//
//	no CloseWrite on the connection   "close write"
//	no SetDeadline on the listener    "set accept deadline"
//	no deadlines on the connection    "set deadline", "set read deadline",
//	                                  "set write deadline", "deadline during read"
//	a second Close returns nil        "close again"
//
// # Time and repeatability
//
// Nothing sleeps. A deadline is either long past or far ahead, so the model does
// not see one run out by itself. It blocks only in a call that has to return; if
// bytes are lost or a deadline is ignored, the step hangs, and fails after
// [mbt.StepTimeout].
//
// Guards read only the model's own record of what was done. Where systems differ,
// as after a reset, an action allows several results and leaves the same record
// whichever it got. So one seed gives the same steps on every run and every network.
// Only a permanent write timeout and a refused deadline change the record.
package netio
