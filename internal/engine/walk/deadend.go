package walk

import (
	"fmt"
	"slices"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tally"
)

// maxPath is how many steps of the way to a dead end are shown.
const maxPath = 12

// noteDeadEnds counts each instance that is stuck outside a final state.
func (w *Walker) noteDeadEnds() {
	// While a call is blocked, the other instances may be waiting for it.
	if w.hitLoopLimit || w.cfg.Model.Property || w.calls != nil && len(w.calls.inFlight) > 0 || w.hasVerdict() {
		return
	}
	for _, in := range w.instances {
		if in.monitor || in.state.Final {
			continue
		}
		group := in.group
		i := slices.IndexFunc(group.DeadEnds, func(d tally.DeadEnd) bool { return d.State == in.state.ID })
		if i < 0 {
			i, group.DeadEnds = len(group.DeadEnds), append(group.DeadEnds, tally.DeadEnd{State: in.state.ID})
		}
		d := &group.DeadEnds[i]
		d.Count++
		if d.Count == 1 || w.Taken < d.Length {
			d.Length, d.Path, d.Reasons = w.Taken, w.path(), nil
			for _, e := range in.state.Edges {
				d.Reasons = append(d.Reasons, w.obstacle(in, e))
			}
		}
	}
	w.publish()
}

// path returns the last steps of the test, as text.
func (w *Walker) path() []string {
	var path []string
	i := len(w.Tape.Steps) - 1
	for ; i >= 0 && len(path) < maxPath; i-- {
		if s := w.Tape.step(i); !s.Abandoned && (i > 0 || len(s.Choices) > 0) {
			if s.By.Number > 0 {
				s.Transition = s.By.String() + " " + s.Transition
			}
			path = append(path, s.Call())
		}
	}
	if i > 0 {
		path = append(path, "…")
	}
	slices.Reverse(path)
	return path
}

// obstacle says why an edge is not enabled. It calls the guards again, which is safe since they are pure.
func (w *Walker) obstacle(in *Instance, e *graph.Edge) string {
	t := e.Transition
	if in.group.IsDisabled(t) {
		return "it is disabled"
	}
	if !t.Off {
		for _, g := range t.Guards {
			if !g.Holds(in.value) {
				return fmt.Sprintf("guard %q was false", g.Name)
			}
		}
		if a := w.attemptAt(in, e); a != nil {
			return fmt.Sprintf("Require %q was false", a.require)
		}
	}
	return "its weight was 0"
}
