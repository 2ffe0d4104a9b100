package netio

import (
	"net"
	"slices"

	"github.com/gombat/gombat/mbt"
)

// ConnModel returns a model of connections that need no listener. It calls connect
// for each one, several times in a test, and closes the two ends that it returns.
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
		c.launch(t, e, e.peer)
	})
	return m
}

// maxOpenEnds allows two connections at once. More would share out the steps of a
// test so thinly that none got far.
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
