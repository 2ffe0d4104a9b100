package fsmmodel

import (
	"fmt"
	"runtime"

	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/walk"
	"github.com/gombat/gombat/mbt"
)

// fail ends the test with a failure of this event. Failures are grouped by event and
// symptom, so the symptom must not contain a drawn value.
func (e *Event[S]) fail(t *mbt.T, kind tb.Kind, symptom, format string, args ...any) {
	id := tb.Identity{Kind: kind, Pos: e.pos, Transition: e.name + ": " + symptom}
	abort(t, id, fmt.Sprintf("event %q in state %q %s", e.name, t.State(), fmt.Sprintf(format, args...)))
}

// failInState ends the test because the machine and the table disagree on an event
// in the present state. That is one failure, whichever step led there. The format
// takes the event and the state.
func (table *Table[S]) failInState(t *mbt.T, event, format string) {
	id := tb.Identity{Kind: tb.Assertion, Pos: table.pos, Transition: event + ": disputed in " + t.State()}
	abort(t, id, fmt.Sprintf(format, event, t.State()))
}

// abort is like t.Fatal, but the caller gives the failure's identity. Fatal takes it from
// the stack, which holds no user code here, so all failures of a table would count as one.
func abort(t *mbt.T, id tb.Identity, message string) {
	(*walk.Handle)(t).Test().Report(tb.Failure{Identity: id, Message: message})
	runtime.Goexit()
}
