package walk

import (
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

// A Menu is the edges that are enabled in a state. The walker keeps one for each
// combination of the guards' results, so that a step neither lists nor weighs them.
type Menu struct {
	Options []Option
	// Bits has the bit of each option's edge.
	Bits uint64
	// Odds is a driver's to fill. Its Ready is cleared when the options change.
	Odds Odds

	state *graph.State
	// slots are the counters that one evaluation adds to. The first evaluation in a
	// batch does so itself; the others are only counted in hits, until flush.
	slots []int
	hits  int64
}

// Odds is a menu prepared for drawing from.
type Odds struct {
	Ready bool
	Muted uint64 // the bits that it was prepared for
	// Even lists the edges to draw from, if they are all equally likely. Otherwise it
	// is empty, and Sums has the running total of the options' weights.
	Even []*graph.Edge
	Sums []float64
}

// evaluate runs and counts the guards of an instance's state. The menu is valid
// until the next call.
func (w *Walker) evaluate(in *Instance) *Menu {
	s := in.state
	if s.Menu < 0 {
		return w.evaluateAfresh(in)
	}
	// The loop is kept to few variables, because each is reloaded after every call.
	results := 0
	for i := 0; i < len(s.Checks); i++ {
		held := false
		if c := &s.Checks[i]; !c.Later || results&1 != 0 {
			held = c.Holds(in.value)
		}
		results += results + bit(held)
	}
	menu := in.family.menus[s.Menu+results]
	if menu == nil || menu.state != s {
		return w.openMenu(in, results)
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

// openMenu lists and counts the menu for some results, the last in the lowest bit.
func (w *Walker) openMenu(in *Instance, results int) *Menu {
	s, f := in.state, in.family
	w.results = w.results[:0]
	for i := len(s.Checks) - 1; i >= 0; i-- {
		w.results = append(w.results, results>>i&1 != 0)
	}
	menu := f.menus[s.Menu+results]
	if menu == nil {
		menu = &Menu{}
		f.menus[s.Menu+results] = menu
	}
	if menu.state == nil {
		f.opened = append(f.opened, menu)
	}
	menu.flush(f.Slots) // it is still open if instances of the family have separate models
	w.list(menu, in)
	return menu
}

// list fills a menu from the walker's results, and counts them.
func (w *Walker) list(m *Menu, in *Instance) {
	s := in.state
	m.state, m.slots, m.Options, m.Odds.Ready, m.Bits = s, m.slots[:0], m.Options[:0], false, 0
	first := 0
	for _, e := range s.Open {
		t, enabled := e.Transition, true
		for i := 0; i < len(t.Guards) && enabled; i++ {
			enabled = w.results[first+i]
			slot := e.GuardSlot + 2*i + bit(enabled)
			if m.slots = append(m.slots, slot); in.slots[slot] == 0 {
				w.News |= NewGuard
			}
		}
		if first += len(t.Guards); enabled {
			m.Options, m.Bits = append(m.Options, Option{e, t.Weight}), m.Bits|1<<e.Bit
		}
	}
	m.slots = append(m.slots, s.OverlapSlot+bit(len(m.Options) > 1))
	m.hits = 1
	m.flush(in.slots)
	w.publish()
}

func (m *Menu) flush(counts []int64) {
	for _, slot := range m.slots {
		counts[slot] += m.hits
	}
	m.hits = 0
}

// flush brings the family's counts up to date.
func (f *family) flush() {
	for _, m := range f.opened {
		m.flush(f.Slots)
	}
}

// reset sets the counts to zero, and closes the menus.
func (f *family) reset() {
	for _, m := range f.opened {
		m.state, m.hits = nil, 0
	}
	f.opened = f.opened[:0]
	f.Reset()
}

// evaluateAfresh is evaluate for a state that keeps no menus.
func (w *Walker) evaluateAfresh(in *Instance) *Menu {
	s, menu := in.state, &w.scratch
	w.results = w.results[:0]
	held := false
	for _, c := range s.Checks {
		held = (held || !c.Later) && c.Holds(in.value)
		w.results = append(w.results, held)
	}
	w.list(menu, in)
	if s.Exclusive && len(menu.Options) > 1 && in.slots[s.OverlapSlot+1] == 1 {
		in.family.Overlaps = append(in.family.Overlaps, tally.Overlap{State: s.ID, First: menu.Options[0].Edge.Column, Second: menu.Options[1].Edge.Column})
	}
	weighed := menu.Options[:0]
	for _, o := range menu.Options {
		if t := o.Edge.Transition; t.WeightFunc != nil {
			o.Weight = t.WeightFunc(in.value)
			if err := graph.CheckWeight(o.Weight); err != nil {
				w.fault(tb.Misuse, t, t.Pos, "%s: WeightFunc returned %v", t.Name, err)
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

// narrow drops the edges that have had their tries, or that the loop limit bars.
func (w *Walker) narrow(in *Instance, menu *Menu) *Menu {
	narrowed := &w.scratch
	narrowed.Options, narrowed.Odds.Ready, narrowed.Bits = append(narrowed.Options[:0], menu.Options...), false, menu.Bits
	narrowed.Options = slices.DeleteFunc(narrowed.Options, func(o Option) bool {
		if in.visits != nil && in.visits[o.Edge.Arrivals[0].To] > w.cfg.LoopLimit {
			w.limited = true
			return true
		}
		a := w.attemptAt(in, o.Edge)
		return a != nil && a.aside
	})
	return narrowed
}
