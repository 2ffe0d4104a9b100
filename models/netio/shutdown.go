package netio

import (
	"errors"
	"net"

	"github.com/gombat/gombat/mbt"
)

// shutdownModel is a monitor. It runs right after any step that closes the listener,
// so a connection that was closed with the listener is reported at that step. Its
// coverage shows whether tests go on to close all connections.
func shutdownModel() *mbt.Model[*listener] {
	m := mbt.New[*listener]("shutdown")
	m.Initial("serving")
	m.Final("stopped")

	m.Transition("drain").From("serving").To("draining").
		When("listener closed", func(l *listener) bool { return l.closed }).
		Do(connectionsSurvive)
	m.Transition("stop").From("draining").To("stopped").
		When("all ends closed", func(l *listener) bool { return len(l.openEnds()) == 0 })
	return m
}

// connectionsSurvive probes each open end with a call that changes nothing. Only
// ErrClosed counts, since the end may have no deadlines.
func connectionsSurvive(l *listener, t *mbt.T) {
	for _, e := range l.openEnds() {
		if err := e.sut.SetReadDeadline(e.readDeadline.time()); errors.Is(err, net.ErrClosed) {
			t.Fatal("closing the listener closed a connection")
		}
	}
}
