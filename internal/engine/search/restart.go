package search

import (
	"slices"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

const (
	// The share of tests that are restarts, while there are leads: more when
	// restarts have found something within the last hotTests tests.
	coldShare, hotShare = 0.3, 0.75
	hotTests            = 24
	// maxEnumerated is the widest choice whose values a lead tries one by one.
	// A wider one gets wideTries random draws.
	maxEnumerated, wideTries = 64, 8
)

// A stage says how far a restart has come.
type stage uint8

const (
	free      stage = iota // no restart, or past it
	following              // repeating the lead's prefix
	probing                // in the step after it
)

// A restart is a test that repeats a lead's prefix, tries a step that has not
// been tried from there, and walks on.
type restart struct {
	stage     stage
	entry     int32
	next, end int32 // the steps of memory.Steps that are still to repeat
	active    bool
	shortcut  bool // the prefix's idle beginning is left out
	edges     int  // how many were enabled after the prefix
	tries     int  // how many values the probing step's first choice deserves
}

func (r *Random) beginRestart() {
	t := r.chooseSignal()
	share := coldShare
	if r.LastWin > 0 && r.Tests-r.LastWin < hotTests {
		share = hotShare
	}
	if t == nil || r.rng.float() >= share {
		return
	}
	id := t.Open[len(t.Open)-1]
	l := &r.Corpus[id]
	r.restart = restart{stage: following, active: true, entry: id, next: l.Start + 1, end: l.Start + l.Cut}
	r.growing = true
	r.repeated.Reset(r.Prefixes.ChoicesOf(int(l.Start)), 0)
	if l.Since > 1 && l.Since < l.Cut {
		r.next, r.shortcut = l.Start+l.Since, true
	}
	l.Since = 0
	if l.Salt == 0 {
		l.Salt = uint32(r.rng.Uint64())>>8 | 1<<24
	}
}

// chooseSignal draws a topic that has open leads. One with few values is more
// likely to stand for progress than one with many.
func (r *Random) chooseSignal() *signal {
	var chosen *signal
	total := 0.0
	for _, id := range r.Listed {
		if t := r.Signals[id]; len(t.Open) > 0 {
			weight := 1 / float64(8+t.Distinct)
			if id == guardSignal {
				weight /= 4
			}
			total += weight
			if r.rng.float()*total < weight {
				chosen = t
			}
		}
	}
	return chosen
}

func (r *Random) nextOfRestart(w *walk.Walker) (in *walk.Instance, e *graph.Edge, decided bool) {
	if r.stage == probing {
		r.stage = free
		return nil, nil, false
	}
	l := &r.Corpus[r.entry]
	wanted := l.Instance
	if r.next < r.end {
		wanted = r.Prefixes.Steps[r.next].Instance
	}
	if w.SeveralAwake() {
		r.preferred = w.Instance(wanted)
	}
	in, menu := w.Mover(r)
	if in == nil {
		return nil, nil, true
	}
	if r.next == r.end {
		r.stage, r.edges = probing, len(menu.Options)
		return in, menu.Options[int(l.Salt+l.Edge)%len(menu.Options)].Edge, true
	}
	if in.ID() == wanted {
		for _, o := range menu.Options {
			if o.Edge.ID == int(r.Prefixes.Steps[r.next].EdgeID) {
				r.repeated.Reset(r.Prefixes.ChoicesOf(int(r.next)), 0)
				r.next++
				return in, o.Edge, true
			}
		}
	}
	r.stage = free // the test has left the prefix's way
	return in, r.choose(menu), true
}

// drawOfRestart answers a draw if the restart has a value for it.
func (r *Random) drawOfRestart(c *trace.Choice) bool {
	if r.stage == following {
		return repeat(&r.repeated, c)
	}
	if r.tries > 0 {
		r.tries = max(r.tries, wideTries)
		return false
	}
	// A Bool keeps its odds, which the model may rely on.
	if !c.IsInteger() && !c.IsPick() || c.Hi-c.Lo >= maxEnumerated {
		r.tries = wideTries
		return false
	}
	l := &r.Corpus[r.entry]
	r.tries = int(c.Hi-c.Lo) + 1
	c.Num = c.Lo + uint64(l.Salt>>8+l.Value)%uint64(r.tries)
	return true
}

// endRestart moves the lead on to its next untried step, or closes it.
func (r *Random) endRestart() {
	l := r.entry
	if !r.active || r.shortcut && !r.Corpus[l].pending {
		return // a shortcut that led elsewhere was no try
	}
	lead := &r.Corpus[l]
	lead.Value++
	if int(lead.Value) >= r.tries {
		lead.Edge, lead.Value = lead.Edge+1, 0
	}
	if t := r.Signals[lead.Signal]; int(lead.Edge) >= r.edges {
		for i, open := range slices.Backward(t.Open) { // it is near the top
			if open == l {
				t.Open = slices.Delete(t.Open, i, i+1)
				break
			}
		}
	}
}
