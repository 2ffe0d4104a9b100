package shrink

import (
	"slices"

	"github.com/gombat/gombat/internal/engine/trace"
)

// handles is a guess at which steps added and removed the elements that a trace's Picks chose from.
//
// A Pick records a position in the user's own slice, and removing the step that
// made an element shifts every later position. A Pool knows which step that was;
// here it is inferred from when elements first appear. A wrong guess costs only a
// replay.
type handles struct {
	picks     []site
	addedBy   map[int32]int    // by label: the step that added the element
	removedBy map[int32]int    // the step that picked it before it disappeared
	sliceOf   map[int32]string // the slice that it was in
}

// kind identifies a transition across instances.
type kind struct{ model, transition string }

func kindOf(s *trace.Step) kind { return kind{s.By.Model, s.Transition} }

func traceHandles(t *trace.Trace) *handles {
	h := &handles{addedBy: map[int32]int{}, removedBy: map[int32]int{}, sliceOf: map[int32]string{}}
	h.picks = sites(t, func(_ int, c *trace.Choice) bool { return len(c.Among()) > 0 })
	// Picks are from the same slice if they have a name or an element in common.
	byName := map[string]string{}
	windows := map[string][]window{}
	previous := map[string]site{}
	for _, at := range h.picks {
		c := at.in(t)
		slice, known := byName[c.Name]
		for i := 0; !known && i < len(c.Among()); i++ {
			slice, known = h.sliceOf[c.Among()[i]]
		}
		if !known {
			slice = c.Name
		}
		byName[c.Name] = slice
		w := window{from: 1, to: at.step}
		if before, ok := previous[slice]; ok {
			w.from = max(1, before.step)
			if b := before.in(t); !slices.Contains(c.Among(), b.Among()[b.Num]) {
				h.removedBy[b.Among()[b.Num]] = before.step
			}
		}
		for _, label := range c.Among() {
			if _, seen := h.sliceOf[label]; !seen {
				h.sliceOf[label], w.fresh = slice, append(w.fresh, label)
			}
		}
		windows[slice], previous[slice] = append(windows[slice], w), at
	}
	for _, ws := range windows {
		h.attribute(t, ws)
	}
	return h
}

// A window is the steps between two picks, and the elements that appeared in it.
type window struct {
	from, to int
	fresh    []int32
}

// attribute finds the transitions whose steps best account for the number of new
// elements in each window, and gives each element to one of those steps.
func (h *handles) attribute(t *trace.Trace, windows []window) {
	var kinds []kind
	counts := map[kind][]int{}
	unexplained := make([]int, len(windows))
	for i, w := range windows {
		unexplained[i] = len(w.fresh)
		for _, step := range t.Steps[min(w.from, w.to):w.to] {
			k := kindOf(step)
			if counts[k] == nil {
				counts[k], kinds = make([]int, len(windows)), append(kinds, k)
			}
			counts[k][i]++
		}
	}
	adders := map[kind]bool{}
	for {
		var best kind
		bestGain := 0
		for _, k := range kinds {
			gain := 0
			for i, n := range counts[k] {
				gain += abs(unexplained[i]) - abs(unexplained[i]-n)
			}
			if gain > bestGain && !adders[k] {
				best, bestGain = k, gain
			}
		}
		if bestGain == 0 {
			break
		}
		adders[best] = true
		for i, n := range counts[best] {
			unexplained[i] -= n
		}
	}
	for _, w := range windows {
		for step, fresh := w.to-1, w.fresh; step >= w.from && len(fresh) > 0; step-- {
			if adders[kindOf(t.Steps[step])] {
				h.addedBy[fresh[len(fresh)-1]], fresh = step, fresh[:len(fresh)-1]
			}
		}
	}
}

func abs(n int) int { return max(n, -n) }

// repair prepares the removal of some steps. A step that picks an element which one of them added is
// removed too. It returns a trace in which the other picks have their new positions, and the steps to keep.
func (h *handles) repair(t *trace.Trace, gone func(int, *trace.Step) bool) (*trace.Trace, []int) {
	dropped := make([]bool, len(t.Steps))
	for i := 1; i < len(t.Steps); i++ {
		dropped[i] = gone(i, t.Steps[i])
	}
	var lingering []int32 // the elements that stay in their slice, because the step that removed them is dropped
	var changed []site
	var positions []uint64
	for _, at := range h.picks {
		c := at.in(t)
		chosen := c.Among()[c.Num]
		dropped[at.step] = dropped[at.step] || dropped[h.addedBy[chosen]]
		if dropped[at.step] {
			if h.removedBy[chosen] == at.step && !dropped[h.addedBy[chosen]] && len(lingering) < medium {
				lingering = append(lingering, chosen)
			}
			continue
		}
		var position uint64
		for _, label := range c.Among()[:c.Num] {
			if !dropped[h.addedBy[label]] {
				position++
			}
		}
		for _, label := range lingering {
			if label < chosen && h.sliceOf[label] == h.sliceOf[chosen] {
				position++
			}
		}
		if position != c.Num {
			changed, positions = append(changed, at), append(positions, position)
		}
	}
	repaired := edited(t, changed, func(c *trace.Choice) { c.Num, positions = positions[0], positions[1:] })
	return repaired, t.Where(func(i int, _ *trace.Step) bool { return !dropped[i] })
}
