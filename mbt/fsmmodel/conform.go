package fsmmodel

import (
	"slices"

	"github.com/looplab/fsm"

	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/mbt"
)

// Conform is [Import] for a SUT that has a live machine, which the given function
// finds in the state that Setup made. Each step sends its event to that machine,
// with no arguments unless [Event.Try] says otherwise. The test fails if
//
//   - the machine is not in the model's state, after Setup or after any step;
//   - in any state that is reached, final ones included, the machine would accept
//     an event that the table forbids or lacks, or refuse one that it allows;
//   - an event is canceled, or ends with an error, and neither [Event.MayCancel]
//     nor [Event.MayFail] declares that;
//   - the machine is left in mid-transition.
//
// A self-loop's [fsm.NoTransitionError] is no error. An asynchronous transition ends
// within its step, which waits for the SUT to call [fsm.FSM.Transition]. If the SUT has
// not done so after 250 ms, the step makes the call, and from then on makes it at once
// for that event and state. If the SUT has, later steps wait up to 2 s for it. For a SUT that
// is slower, or makes the call only sometimes, wait in [Event.Try]. Nothing else happens
// meanwhile, and an Err that a callback sets then goes unseen, since Transition does not return it.
//
// An error that a wrapper joins to a NoTransitionError needs MayFail, and one that it returns
// without sending the event needs MayCancel. The machine is left in mid-transition if the event's
// context ends early, or CancelTransition is called. It deadlocks if a before_ or leave_ callback
// calls its Can, SetState or Event; the step then fails as hung.
//
// A failure of an event points at its Try, or else at its first [Table.Event], or else at Conform.
// Each event and symptom is a failure of its own, so [mbt.MaxFailures] collects several.
//
// Forbidden events are not steps, and appear in neither traces nor coverage. The
// machine is asked about them: one that it does not list as available is refused
// before any callback runs, and so changes nothing. Try is not called for it either. To check
// that a wrapper does nothing there, add a transition of your own, with ExpectFunc and Assigns.
func Conform[S any](m *mbt.Model[S], initial string, events fsm.Events, machine func(S) *fsm.FSM) *Table[S] {
	table := newTable(m, initial)
	table.machine = machine
	if machine == nil {
		table.refuse(table.pos, "Conform is given a nil function")
	}
	table.declare(events)
	// Forbidden events are checked in an invariant. As transitions they would leave every
	// state, and so hide real dead ends. An invariant also runs in the last state of a test.
	m.Invariant(invariantName, table.compare)
	return table
}

const invariantName = "the machine follows the table"

// compare checks, between steps, that the machine is in the model's state and accepts the same events.
func (table *Table[S]) compare(s S, t *mbt.T) {
	machine, state := table.machineOf(s, t), t.State()
	if got := machine.Current(); got != state {
		t.Fatalf("the machine is in state %q, but the model is in %q", got, state)
	}
	if inTransition(machine) {
		t.Fatalf("the machine is in mid-transition in state %q, where it refuses every event\n%s", state, whyStuck)
	}
	available := machine.AvailableTransitions()
	slices.Sort(available) // they come in map order, and a failure must repeat
	for _, name := range available {
		if !slices.Contains(table.allowed[state], name) {
			table.failInState(t, name, "the machine accepts event %q in state %q, where the table forbids it")
		}
	}
	for _, name := range table.allowed[state] {
		if !slices.Contains(available, name) {
			table.failInState(t, name, "the machine refuses event %q in state %q, where the table allows it")
		}
	}
}

func (table *Table[S]) machineOf(s S, t *mbt.T) *fsm.FSM {
	machine := table.machine(s)
	if machine == nil {
		abort(t, tb.Identity{Kind: tb.Misuse, Pos: table.pos}, "the function given to Conform returned a nil machine")
	}
	return machine
}

const whyStuck = "Either an event's context ended before the state changed, or an asynchronous transition was canceled or never completed."

// inTransition reports whether a transition has begun and not ended. Package fsm shows
// that only by refusing an event that it lists as available.
func inTransition(machine *fsm.FSM) bool {
	available := machine.AvailableTransitions()
	return len(available) > 0 && !machine.Can(available[0])
}
