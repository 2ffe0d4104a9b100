package walk

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/gombat/gombat/internal/graph"
	"github.com/gombat/gombat/internal/tally"
	"github.com/gombat/gombat/internal/tb"
)

// An Option is an enabled edge with its weight, which is positive.
type Option struct {
	Edge   *graph.Edge
	Weight float64
}

// evaluate runs and counts the guards of an instance's state, and returns the
// enabled edges.
func (w *Walker) evaluate(in *Instance) []Option {
	s, slots, value := in.state, in.slots, in.value
	if len(w.options) < len(s.Open) {
		w.options = make([]Option, len(s.Open))
	}
	options, n := w.options, 0
	for _, e := range s.Open {
		enabled := 1
		for i, guard := range e.Guards {
			if enabled = 0; guard(value) {
				enabled = 1
			}
			count := &slots[e.GuardSlot+2*i+enabled]
			if *count++; *count == 1 {
				w.News |= NewGuard
			}
			if i+1 == len(e.Guards) || enabled == 0 { // in this order, a lone guard costs no unpredictable branch
				break
			}
		}
		options[n] = Option{e, e.Weight}
		n += enabled
	}
	overlap := 0
	if n > 1 {
		overlap = 1
	}
	slots[s.OverlapSlot+overlap]++
	if s.Exclusive && n > 1 && slots[s.OverlapSlot+1] == 1 {
		in.family.Overlaps = append(in.family.Overlaps, tally.Overlap{State: s.ID, First: options[0].Edge.Column, Second: options[1].Edge.Column})
	}
	if s.Weighed {
		return w.weigh(in, options[:n])
	}
	return options[:n]
}

func (w *Walker) weigh(in *Instance, options []Option) []Option {
	for i := range options {
		if t := options[i].Edge.Transition; t.WeightFunc != nil {
			options[i].Weight = t.WeightFunc(in.value)
			if err := graph.CheckWeight(options[i].Weight); err != nil {
				w.fault(tb.Misuse, t, t.Pos, "%s: WeightFunc returned %v", t.Name, err)
				runtime.Goexit()
			}
		}
	}
	return slices.DeleteFunc(options, func(o Option) bool { return o.Weight == 0 })
}

// narrow drops the edges that have had their tries, or that the loop limit bars.
func (w *Walker) narrow(in *Instance, options []Option) []Option {
	return slices.DeleteFunc(options, func(o Option) bool {
		if in.visits != nil && in.visits[o.Edge.Arrivals[0].To] > w.cfg.LoopLimit {
			w.limited = true
			return true
		}
		a := w.attemptAt(in, o.Edge)
		return a != nil && a.aside
	})
}

// maxPath is how many steps of the way to a dead end are shown.
const maxPath = 12

// noteDeadEnds counts each instance that is stuck outside a final state.
func (w *Walker) noteDeadEnds() {
	if w.limited || w.over() {
		return
	}
	for _, in := range w.instances {
		if in.monitor || in.state.Final {
			continue
		}
		f := in.family
		i := slices.IndexFunc(f.DeadEnds, func(d tally.DeadEnd) bool { return d.State == in.state.ID })
		if i < 0 {
			i, f.DeadEnds = len(f.DeadEnds), append(f.DeadEnds, tally.DeadEnd{State: in.state.ID})
		}
		d := &f.DeadEnds[i]
		if d.Count++; d.Count == 1 || w.Taken < d.Length {
			d.Length, d.Path, d.Reasons = w.Taken, w.path(), nil
			for _, e := range in.state.Edges {
				d.Reasons = append(d.Reasons, w.obstacle(in, e))
			}
		}
	}
	w.publish()
}

// path shows the last steps of the test.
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

// obstacle says why an edge is not enabled. Guards are pure, so it may ask again.
func (w *Walker) obstacle(in *Instance, e *graph.Edge) string {
	t := e.Transition
	if in.family.IsDisabled(t) {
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
