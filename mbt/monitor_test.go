package mbt_test

import (
	"strings"
	"testing"

	"github.com/gombat/gombat/mbt"
)

// monitorMoves runs two steps under a monitor, and returns what happened. declare
// adds the monitor's transitions through move.
func monitorMoves(t *testing.T, declare func(move func(from, to string) *mbt.Transition[*gauge])) string {
	t.Helper()
	var events []string
	monitor := mbt.New[*gauge]("monitor")
	monitor.Initial("a")
	declare(func(from, to string) *mbt.Transition[*gauge] {
		return monitor.Transition(from + to).From(from).To(to).Do(func(_ *gauge, t *mbt.T) {
			t.Require("not to x", to != "x")
			events = append(events, from+to)
		})
	})
	m := parentOf(func(t *mbt.T, g *gauge) { monitor.Monitor(t, g) })
	m.Transition("step").Do(func(g *gauge, _ *mbt.T) { g.n++; events = append(events, "step") })
	mustBe(t, "steps", passingRun(t, m, mbt.Tests(1), mbt.Steps(2)).Steps, 2)
	return strings.Join(events, " ")
}

func TestMonitorTakesItsFirstEnabledTransitionUntilNoneIsOrAStateRepeats(t *testing.T) {
	type move = func(from, to string) *mbt.Transition[*gauge]
	second := func(g *gauge) bool { return g.n == 2 }
	for want, declare := range map[string]func(move){
		"step ab bc step":          func(move move) { move("a", "b"); move("b", "c") },
		"step ab step bc":          func(move move) { move("a", "b"); move("b", "c").When("second", second) },
		"step ac step":             func(move move) { move("a", "b").When("second", second); move("a", "c"); move("a", "d").Weight(99) },
		"step aa step aa":          func(move move) { move("a", "a") },
		"step ab ba step ab ba":    func(move move) { move("a", "b"); move("b", "a") },
		"step ab bc cb step bc cb": func(move move) { move("a", "b"); move("b", "c"); move("c", "b") },
		// A false Require passes the turn to the next transition, and keeps the step.
		"step ad step": func(move move) { move("a", "x"); move("a", "d") },
	} {
		mustBe(t, "events", monitorMoves(t, declare), want)
	}
}

func TestMonitorIsNeverPickedAndNeverADeadEnd(t *testing.T) {
	monitor := mbt.New[*gauge]("monitor")
	monitor.Transition("watch")
	m := parentOf(func(t *mbt.T, g *gauge) { monitor.Monitor(t, g) })
	m.Initial("start")
	m.Final("end")
	m.Transition("finish").To("end")
	res := passingRun(t, m, mbt.Tests(10))
	mustBe(t, "steps and moves", []int64{res.Steps, timesTaken(res, "watch")}, []int64{10, 10})
	mustBe(t, "dead ends", deadEndsOf(res), nil)
}

func TestMonitorMovesBeforeInvariantsAreChecked(t *testing.T) {
	monitor := mbt.New[*gauge]("monitor")
	monitor.Transition("undo").Do((*gauge).lower)
	m := parentOf(func(t *mbt.T, g *gauge) { monitor.Monitor(t, g) })
	m.Transition("raise").Do((*gauge).raise)
	m.Invariant("zero", func(g *gauge, t *mbt.T) { mbt.Equal(t, "n", g.n, 0) })
	passingRun(t, m, mbt.Tests(2))
}

func TestFailureInAMonitorNamesItAndEndsAtTheStepBefore(t *testing.T) {
	for kind, alarm := range map[string]func(*gauge, *mbt.T){
		"assertion": func(_ *gauge, t *mbt.T) { t.Fatal("too high") },
		"panic":     panicking("too high"),
	} {
		monitor := mbt.New[*gauge]("alarm")
		monitor.Transition("ring").When("two", func(g *gauge) bool { return g.n == 2 }).Do(alarm)
		m := parentOf(func(t *mbt.T, g *gauge) { monitor.Monitor(t, g) })
		m.Transition("raise").Do((*gauge).raise)
		f := soleFailure(t, m)
		mustBe(t, "kind and steps", []string{f.Kind, routeOf(f)}, []string{kind, "raise raise"})
		mustMention(t, f.Message, "too high", "monitor alarm")
	}
}
