package fsmmodel_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/looplab/fsm"

	"github.com/gombat/gombat/mbt"
	"github.com/gombat/gombat/mbt/fsmmodel"
)

var ErrDeclined = errors.New("card declined")

var orderEvents = fsm.Events{
	{Name: "add", Src: []string{"cart"}, Dst: "cart"},
	{Name: "pay", Src: []string{"cart"}, Dst: "paid"},
	{Name: "amend", Src: []string{"paid"}, Dst: "cart"},
	{Name: "ship", Src: []string{"paid"}, Dst: "shipped"},
	{Name: "deliver", Src: []string{"shipped"}, Dst: "delivered"},
	{Name: "cancel", Src: []string{"cart", "paid"}, Dst: "canceled"},
	{Name: "cancel", Src: []string{"shipped"}, Dst: "returning"},
	{Name: "receive", Src: []string{"returning"}, Dst: "canceled"},
}

// Order is the code under test.
type Order struct {
	FSM            *fsm.FSM
	Total, Charged int
}

func NewOrder() *Order {
	o := &Order{}
	o.FSM = fsm.NewFSM("cart", orderEvents, fsm.Callbacks{
		"after_add": func(_ context.Context, e *fsm.Event) { o.Total += e.Args[0].(int) },
		"before_pay": func(_ context.Context, e *fsm.Event) {
			if o.Total-o.Charged > 100 {
				e.Cancel(ErrDeclined)
			}
		},
		"enter_paid": func(context.Context, *fsm.Event) { o.Charged = o.Total },
		"enter_canceled": func(_ context.Context, e *fsm.Event) {
			if e.Src != "cart" { // the bug: a cart that was amended has been paid for
				o.Charged = 0
			}
		},
	})
	return o
}

// The table is right and every state is as it should be, but a callback forgets a
// refund.
func Example() {
	m := mbt.New[*Order]("order")
	m.Setup(func(*mbt.T) *Order { return NewOrder() })
	m.Final("delivered", "canceled")
	charged := mbt.Observe(m, "charged", func(o *Order) int { return o.Charged })

	table := fsmmodel.Conform(m, "cart", orderEvents, func(o *Order) *fsm.FSM { return o.FSM })
	table.Event("add").Weight(3).Try(func(o *Order, t *mbt.T) error {
		return o.FSM.Event(t.Context(), "add", t.Int("price", 1, 80))
	})
	table.Event("pay").
		When("not empty", func(o *Order) bool { return o.Total > 0 }).
		MayCancel(ErrDeclined).
		Do(func(o *Order, t *mbt.T) { charged.Want(t, o.Total) })
	m.Invariant("a canceled order costs nothing", func(o *Order, t *mbt.T) {
		if t.State() == "canceled" && o.Charged != 0 {
			t.Errorf("the customer is still charged %d", o.Charged)
		}
	})

	result, err := mbt.Explore(context.Background(), m, mbt.Seed(1))
	if err != nil {
		panic(err)
	}
	howFound := regexp.MustCompile(` \(test .*\)`) // that changes with the search
	fmt.Println(howFound.ReplaceAllString(result.Failures[0].String(), ""))
	// Output:
	// example_order_test.go:71: the customer is still charged 1
	//
	// order failed in invariant "a canceled order costs nothing", after step 4:
	//                       setup
	//                         charged = 0
	//   1  cart             add(price=1)
	//   2  cart → paid      pay
	//                         charged: 0 → 1
	//   3  paid → cart      amend
	//   4  cart → canceled  cancel
}

// An event that is canceled fails the test, unless MayCancel allows it.
func Example_canceled() {
	m := mbt.New[*Order]("order")
	m.Setup(func(*mbt.T) *Order { return NewOrder() })
	table := fsmmodel.Conform(m, "cart", orderEvents, func(o *Order) *fsm.FSM { return o.FSM })
	table.Event("add").Try(func(o *Order, t *mbt.T) error { return o.FSM.Event(t.Context(), "add", 60) })

	result, err := mbt.Explore(context.Background(), m, mbt.Seed(1))
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Failures[0].Message)
	// Output:
	// event "pay" in state "cart" was canceled: card declined
	// If that is intended, declare it with MayCancel.
}
