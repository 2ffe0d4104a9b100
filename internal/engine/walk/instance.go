package walk

import (
	"slices"
	"time"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
)

// An Instance is one running copy of a model within a test: the root, a child or a monitor.
type Instance struct {
	value graph.Subject
	state *graph.State
	slots []int64 // the counters of its group
	row   int     // the graph.Arrival.Row of its last step
	id    int32   // its index in Walker.instances
	place int     // its index in Walker.awake, or -1

	model   *graph.Model
	group   *modelGroup
	ref     trace.Ref
	parent  *Instance
	first   *Instance // for a client other than the first, that one, which has the variables and the checks of all
	call    *call     // that it is in
	monitor bool
	ready   bool                 // value is set; false for the root until Setup returns
	resting bool                 // it is waiting out a Stay
	until   time.Duration        // the virtual time at which the Stay ends
	visits  map[*graph.State]int // nil unless there is a loop limit
	variableState
}

// State returns the instance's state.
func (in *Instance) State() *graph.State { return in.state }

// Ref returns the instance's name.
func (in *Instance) Ref() trace.Ref { return in.ref }

// Parent returns the instance that launched this one, or nil.
func (in *Instance) Parent() *Instance { return in.parent }

// Model returns the instance's model.
func (in *Instance) Model() *graph.Model { return in.model }

// Subject returns the user's state, which is passed to the model's callbacks.
func (in *Instance) Subject() graph.Subject { return in.value }

// IsMonitor reports whether the instance is a monitor.
func (in *Instance) IsMonitor() bool { return in.monitor }

// Done reports whether the state is final or has no way out.
func (in *Instance) Done() bool { return in.state.Final || !in.live() }

// ID returns the instance's number among all instances of the test.
func (in *Instance) ID() int32 { return in.id }

// Place returns the instance's index among those that may be picked for a step, or -1.
func (in *Instance) Place() int { return in.place }

// Group returns the index of the instance's model among those that the walker has launched.
// Models with the same name have the same index.
func (in *Instance) Group() int { return in.group.index }

// States returns the number of states of the instance's model.
func (in *Instance) States() int { return len(in.model.States) }

// ObservedAncestor returns the nearest ancestor that has variables, or nil.
func (in *Instance) ObservedAncestor() *Instance { return in.observedAncestor }

// Counts returns the counters of the instance's model.
func (in *Instance) Counts() []int64 { return in.slots }

// HasFollowed reports whether the pair of the instance's last step and e has been counted.
func (in *Instance) HasFollowed(e *graph.Edge) bool { return in.slots[in.row+e.Column] > 0 }

// InCall reports whether the instance waits for its call.
func (in *Instance) InCall() bool { return in.call != nil }

// client returns the number of the client that the instance is, or that has launched it.
func (in *Instance) client() int {
	for in.parent != nil {
		in = in.parent
	}
	return in.ref.Client
}

// withVariables returns the instance that keeps the snapshots of this one's variables. in may be nil.
func (in *Instance) withVariables() *Instance {
	if in != nil && in.first != nil {
		return in.first
	}
	return in
}

// addClients adds the clients beside the first, after Setup.
func (w *Walker) addClients() {
	root := &w.root
	w.Tape.clients = root.model.Clients
	for i := 1; i < root.model.Clients; i++ {
		w.addInstance(&Instance{value: root.value, ready: true, first: root, ref: trace.Ref{Client: i}}, root.group, nil)
	}
	w.startCalls()
}

// inUse reports whether an instance, or a client that shares its state, can still move.
func (w *Walker) inUse(in *Instance) bool {
	return in.live() || in == &w.root && slices.ContainsFunc(w.instances, func(o *Instance) bool { return o.first != nil && o.live() })
}

// live reports whether any transition leaves the instance's state.
func (in *Instance) live() bool { return in.state.HasExit }

// Launch starts a child, or a monitor, of the instance whose callback is running.
func (t *Test) Launch(b *graph.Builder, state graph.Subject, monitor bool) *Instance {
	w := t.inCallback("Launch")
	if w.cfg.Model.Property {
		t.Abort(tb.Misuse, "a property cannot launch %q, which would never run; use a model, with Run", b.Name())
	}
	if w.phase == ending {
		t.Abort(tb.Misuse, "%q is launched in AtEnd, after the last step, and would never run", b.Name())
	}
	m, err := b.Freeze()
	if err != nil {
		w.abortRun(err)
	}
	in := &Instance{value: state, ready: true, monitor: monitor}
	w.addInstance(in, w.groupOf(m), w.current)
	w.publish()
	return in
}

func (w *Walker) addInstance(in *Instance, group *modelGroup, parent *Instance) {
	in.model, in.group, in.parent, in.slots = group.effective, group, parent, group.Slots
	in.state, in.row, in.place = in.model.States[0], graph.NoRow, -1
	in.id, in.ref.Model = int32(len(w.instances)), in.model.Name
	if parent != nil {
		group.launched++
		in.ref.Number = group.launched
	}
	in.slots[graph.LaunchSlot]++
	w.instances = append(w.instances, in)
	w.Tape.launches = append(w.Tape.launches, launch{in.ref, w.Tape.running()})
	if in.monitor {
		w.monitors = append(w.monitors, in)
	} else {
		w.notTerminal++
		w.activate(in)
		w.visit(in)
	}
	w.hasEndChecks = w.hasEndChecks || len(in.model.AtEnd) > 0
	if len(in.model.Invariants) > 0 && in.first == nil {
		w.withInvariants = append(w.withInvariants, in)
	}
	w.needsAfterStep = w.needsAfterStep || len(w.monitors)+len(w.withInvariants) > 0
	w.initVariables(in)
}

// changeState moves an instance to another state. It is not used for monitors.
func (w *Walker) changeState(in *Instance, to *graph.State) {
	in.state = to
	w.Events |= Moved
	if to.Terminal {
		w.notTerminal--
	}
	if !in.live() {
		w.deactivate(in)
	}
}

func (w *Walker) visit(in *Instance) {
	if w.cfg.LoopLimit > 0 {
		if in.visits == nil {
			in.visits = map[*graph.State]int{}
		}
		in.visits[in.state]++
	}
}
