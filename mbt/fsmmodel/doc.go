// Package fsmmodel connects models to the state machines of
// github.com/looplab/fsm.
//
//	m := mbt.New[*Order]("order")
//	m.Setup(func(*mbt.T) *Order { return NewOrder() })
//	table := fsmmodel.Conform(m, "cart", orderEvents, func(o *Order) *fsm.FSM { return o.FSM })
//	table.Event("pay").MayCancel(ErrDeclined)
//	m.Final("delivered", "canceled")
//	mbt.Run(t, m)
//
// [Conform] walks a live machine, with its callbacks, in step with a table of
// events. [Import] takes only the graph from a table, for a SUT of any kind.
// Both fill an ordinary [mbt.Model], so Setup, Final, Invariant, Observe, further
// transitions and all options work as usual. [Export] goes the other way.
package fsmmodel
