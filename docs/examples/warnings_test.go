package examples

import (
	"fmt"
	"iter"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/mbt"
)

type door struct{ locked bool }

func locked(d *door) bool       { return d.locked }
func unlocked(d *door) bool     { return !d.locked }
func turnKey(d *door, _ *mbt.T) { d.locked = !d.locked }

// doors yields two empty models: one to declare with a flaw, and one with its cure too.
func doors() iter.Seq2[*mbt.Model[*door], bool] {
	return func(yield func(*mbt.Model[*door], bool) bool) {
		for _, cured := range []bool{false, true} {
			m := mbt.New[*door]("door")
			m.Setup(func(*mbt.T) *door { return &door{} })
			if !yield(m, cured) {
				return
			}
		}
	}
}

func printWarnings(m mbt.Runnable, opts ...mbt.Option) {
	result := explore(m, opts...)
	for _, f := range result.Failures {
		fmt.Println(f)
	}
	warnings := result.Coverage.Warnings()
	for _, w := range warnings {
		fmt.Printf("%s: %s\n", w.Kind, w.Message)
	}
	if len(warnings) == 0 {
		fmt.Println("no warning")
	}
}

func Example_alwaysTrue() {
	for m, cured := range doors() {
		m.Transition("open").When("unlocked", unlocked)
		if cured {
			m.Transition("turn key").Do(turnKey)
		}
		printWarnings(m)
	}
	// Output:
	// always-true: guard "unlocked" of "open" was always true (true 10000, false 0)
	// It is probably an invariant, established in Setup or kept by every action.
	// State it with Invariant, or add a transition that makes it false.
	// no warning
}

func Example_alwaysFalse() {
	for m, cured := range doors() {
		m.Transition("knock")
		m.Transition("unlock").When("locked", locked).Do(turnKey)
		if cured {
			m.Transition("lock").When("unlocked", unlocked).Do(turnKey)
		}
		printWarnings(m)
	}
	// Output:
	// always-false: guard "locked" of "unlock" was always false (true 0, false 10000)
	// So the transition was never taken.
	// Weaken the condition, or add a transition that makes it true.
	// no warning
}

func Example_neverEvaluated() {
	for m, cured := range doors() {
		m.Initial("shut")
		m.Transition("turn key").Do(turnKey)
		m.Transition("close").From("open").To("shut").When("unlocked", unlocked)
		if cured {
			m.Transition("open").From("shut").To("open")
		}
		printWarnings(m)
	}
	// Output:
	// never-evaluated: guard "unlocked" of "close" was never evaluated, because state "open" is unreachable: no path leads to it from "shut"
	// Check the spelling of its name, or add a transition into it.
	// no warning
}

func Example_deadEnd() {
	for m, cured := range doors() {
		m.Initial("shut")
		m.Transition("kick").From("shut").To("broken")
		if cured {
			m.Final("broken")
		}
		printWarnings(m)
	}
	// Output:
	// dead-end: state "broken" was a dead end 100 times
	// No transition leaves it.
	// The shortest way there: kick
	// Add a way out, or declare the state Final if stopping there is intended.
	// no warning
}

func Example_unreachable() {
	for m, cured := range doors() {
		m.Initial("shut")
		m.Transition("knock").From("shut")
		m.Transition("close").From("open").To("shut")
		if cured {
			m.Transition("open").From("shut").To("open")
		}
		printWarnings(m)
	}
	// Output:
	// unreachable: state "open" is unreachable: no path leads to it from "shut"
	// Check the spelling of its name, or add a transition into it.
	// no warning
}

func Example_neverTaken() {
	for m, cured := range doors() {
		m.Initial("shut")
		m.Transition("open").From("shut").To("open")
		m.Transition("close").From("open").To("shut")
		steps := mbt.Steps(1)
		if cured {
			steps = mbt.Steps(2)
		}
		printWarnings(m, steps)
	}
	// Output:
	// never-taken: transition "close" was never taken: state "open" was reached 100 times, always as the test ended
	// Raise Steps, or run more tests.
	// no warning
}

func Example_neverLaunched() {
	for m, cured := range doors() {
		bell := mbt.New[*door]("bell")
		bell.Transition("ring")
		m.Children(bell)
		m.Transition("knock")
		if cured {
			m.Transition("fit a bell").Do(func(d *door, t *mbt.T) { bell.Launch(t, d) })
		}
		printWarnings(m)
	}
	// Output:
	// never-launched: child "bell" was never launched, although every transition was taken
	// Call its Launch or Monitor in Setup or an action, or remove it from Children.
	// no warning
}

func Example_overlap() {
	for m, cured := range doors() {
		m.Exclusive("main")
		m.Transition("unlock").When("locked", locked).Do(turnKey)
		lock := m.Transition("lock").Do(turnKey)
		if cured {
			lock.When("unlocked", unlocked)
		}
		printWarnings(m)
	}
	// Output:
	// overlap: state "main" is declared exclusive, but several transitions were enabled in 5000 of 10000 evaluations
	// For one, "unlock" and "lock" were. Strengthen a guard, or remove the state from Exclusive.
	// no warning
}

func Example_accept() {
	for m, cured := range doors() {
		m.Transition("open").When("unlocked", unlocked)
		if cured {
			m.Accept(coverage.Warning{Kind: coverage.AlwaysTrue, Transition: "open", Guard: "unlocked"},
				"it documents the API; locking is modelled elsewhere")
		}
		printWarnings(m)
	}
	// Output:
	// always-true: guard "unlocked" of "open" was always true (true 10000, false 0)
	// It is probably an invariant, established in Setup or kept by every action.
	// State it with Invariant, or add a transition that makes it false.
	// no warning
}
