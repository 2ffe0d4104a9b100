package walk

import (
	"time"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/trace"
)

// An Instance is a model in a state, within one test.
type Instance struct {
	value graph.Subject
	state *graph.State
	slots []int64 // its family's
	row   int     // where the pair that its next step completes is counted
	id    int32   // its index in Walker.instances
	place int     // its index in Walker.awake, or -1

	model   *graph.Model
	group   *modelGroup
	ref     trace.Ref
	parent  *Instance
	monitor bool
	ready   bool // it has its value
	resting bool
	until   time.Duration        // the end of its rest
	visits  map[*graph.State]int // kept under a loop limit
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

// Subject returns the instance's state, which its model's callbacks take.
func (in *Instance) Subject() graph.Subject { return in.value }

// IsMonitor reports whether the instance is a monitor.
func (in *Instance) IsMonitor() bool { return in.monitor }

// Done reports whether the state is final or has no way out.
func (in *Instance) Done() bool { return in.state.Final || !in.live() }

// ID returns the instance's number among all instances of the test.
func (in *Instance) ID() int32 { return in.id }

// Place returns the instance's index among those that are awake, or -1.
func (in *Instance) Place() int { return in.place }

// Group numbers the instance's model among those that the walker has met.
func (in *Instance) Group() int { return in.group.index }

// States returns the number of states of the instance's model.
func (in *Instance) States() int { return len(in.model.States) }

// ObservedAncestor returns the nearest ancestor that has variables, or nil.
func (in *Instance) ObservedAncestor() *Instance { return in.observedAncestor }

// Counts returns the counters of the instance's model.
func (in *Instance) Counts() []int64 { return in.slots }

// HasFollowed reports whether the edge has ever followed the kind of step that
// the instance made last.
func (in *Instance) HasFollowed(e *graph.Edge) bool { return in.slots[in.row+e.Column] > 0 }

func (in *Instance) live() bool { return in.state.HasExit }

// Launch starts a child, or a monitor, of the instance whose callback is running.
func (t *Test) Launch(b *graph.Builder, state graph.Subject, monitor bool) *Instance {
	w := t.inCallback("Launch")
	m, err := b.Freeze()
	if err != nil {
		w.refuse(err)
	}
	in := &Instance{value: state, ready: true, monitor: monitor}
	w.addInstance(in, w.groupOf(m), w.current)
	w.publish()
	return in
}

func (w *Walker) addInstance(in *Instance, f *modelGroup, parent *Instance) {
	in.model, in.group, in.parent, in.slots = f.walked, f, parent, f.Slots
	in.state, in.row, in.place = in.model.States[0], graph.NoRow, -1
	in.id, in.ref.Model = int32(len(w.instances)), in.model.Name
	if parent != nil {
		f.launched++
		in.ref.Number = f.launched
	}
	in.slots[graph.LaunchSlot]++
	w.instances = append(w.instances, in)
	w.Tape.launches = append(w.Tape.launches, launch{in.ref, len(w.Tape.Steps) - 1})
	if in.monitor {
		w.monitors = append(w.monitors, in)
	} else {
		w.notTerminal++
		w.activate(in)
		w.visit(in)
	}
	if len(in.model.Invariants) > 0 {
		w.checked = append(w.checked, in)
	}
	w.needsAfterStep = w.needsAfterStep || len(w.monitors)+len(w.checked) > 0
	w.observe(in)
}

// changeState puts an instance that is no monitor in another state.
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
