package walk

import (
	"runtime"
	"slices"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/tb"
)

// An Option is an enabled edge with its weight, which is positive.
type Option struct {
	Edge   *graph.Edge
	Weight float64
}

// A EnabledSet is the edges that are enabled in a state. The walker keeps one for each
// combination of the guards' results, so that a step neither lists nor weighs them.
type EnabledSet struct {
	state *graph.State
	// hits is 1 more than the evaluations that are not yet in the counters, or 0 if there
	// has been none since they were reset. The first adds to the counters itself.
	hits    int64
	Options []Option
	// Bits has the bit of each option's edge.
	Bits uint64
	// EqualWeights, if set, says that all weights are equal.
	EqualWeights bool
	// Odds is a driver's to fill. Its Ready is cleared when the options change.
	Odds  Odds
	slots []int // the counters that one evaluation adds to

	// Small menus keep their lists here, close to the rest in the processor's cache.
	fewSlots   [4]int
	fewOptions [4]Option
}

// Odds is a menu prepared for drawing from.
type Odds struct {
	Ready bool
	Muted uint64 // the bits that it was prepared for
	// Even lists the edges to draw from, if they are all equally likely. Otherwise it
	// is empty, and Sums has the running total of the options' weights.
	Even []*graph.Edge
	Few  [4]*graph.Edge // for Even, if they fit
	Sums []float64
}

// Evaluate runs and counts the guards of an instance's state. The menu is valid
// until the next call.
func (w *Walker) Evaluate(in *Instance) *EnabledSet {
	s, results := in.state, 0
	switch {
	case s.FirstSet < 0:
		return w.evaluateAfresh(in)
	case s.UseChecks:
		for _, c := range s.Checks {
			results += results + bit((!c.Later || results&1 != 0) && c.Holds(in.value))
		}
	case s.InlineChecks[0] != nil:
		// The loop, unrolled: its variables would be reloaded after every call, which costs
		// more than most guards do.
		results = bit(s.InlineChecks[0](in.value))
		if s.InlineChecks[1] == nil {
			break
		}
		results += results + bit(s.InlineChecks[1](in.value))
		if s.InlineChecks[2] == nil {
			break
		}
		results += results + bit(s.InlineChecks[2](in.value))
		if s.InlineChecks[3] != nil {
			results += results + bit(s.InlineChecks[3](in.value))
		}
	}
	menu := in.group.sets[s.FirstSet+results]
	if menu == nil || menu.state != s || menu.hits == 0 {
		return w.openSet(in, results)
	}
	menu.hits++
	return menu
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// openSet counts the first use of the menu for some results, the last in the lowest bit.
func (w *Walker) openSet(in *Instance, results int) *EnabledSet {
	s, f := in.state, in.group
	menu := f.sets[s.FirstSet+results]
	if menu == nil {
		menu = &EnabledSet{}
		menu.slots, menu.Options = menu.fewSlots[:0], menu.fewOptions[:0]
		f.sets[s.FirstSet+results] = menu
	}
	if menu.hits == 0 {
		f.opened = append(f.opened, menu)
	}
	if menu.state != s { // it is new, or instances of the family have separate models
		w.results = w.results[:0]
		for i := len(s.Checks) - 1; i >= 0; i-- {
			w.results = append(w.results, results>>i&1 != 0)
		}
		menu.flush(f.Slots)
		menu.list(s, w.results)
	}
	menu.hits = 1
	w.count(menu, in)
	return menu
}

// list fills a menu from the results of a state's checks.
func (m *EnabledSet) list(s *graph.State, results []bool) {
	m.state, m.slots, m.Options, m.Odds.Ready, m.Bits = s, m.slots[:0], m.Options[:0], false, 0
	for _, e := range s.Open {
		t, enabled := e.Transition, true
		for i := 0; i < len(t.Guards) && enabled; i++ {
			enabled = results[i]
			m.slots = append(m.slots, e.GuardSlot+2*i+bit(enabled))
		}
		results = results[len(t.Guards):]
		if enabled {
			m.Options, m.Bits = append(m.Options, Option{e, t.Weight}), m.Bits|1<<e.Bit
		}
	}
	m.EqualWeights = !slices.ContainsFunc(m.Options, func(o Option) bool {
		return o.Weight != m.Options[0].Weight || o.Edge.Transition.WeightFunc != nil
	})
	m.slots = append(m.slots, s.OverlapSlot+bit(len(m.Options) > 1))
}

// count adds one evaluation to the counters.
func (w *Walker) count(m *EnabledSet, in *Instance) {
	for i, slot := range m.slots {
		in.slots[slot]++
		if in.slots[slot] == 1 && i < len(m.slots)-1 {
			w.Events |= NewGuard
		}
	}
	w.publish()
}

func (m *EnabledSet) flush(counts []int64) {
	if m.hits > 1 {
		for _, slot := range m.slots {
			counts[slot] += m.hits - 1
		}
		m.hits = 1
	}
}

// evaluateAfresh is Evaluate for a state that keeps no menus.
func (w *Walker) evaluateAfresh(in *Instance) *EnabledSet {
	s, menu := in.state, &w.scratch
	w.results = w.results[:0]
	held := false
	for _, c := range s.Checks {
		held = (held || !c.Later) && c.Holds(in.value)
		w.results = append(w.results, held)
	}
	menu.list(s, w.results)
	w.count(menu, in)
	if s.Exclusive && len(menu.Options) > 1 && in.slots[s.OverlapSlot+1] == 1 {
		in.group.Overlaps = append(in.group.Overlaps, tally.Overlap{State: s.ID, First: menu.Options[0].Edge.Column, Second: menu.Options[1].Edge.Column})
	}
	weighed := menu.Options[:0]
	for _, o := range menu.Options {
		if t := o.Edge.Transition; t.WeightFunc != nil {
			o.Weight = t.WeightFunc(in.value)
			if err := graph.CheckWeight(o.Weight); err != nil {
				w.failStep(tb.Misuse, t, t.Pos, "%s: WeightFunc returned %v", t.Name, err)
				runtime.Goexit()
			}
			o.Weight = min(o.Weight, graph.MaxWeight)
		}
		if o.Weight > 0 {
			weighed = append(weighed, o)
		}
	}
	menu.Options = weighed
	return menu
}

// withoutBarred drops the edges that have had their tries, or that the loop limit bars.
func (w *Walker) withoutBarred(in *Instance, menu *EnabledSet) *EnabledSet {
	narrowed := &w.scratch
	narrowed.Options, narrowed.Odds.Ready, narrowed.Bits = append(narrowed.Options[:0], menu.Options...), false, menu.Bits
	narrowed.EqualWeights = menu.EqualWeights
	narrowed.Options = slices.DeleteFunc(narrowed.Options, func(o Option) bool {
		if in.visits != nil && in.visits[o.Edge.Ordinary.To] > w.cfg.LoopLimit {
			w.limited = true
			return true
		}
		a := w.attemptAt(in, o.Edge)
		return a != nil && a.setAside
	})
	return narrowed
}
