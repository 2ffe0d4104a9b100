package walk

import (
	"fmt"
	"slices"

	"github.com/gombat/gombat/internal/engine/graph"
)

// runMonitor takes a monitor's first enabled transition, until there is none or
// a state repeats.
func (w *Walker) runMonitor(in *Instance) {
	w.phase, w.current = monitoring, in
	for w.seen = append(w.seen[:0], in.state); w.moveMonitor(in); w.seen = append(w.seen, in.state) {
		if slices.Contains(w.seen, in.state) {
			return
		}
	}
}

func (w *Walker) moveMonitor(in *Instance) bool {
	for _, o := range w.Evaluate(in).Options {
		if len(w.seen) > 1 || in.stamp != w.stamp() {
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

// performForMonitor keeps a false Require from unwinding the step that the
// monitor follows.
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
