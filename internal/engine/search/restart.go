package search

import (
	"slices"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

const (
	// These are the shares of tests that are restarts, while the corpus has open entries. The
	// greater one applies if a restart has added to the corpus within the last hotTests tests.
	coldShare, hotShare = 0.3, 0.75
	hotTests            = 24
	// maxEnumerated is the widest choice whose values restarts try one by one.
	// A wider one gets wideTries random draws.
	maxEnumerated, wideTries = 64, 8
	// scheduleTries is the least for a step that a scheduler has a say in.
	scheduleTries = 24
)

// A stage says how far a restart has come.
type stage uint8

const (
	free      stage = iota // no restart, or past it
	following              // repeating the entry's prefix
	probing                // in the step after it
	// repeatingKey is no part of a restart: the step may take a value from an earlier one; see pacing.
	repeatingKey
)

// A restart is a test that repeats a prefix from the corpus, tries a step that has not
// been tried from there, and then continues at random.
type restart struct {
	stage     stage
	entry     int32
	next, end int32 // the steps of memory.Prefixes that are still to repeat
	active    bool
	shortcut  bool // the steps before the entry's Since are left out
	edges     int  // how many were enabled after the prefix
	tries     int  // how many values of the probing step's first choice are to be tried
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
	r.restarted = true
	r.repeated.Reset(r.Prefixes.ChoicesOf(int(l.Start)), 0)
	if l.Since > 1 && l.Since < l.Cut {
		r.next, r.shortcut = l.Start+l.Since, true
	}
	if r.plan != nil && !r.shortcut && len(r.Seeds) > 0 {
		r.plan.Prefix = r.Seeds[l.Start : l.Start+l.Cut]
	}
	l.Since = 0
	if l.Salt == 0 {
		l.Salt = uint32(r.rng.Uint64())>>8 | 1<<24
	}
}

// chooseSignal draws a signal that has open entries. One with few values is more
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
	in, enabled := w.Mover(r)
	if in == nil {
		return nil, nil, true
	}
	if r.next == r.end {
		r.stage, r.edges = probing, len(enabled.Options)
		return in, enabled.Options[int(l.Salt+l.Edge)%len(enabled.Options)].Edge, true
	}
	if in.ID() == wanted {
		for _, o := range enabled.Options {
			if o.Edge.ID == int(r.Prefixes.Steps[r.next].EdgeID) {
				r.repeated.Reset(r.Prefixes.ChoicesOf(int(r.next)), 0)
				r.next++
				return in, o.Edge, true
			}
		}
	}
	r.stage = free // the test has departed from the prefix
	return in, r.choose(enabled), true
}

// drawOfRestart answers a draw if the restart has a value for it.
func (r *Random) drawOfRestart(c *trace.Choice) bool {
	if r.stage == following {
		return repeat(&r.repeated, c)
	}
	if r.stage == repeatingKey {
		return r.repeatKey(c)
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

// endRestart moves the corpus entry on to its next untried step, or closes it if there is none.
func (r *Random) endRestart() {
	l := r.entry
	if !r.active || r.shortcut && !r.Corpus[l].pending {
		return // the shortcut did not reach the entry's value, so the step was not tried
	}
	entry := &r.Corpus[l]
	entry.Value++
	if int(entry.Value) >= r.tries {
		entry.Edge, entry.Value = entry.Edge+1, 0
	}
	if t := r.Signals[entry.Signal]; int(entry.Edge) >= r.edges {
		for i, open := range slices.Backward(t.Open) { // it is near the top
			if open == l {
				t.Open = slices.Delete(t.Open, i, i+1)
				break
			}
		}
	}
}
