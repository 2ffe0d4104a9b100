package planted

import (
	"slices"

	"github.com/gombat/gombat/benchmarks/bugs/trial"
	"github.com/gombat/gombat/mbt"
)

const (
	shards      = 36
	faultyShard = 22
)

// A client talks to one shard of a server. The faulty shard drops what it is sent.
type client struct {
	faulty       bool
	state        string
	sent, stored int
}

func newClient(buggy bool, shard int) *client {
	return &client{faulty: buggy && shard == faultyShard, state: "out"}
}

// A move is something that a client can do.
type move struct {
	name, from, to string
	do             func(*client) error
}

var moves = []move{
	{"log in", "out", "in", func(*client) error { return nil }},
	{"send", "in", "in", func(c *client) error {
		c.sent++
		if !c.faulty {
			c.stored++
		}
		return nil
	}},
	{"fetch", "in", "in", func(c *client) error { return trial.Expect("messages", c.stored, c.sent) }},
	{"log out", "in", "out", func(c *client) error {
		c.sent, c.stored = 0, 0
		return nil
	}},
}

// clientModel gives the moves to Gombat, for which each client is a child.
func clientModel(meter *trial.Meter) *mbt.Model[*client] {
	m := mbt.New[*client]("client")
	m.Initial("out")
	for _, mv := range moves {
		m.Transition(mv.name).From(mv.from).To(mv.to).Try(func(c *client, _ *mbt.T) error { return meter.Step(mv.do(c)) })
	}
	return m
}

type server struct{ clients []*client }

// clientActions gives the moves to the tools without children. Each action picks one of
// the clients that can make the move.
func clientActions() []trial.Action[*server] {
	var actions []trial.Action[*server]
	for _, mv := range moves {
		ready := func(s *server) []int {
			var numbers []int
			for i, c := range s.clients {
				if c.state == mv.from {
					numbers = append(numbers, i)
				}
			}
			return numbers
		}
		canMove := func(c *client) bool { return c.state == mv.from }
		actions = append(actions, trial.Action[*server]{
			Name: mv.name,
			When: func(s *server) bool { return slices.ContainsFunc(s.clients, canMove) },
			Args: []trial.Arg[*server]{{Name: "client", Among: ready}},
			Do: func(s *server, v trial.Values) error {
				c := s.clients[v[0]]
				c.state = mv.to
				return mv.do(c)
			},
		})
	}
	return actions
}

// oneChildBug: of three dozen clients that are there from the start, one is on the
// faulty shard.
//
// Shortest, 3: that client logs in, sends and fetches.
func oneChildBug(buggy bool) trial.Bug {
	spec := &trial.Spec[*server]{Name: "one-child", Actions: clientActions(), Setup: func(trial.Values) *server {
		s := &server{}
		for shard := range shards {
			s.clients = append(s.clients, newClient(buggy, shard))
		}
		return s
	}}
	return trial.Bug{Name: spec.Name, Shortest: 3, Machine: spec, Model: func(meter *trial.Meter) mbt.Runnable {
		m, child := mbt.New[*server](spec.Name), clientModel(meter)
		m.Children(child)
		m.Setup(func(t *mbt.T) *server {
			meter.Setup()
			s := spec.Setup(trial.Values{})
			for _, c := range s.clients {
				child.Launch(t, c)
			}
			return s
		})
		// A model needs a transition. The server has nothing to do, so it is never enabled.
		m.Transition("idle").Weight(0)
		return m
	}}
}

// launchedChildBug: clients connect as the test goes, each to one of three dozen
// shards. Removing a connect from a trace renumbers every later client.
//
// Shortest, 4: a client connects to the faulty shard, logs in, sends and fetches.
func launchedChildBug(buggy bool) trial.Bug {
	connect := trial.Action[*server]{
		Name: "connect",
		Args: []trial.Arg[*server]{{Name: "shard", Hi: shards - 1}},
		Do: func(s *server, v trial.Values) error {
			s.clients = append(s.clients, newClient(buggy, v[0]))
			return nil
		},
	}
	spec := &trial.Spec[*server]{
		Name:    "launched-child",
		Setup:   func(trial.Values) *server { return &server{} },
		Actions: append(clientActions(), connect),
	}
	return trial.Bug{Name: spec.Name, Shortest: 4, Machine: spec, Model: func(meter *trial.Meter) mbt.Runnable {
		m, child := mbt.New[*server](spec.Name), clientModel(meter)
		m.Children(child)
		m.Setup(func(*mbt.T) *server {
			meter.Setup()
			return spec.Setup(trial.Values{})
		})
		m.Transition("connect").Try(func(_ *server, t *mbt.T) error {
			child.Launch(t, newClient(buggy, t.Int("shard", 0, shards-1)))
			return meter.Step(nil)
		})
		return m
	}}
}
