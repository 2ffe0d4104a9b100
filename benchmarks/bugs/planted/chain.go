package planted

import (
	"fmt"

	"github.com/gombat/gombat/benchmarks/bugs/trial"
)

// A chain is a system that goes through numbered stages. If brokenAt is not 0, it
// fails to enter that one.
type chain struct {
	brokenAt int
	stage    int
	want     int // the stage by the model's reckoning
}

func newChain(buggy bool, last int) func(trial.Values) *chain {
	if !buggy {
		last = 0
	}
	return func(trial.Values) *chain { return &chain{brokenAt: last} }
}

func (c *chain) advance(trial.Values) error {
	if c.stage+1 != c.brokenAt {
		c.stage++
	}
	c.want++
	return c.check(trial.Values{})
}

func (c *chain) back(trial.Values) error {
	c.stage--
	c.want--
	return c.check(trial.Values{})
}

func (c *chain) reset(trial.Values) error {
	c.stage, c.want = 0, 0
	return nil
}

func (c *chain) check(trial.Values) error { return trial.Expect("stage", c.stage, c.want) }

func stage(n int) string { return fmt.Sprint("stage ", n) }

// edges leads from each stage between first and last, inclusive, to another.
func edges(first, last int, to func(from int) int) []trial.Edge {
	var all []trial.Edge
	for n := first; n <= last; n++ {
		all = append(all, trial.Edge{From: stage(n), To: stage(to(n))})
	}
	return all
}

func next(n int) int     { return n + 1 }
func previous(n int) int { return n - 1 }
func start(int) int      { return 0 }

// protocolBug: the last of six steps fails, each of which is allowed only after the
// one before. Reset, back and ping lead astray.
//
// Shortest, 6: no step gains more than one stage.
func protocolBug(buggy bool) trial.Bug {
	steps := []string{"connect", "greet", "authenticate", "select", "begin", "commit"}
	spec := &trial.Spec[*chain]{
		Name:    "protocol",
		Setup:   newChain(buggy, len(steps)),
		Initial: stage(0),
		Actions: []trial.Action[*chain]{
			{Name: "reset", Edges: edges(0, len(steps), start), Do: (*chain).reset},
			{Name: "back", Edges: edges(1, len(steps), previous), Do: (*chain).back},
			{Name: "ping", Do: (*chain).check},
		},
	}
	for n, name := range steps {
		spec.Actions = append(spec.Actions, trial.Action[*chain]{Name: name, Edges: edges(n, n, next), Do: (*chain).advance})
	}
	return spec.Bug(len(steps))
}

// deepStateBug: a state 15 transitions deep cannot be entered, and every state has
// three ways back to the start. A uniform walk gets there once in 4^15 attempts.
//
// Shortest, 15: no step gains more than one stage.
func deepStateBug(buggy bool) trial.Bug {
	const depth = 15
	spec := &trial.Spec[*chain]{
		Name:    "deep-state",
		Setup:   newChain(buggy, depth),
		Initial: stage(0),
		Actions: []trial.Action[*chain]{
			{Name: "advance", Edges: edges(0, depth-1, next), Do: (*chain).advance},
			{Name: "cancel", Edges: edges(0, depth, start), Do: (*chain).reset},
			{Name: "time out", Edges: edges(0, depth, start), Do: (*chain).reset},
			{Name: "restart", Edges: edges(0, depth, start), Do: (*chain).reset},
		},
	}
	return spec.Bug(depth)
}

// counterBug: a counter with inc, dec and reset is wrong at 40. The model has one
// state and no variable, so nothing tells a search that it is getting closer.
//
// Shortest, 40: only inc counts up, by one.
func counterBug(buggy bool) trial.Bug {
	const wrongAt = 40
	spec := &trial.Spec[*chain]{
		Name:  "counter",
		Setup: newChain(buggy, wrongAt),
		Actions: []trial.Action[*chain]{
			{Name: "inc", Do: (*chain).advance},
			{Name: "dec", When: func(c *chain) bool { return c.want > 0 }, Do: (*chain).back},
			{Name: "reset", Do: (*chain).reset},
		},
	}
	return spec.Bug(wrongAt)
}
