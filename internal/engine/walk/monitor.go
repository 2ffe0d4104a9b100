package walk

import (
	"fmt"
	"slices"

	"github.com/gombat/gombat/internal/engine/graph"
)

// runMonitor repeatedly takes a monitor's first enabled transition, until none is enabled or
// the monitor returns to a state that it has been in since the last step.
func (w *Walker) runMonitor(in *Instance) {
	w.phase, w.current = monitoring, in
	for w.monitorStates = append(w.monitorStates[:0], in.state); w.moveMonitor(in); w.monitorStates = append(w.monitorStates, in.state) {
		if slices.Contains(w.monitorStates, in.state) {
			return
		}
	}
}

func (w *Walker) moveMonitor(in *Instance) bool {
	for _, o := range w.Evaluate(in).Options {
		if len(w.monitorStates) > 1 || in.stamp != w.stamp() {
			w.snapshotOne(in)
		}
		w.monitorEdge = o.Edge
		outcome := w.performForMonitor(in, o.Edge.Transition)
		if outcome == abandoned {
			w.rejected = false
			continue
		}
		if outcome == unfinished {
			return false
		}
		if to := o.Edge.Arrivals[outcome].To; w.Detail == Explaining && to != in.state {
			w.note(fmt.Sprintf("monitor %v: %s, %s → %s", in.ref, o.Edge.Transition.Name, in.state.Name, to.Name))
		}
		in.state = in.count(o.Edge, &o.Edge.Arrivals[outcome])
		return true
	}
	return false
}

// performForMonitor is like perform, but recovers panics itself. A false Require in a monitor
// must not abandon the step after which the monitor runs.
func (w *Walker) performForMonitor(in *Instance, t *graph.Transition) (outcome int) {
	test := w.test
	defer func() {
		r := recover()
		if _, rejected := r.(rejection); rejected {
			outcome = abandoned
		} else if r != nil {
			test.reportUnwinding(r)
			outcome = unfinished
		}
	}()
	w.publish()
	return w.perform(in, t)
}
