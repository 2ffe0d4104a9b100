package fsmmodel_test

import (
	"context"
	"fmt"

	"github.com/looplab/fsm"

	"github.com/gombat/gombat/mbt"
	"github.com/gombat/gombat/mbt/fsmmodel"
)

// The machine has an entry that its specification lacks.
func ExampleConform() {
	specified := fsm.Events{
		{Name: "coin", Src: []string{"locked"}, Dst: "unlocked"},
		{Name: "push", Src: []string{"unlocked"}, Dst: "locked"},
	}
	built := fsm.Events{
		{Name: "coin", Src: []string{"locked", "unlocked"}, Dst: "unlocked"},
		{Name: "push", Src: []string{"unlocked"}, Dst: "locked"},
	}
	m := mbt.New[*fsm.FSM]("turnstile")
	m.Setup(func(*mbt.T) *fsm.FSM { return fsm.NewFSM("locked", built, nil) })
	fsmmodel.Conform(m, "locked", specified, func(f *fsm.FSM) *fsm.FSM { return f })

	result, err := mbt.Explore(context.Background(), m, mbt.Seed(1))
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Failures[0].Message)
	// Output:
	// the machine accepts event "coin" in state "unlocked", where the table forbids it
	// in invariant "the machine follows the table"
}

// A table says how a channel may be used. No live machine is involved.
func ExampleImport() {
	m := mbt.New[chan int]("channel")
	m.Setup(func(*mbt.T) chan int { return make(chan int, 2) })
	m.Final("closed")
	table := fsmmodel.Import(m, "open", fsm.Events{
		{Name: "send", Src: []string{"open"}, Dst: "open"},
		{Name: "close", Src: []string{"open"}, Dst: "closed"},
	})
	table.Event("send").
		When("has room", func(c chan int) bool { return len(c) < cap(c) }).
		Do(func(c chan int, t *mbt.T) { c <- t.Int("v", 0, 9) })
	table.Event("close").Do(func(c chan int, _ *mbt.T) { close(c) })

	result, err := mbt.Explore(context.Background(), m, mbt.Seed(1))
	if err != nil {
		panic(err)
	}
	fmt.Println(len(result.Failures), "failures,", len(result.Coverage.Warnings()), "warnings")
	// Output: 0 failures, 0 warnings
}

func ExampleExport() {
	m := mbt.New[struct{}]("job")
	m.Initial("queued")
	m.Final("done")
	m.Transition("start").From("queued").To("running")
	m.Transition("stop").To("done")

	initial, events, err := fsmmodel.Export(m)
	if err != nil {
		panic(err)
	}
	fmt.Println(initial, events)
	// Output: queued [{start [queued] running} {stop [queued running] done}]
}
