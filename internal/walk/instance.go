package walk

import (
	"fmt"
	"runtime"
	"time"

	"github.com/gombat/gombat/internal/graph"
	"github.com/gombat/gombat/internal/tally"
	"github.com/gombat/gombat/internal/tb"
	"github.com/gombat/gombat/internal/trace"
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
	family  *family
	ref     trace.Ref
	parent  *Instance
	monitor bool
	ready   bool // it has its value
	resting bool
	until   time.Duration        // the end of its rest
	visits  map[*graph.State]int // kept under a loop limit
	observer
}

// State returns the instance's state.
func (in *Instance) State() *graph.State { return in.state }

// Done reports whether the state is final or has no way out.
func (in *Instance) Done() bool { return in.state.Final || !in.live() }

// ID returns the instance's number among all instances of the test.
func (in *Instance) ID() int32 { return in.id }

// Place returns the instance's index among those that are awake, or -1.
func (in *Instance) Place() int { return in.place }

// Family numbers the instance's model among those that the walker has met.
func (in *Instance) Family() int { return in.family.index }

// States returns the number of states of the instance's model.
func (in *Instance) States() int { return len(in.model.States) }

// Observer returns the nearest ancestor that has variables, or nil.
func (in *Instance) Observer() *Instance { return in.above }

// Counts returns the counters of the instance's model.
func (in *Instance) Counts() []int64 { return in.slots }

// HasFollowed reports whether the edge has ever followed the kind of step that
// the instance made last.
func (in *Instance) HasFollowed(e *graph.Edge) bool { return in.slots[in.row+e.Column] > 0 }

func (in *Instance) live() bool { return in.state.Left }

// A family is all models of one name. There can be many, because an action may
// build a child's model anew for each launch.
type family struct {
	tally.Model
	index     int
	declared  *graph.Model // the one last launched
	walked    *graph.Model // the same, without its disabled transitions
	launched  int          // children, in this test
	menus     []*Menu      // see graph.State.Menu
	opened    []*Menu      // those in use since the counts were reset
	requires  [][]int32    // by edge: indices into Requires
	uncounted tally.Require
}

func (w *Walker) familyOf(m *graph.Model) *family {
	var f *family
	for _, known := range w.families {
		if known.declared == m {
			return known
		} else if known.Graph.Name == m.Name {
			f = known
		}
	}
	if f == nil {
		f = &family{index: len(w.families)}
		f.Model = tally.Model{Graph: m, Root: m == w.cfg.Model, Slots: make([]int64, m.Slots), Disabled: w.cfg.Disabled(m)}
		w.families = append(w.families, f)
	} else if f.Graph.Signature != m.Signature {
		w.refuse(fmt.Errorf("%s: model %q: a different model has the same name, at %s; rename one", m.Pos.Short(), m.Name, f.Graph.Pos.Short()))
	}
	f.declared, f.walked = m, m
	if f.Disabled != nil {
		f.walked = m.Without(f.Disabled)
	}
	if len(f.menus) < f.walked.Menus {
		f.menus = make([]*Menu, f.walked.Menus)
	}
	return f
}

// refuse ends the test, and the run, because of a malformed child.
func (w *Walker) refuse(err error) {
	w.err = err
	w.test.ReportHere(tb.Misuse, err.Error())
	runtime.Goexit()
}

// Launch starts a child, or a monitor, of the instance whose callback is running.
func (t *Test) Launch(b *graph.Builder, state graph.Subject, monitor bool) *Instance {
	w := t.inCallback("Launch")
	m, err := b.Freeze()
	if err != nil {
		w.refuse(err)
	}
	in := &Instance{value: state, ready: true, monitor: monitor}
	w.admit(in, w.familyOf(m), w.current)
	w.publish()
	return in
}

func (w *Walker) admit(in *Instance, f *family, parent *Instance) {
	in.model, in.family, in.parent, in.slots = f.walked, f, parent, f.Slots
	in.state, in.row, in.place = in.model.States[0], graph.NoRow, -1
	in.id, in.ref.Model = int32(len(w.instances)), in.model.Name
	if parent != nil {
		f.launched++
		in.ref.Number = f.launched
	}
	in.slots[graph.LaunchSlot]++
	w.instances = append(w.instances, in)
	w.Tape.births = append(w.Tape.births, birth{in.ref, len(w.Tape.Steps) - 1})
	if in.monitor {
		w.monitors = append(w.monitors, in)
	} else {
		w.unsettled++
		w.wake(in)
		w.visit(in)
	}
	if len(in.model.Invariants) > 0 {
		w.checked = append(w.checked, in)
	}
	w.busy = w.busy || len(w.monitors)+len(w.checked) > 0
	w.observe(in)
}

// relocate puts an instance that is no monitor in another state.
func (w *Walker) relocate(in *Instance, to *graph.State) {
	in.state = to
	w.News |= Moved
	if to.Settled {
		w.unsettled--
	}
	if !in.live() {
		w.sleep(in)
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
