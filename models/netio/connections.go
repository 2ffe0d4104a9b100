package netio

import (
	"errors"
	"net"
	"slices"
	"sync"

	"github.com/gombat/gombat/mbt"
)

// ConnModel returns a model of connections that need no listener. It calls connect
// for each one, several times in a test, and closes the two ends that it returns.
// If the ends have a Handshake method, as those of crypto/tls do, it is called first.
func ConnModel(connect func(*mbt.T) (a, b net.Conn, err error)) mbt.Runnable {
	ends := endModel()

	m := mbt.New[*connections]("connections")
	m.Children(ends)
	m.Setup(func(*mbt.T) *connections { return &connections{model: ends} })

	m.Transition("connect").When("below the limit", (*connections).belowLimit).Do(func(c *connections, t *mbt.T) {
		a, b, err := connect(t)
		must(t, "connect", err)
		e := newPair()
		e.attach(t, a)
		e.peer.attach(t, b)
		handshake(t, a, b)
		c.launch(t, e, e.peer)
	})
	return m
}

// handshake runs the handshakes of both ends at once. Left to the first Read or Write,
// a handshake would wait forever for the other end.
func handshake(t *mbt.T, a, b net.Conn) {
	var errs [2]error
	var wg sync.WaitGroup
	for i, conn := range []net.Conn{a, b} {
		if h, ok := conn.(handshaker); ok {
			wg.Go(func() {
				errs[i] = h.Handshake()
				if errs[i] != nil {
					_ = conn.Close() // The other end may be waiting for this one.
				}
			})
		}
	}
	wg.Wait()
	must(t, "Handshake", errors.Join(errs[:]...))
}

// maxOpenEnds allows two connections at once. With more, each would get too few
// of a test's steps to reach its later states.
const maxOpenEnds = 4

// connections holds the ends that a test has launched.
type connections struct {
	model *mbt.Model[*end]
	ends  []*end
}

func (c *connections) launch(t *mbt.T, ends ...*end) {
	for _, e := range ends {
		c.model.Launch(t, e)
	}
	c.ends = append(c.ends, ends...)
}

func (c *connections) openEnds() []*end {
	return slices.DeleteFunc(slices.Clone(c.ends), func(e *end) bool { return e.closed })
}

func (c *connections) belowLimit() bool { return len(c.openEnds())+2 <= maxOpenEnds }
