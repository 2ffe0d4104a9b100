package main

import "github.com/gombat/gombat/mbt"

// sessions is a server that fails once many of its clients have each made three requests. Each client is a
// child, and stays able to move. There is no signal, so only the sharing of steps among instances can help.
func sessions(g *gauge) mbt.Runnable {
	const limit = 12
	type client struct {
		served   *int
		requests int
	}
	child := mbt.New[*client]("client")
	child.Transition("request").Do(func(c *client, t *mbt.T) {
		if c.requests++; c.requests == 3 {
			*c.served++
		}
		g.reach(*c.served)
		mbt.Equal(t, "full", *c.served == limit, false)
	})
	m := mbt.New[*int]("server")
	m.Setup(func(t *mbt.T) *int {
		g.beginTest(t)
		return new(int)
	})
	m.Transition("connect").Do(func(served *int, t *mbt.T) { child.Launch(t, &client{served: served}) })
	for _, name := range []string{"ping", "status", "reload", "flush"} {
		m.Transition(name)
	}
	return m
}
