package mbt_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/gombat/gombat/mbt"
)

// A world is the state that all instances of a random model share.
type world struct {
	registers [3]int
	handles   []*int
	pool      mbt.Pool[*int]
	launches  int
}

// A modelMaker builds random models, and counts the actions that they should not run.
type modelMaker struct {
	*rand.Rand
	forbidden int
}

var errCaught = errors.New("caught")

// condition returns a test of the registers that holds about one time in n.
func (g *modelMaker) condition(n int) func(*world) bool {
	r, remainder := g.IntN(3), 1+g.IntN(n-1)
	return func(w *world) bool { return w.registers[r]%n == remainder }
}

// draw returns a function that makes one kind of choice.
func (g *modelMaker) draw() func(*world, *mbt.T) int {
	name := []string{"v", "key", "a: b"}[g.IntN(3)]
	sum := func(text string) (n int) {
		for _, b := range []byte(text) {
			n += int(b)
		}
		return n
	}
	draws := []func(*world, *mbt.T) int{
		func(_ *world, t *mbt.T) int { return t.Int(name, -50, 50) + 50 },
		func(w *world, t *mbt.T) int { return t.Int(name, 0, w.registers[0]) },
		func(_ *world, t *mbt.T) int { return int(t.Uint64(name, 1, math.MaxUint64) % 97) },
		func(_ *world, t *mbt.T) int { return int(math.Abs(t.Float64(name, -9, 9)) * 7) },
		func(_ *world, t *mbt.T) int { return map[bool]int{true: 1}[t.Maybe(name, 0.3)] },
		func(_ *world, t *mbt.T) int { return sum(string(t.Bytes(name, 0, 5))) },
		func(_ *world, t *mbt.T) int { return sum(t.String(name, "é\n #'0", 1, 4)) },
		func(w *world, t *mbt.T) int { w.handles = append(w.handles, new(w.registers[1])); return 1 },
		func(w *world, t *mbt.T) int { w.pool.Add(t, new(w.registers[2])); return 2 },
		func(w *world, t *mbt.T) int {
			t.Require("handles", len(w.handles) > 0)
			return *mbt.Pick(t, name, w.handles)
		},
		func(w *world, t *mbt.T) int { t.Require("pooled", w.pool.Len() > 0); return *w.pool.Pick(t, name) },
		func(w *world, t *mbt.T) int { t.Require("pooled", w.pool.Len() > 0); return *w.pool.Take(t, name) },
		func(_ *world, t *mbt.T) int { v := t.Int(name, 0, 9); t.Require("odd", v%2 == 1); return v },
	}
	return draws[g.IntN(len(draws))]
}

// model returns a model whose actions may launch the child.
func (g *modelMaker) model(name string, child *mbt.Model[*world]) *mbt.Model[*world] {
	m := mbt.New[*world](name)
	states := 1 + g.IntN(4)
	state := func() string { return fmt.Sprint("s", g.IntN(states)) }
	m.Initial("s0")
	for i := range states + 1 + g.IntN(5) {
		from, to := state(), state()
		if i < states {
			from, to = fmt.Sprint("s", i), fmt.Sprint("s", (i+1)%states)
		}
		tr := m.Transition(fmt.Sprint("t", i)).From(from).To(to)
		blocked := func(*world) bool { return false }
		if g.IntN(2) == 0 {
			blocked = g.condition(3)
			tr.When("allowed", func(w *world) bool { return !blocked(w) })
		}
		action := g.action(child)
		tr.Catch(errCaught, state()).Try(func(w *world, t *mbt.T) error {
			if blocked(w) || t.State() != from {
				g.forbidden++
			}
			return action(w, t)
		})
		if g.IntN(4) == 0 {
			tr.NextIf("diverted", g.condition(3), state())
		}
		if g.IntN(5) == 0 {
			tr.Stay(time.Duration(1+g.IntN(5)) * time.Millisecond)
		}
	}
	if g.IntN(3) == 0 {
		a, b, draw := g.condition(11), g.condition(7), g.IntN(4) == 0
		m.Invariant("holds", func(w *world, t *mbt.T) { mbt.Equal(t, "invariant", a(w) && b(w) && (!draw || t.Bool("v")), false) })
	}
	mbt.Observe(m, "register", func(w *world) int { return w.registers[0] })
	return m
}

func (g *modelMaker) action(child *mbt.Model[*world]) func(*world, *mbt.T) error {
	draws := []func(*world, *mbt.T) int{g.draw(), g.draw(), g.draw()}[:g.IntN(4)]
	target, launches, ending := g.IntN(3), child != nil && g.IntN(3) == 0, g.IntN(7)
	a, b, caught := g.condition(7), g.condition(5), g.condition(4)
	return func(w *world, t *mbt.T) error {
		if launches && w.launches < 6 {
			w.launches++
			child.Launch(t, w)
		}
		for _, draw := range draws {
			w.registers[target] = (w.registers[target] + draw(w, t)) % 1000
		}
		switch bad := a(w) && b(w); {
		case bad && ending == 0:
			t.Errorf("wrong: %v", w.registers)
		case bad && ending == 1:
			panic(fmt.Sprint(w.registers))
		case bad && ending == 2:
			return fmt.Errorf("undeclared: %v", w.registers)
		case caught(w):
			return errCaught
		}
		return nil
	}
}

func (g *modelMaker) family() mbt.Runnable {
	monitor := mbt.New[*world]("monitor")
	monitor.Initial("calm")
	monitor.Transition("alert").From("calm").To("alerted").When("first sign", g.condition(13))
	monitor.Transition("alarm").From("alerted").When("second sign", g.condition(29)).Do(func(w *world, t *mbt.T) { t.Fatal(w.registers) })
	child := g.model("child", g.model("grandchild", nil))
	m, draw, monitored, parent := g.model("root", child), g.IntN(2) == 0, g.IntN(3) == 0, g.IntN(3) == 0
	m.Setup(func(t *mbt.T) *world {
		w := &world{}
		if draw {
			w.registers[0] = t.Int("start", 0, 20)
			w.pool.Add(t, new(3))
		}
		if monitored {
			monitor.Monitor(t, w)
		}
		if parent && t.Bool("parent") {
			child.Launch(t, w)
		}
		return w
	})
	return m
}

func TestEveryShrunkTraceReplaysToTheSameFailure(t *testing.T) {
	models := 40
	if testing.Short() {
		models = 10
	}
	kinds := map[string]int{}
	for seed := range uint64(models) {
		g := &modelMaker{Rand: rand.New(rand.NewPCG(seed, 0))}
		m := g.family()
		for _, found := range explore(t, m, mbt.Seed(seed), mbt.Tests(20), mbt.Steps(40), mbt.MaxFailures(2)).Failures {
			kinds[found.Kind]++
			file := fileOf(t, found)
			for _, trace := range []mbt.Trace{readText(t, file), found.Trace} {
				again := explore(t, m, mbt.Replay(trace)).Failures
				if found.Flaky || len(again) != 1 || again[0].Pos != found.Pos || fileOf(t, again[0]) != file {
					t.Fatalf("model %d: %v\n%s\nis replayed as %v", seed, found, file, again)
				}
			}
		}
		if g.forbidden > 0 {
			t.Errorf("model %d: %d actions ran in the wrong state or against their guards", seed, g.forbidden)
		}
	}
	if len(kinds) != 3 || min(kinds["assertion"], kinds["panic"], kinds["error"]) == 0 {
		t.Errorf("the models should fail in three ways: %v", kinds)
	}
}
