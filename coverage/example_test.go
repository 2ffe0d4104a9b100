package coverage_test

import (
	"context"
	"fmt"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/mbt"
)

// turnstile returns a model with a flaw: nothing ever sets what "refund" asks for.
func turnstile() *mbt.Model[*bool] {
	m := mbt.New[*bool]("turnstile")
	m.Setup(func(*mbt.T) *bool { return new(false) })
	m.Initial("locked")
	m.Transition("pay").From("locked").To("open")
	m.Transition("pass").From("open").To("locked")
	m.Transition("refund").From("open").To("locked").When("jammed", func(jammed *bool) bool { return *jammed })
	return m
}

// coverageOf runs ten tests. In a Go test, the result of mbt.Run has the same report.
func coverageOf(m mbt.Runnable) *coverage.Report {
	res, err := mbt.Explore(context.Background(), m, mbt.Tests(10))
	if err != nil {
		panic(err)
	}
	return res.Coverage
}

func ExampleReport_Warnings() {
	for _, w := range coverageOf(turnstile()).Warnings() {
		fmt.Printf("%s: %s\n", w.Kind, w.Message)
	}
	// Output:
	// always-false: guard "jammed" of "refund" was always false (true 0, false 500)
	// So the transition was never taken.
	// Weaken the condition, or add a transition that makes it true.
}

func ExampleReport_Notes() {
	m := turnstile()
	m.Accept(coverage.Warning{Kind: coverage.AlwaysFalse, Guard: "jammed"}, "the simulator cannot jam")
	for _, note := range coverageOf(m).Notes() {
		fmt.Println(note)
	}
	// Output:
	// accepted, because the simulator cannot jam: guard "jammed" of "refund" was always false (true 0, false 500)
}

func ExampleReport_Items() {
	for _, item := range coverageOf(turnstile()).Items(coverage.Transitions) {
		fmt.Println(item, item.Count)
	}
	// Output:
	// "pay" in state "locked" 500
	// "pass" in state "open" 500
	// "refund" in state "open" 0
}

func ExampleReport_Missing() {
	report := coverageOf(turnstile())
	fmt.Printf("%.0f%% covered; missing: %v\n", report.Percent(coverage.Guards), report.Missing(coverage.Guards))
	// Output: 50% covered; missing: [guard "jammed" of "refund" being true]
}

func ExampleMerge() {
	sum := coverage.Merge(coverageOf(turnstile()), coverageOf(turnstile()))
	pay := sum.Items(coverage.Transitions)[0]
	fmt.Println(pay, pay.Count)
	// Output: "pay" in state "locked" 1000
}
