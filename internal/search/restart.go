package search

import (
	"slices"

	"github.com/gombat/gombat/internal/graph"
	"github.com/gombat/gombat/internal/trace"
	"github.com/gombat/gombat/internal/walk"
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
	lead      int32
	next, end int32          // the steps of guide.kept that are still to repeat
	repeat    []trace.Choice // the choices of the step being repeated
	active    bool
	shortcut  bool // the prefix's idle beginning is left out
	edges     int  // how many were enabled after the prefix
	tries     int  // how many values the probing step's first choice deserves
}

func (r *Random) beginRestart() {
	t := r.promisingTopic()
	share := coldShare
	if r.lastWin > 0 && r.tests-r.lastWin < hotTests {
		share = hotShare
	}
	if t == nil || r.rng.float() >= share {
		return
	}
	id := t.open[len(t.open)-1]
	l := &r.leads[id]
	r.restart = restart{stage: following, active: true, lead: id, next: l.start + 1, end: l.start + l.cut}
	r.repeat, r.growing = r.kept.ChoicesOf(int(l.start)), true
	if l.since > 1 && l.since < l.cut {
		r.next, r.shortcut = l.start+l.since, true
	}
	l.since = 0
	if l.salt == 0 {
		l.salt = uint32(r.rng.Uint64())>>8 | 1<<24
	}
}

// promisingTopic draws a topic that has open leads. One with few values is more
// likely to stand for progress than one with many.
func (r *Random) promisingTopic() *topic {
	var chosen *topic
	total := 0.0
	for _, t := range r.topics {
		if len(t.open) > 0 {
			weight := 1 / float64(8+t.distinct)
			if t == &r.guards {
				weight /= 4
			}
			if total += weight; r.rng.float()*total < weight {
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
	l := &r.leads[r.lead]
	wanted := l.instance
	if r.next < r.end {
		wanted = r.kept.Steps[r.next].Instance
	}
	if w.Crowded() {
		r.preferred = w.Instance(wanted)
	}
	in, menu := w.Mover(r)
	if in == nil {
		return nil, nil, true
	}
	if r.next == r.end {
		r.stage, r.edges = probing, len(menu.Options)
		return in, menu.Options[int(l.salt+l.edge)%len(menu.Options)].Edge, true
	}
	if step := r.kept.Steps[r.next].Edge; in.ID() == wanted {
		for _, o := range menu.Options {
			if o.Edge.ID == step.ID {
				r.repeat = r.kept.ChoicesOf(int(r.next))
				r.next++
				return in, o.Edge, true
			}
		}
	}
	r.stage = free // the test has left the prefix's way
	return in, r.choose(menu), true
}

func (r *Random) drawOfRestart(c *trace.Choice) bool {
	if r.stage == following {
		if len(r.repeat) == 0 {
			return false
		}
		before := &r.repeat[0]
		r.repeat = r.repeat[1:]
		if before.Kind != c.Kind {
			return false
		}
		c.Num, c.Text = before.Num, before.Text
		if c.Fits() {
			return true
		}
		c.Num, c.Text = 0, ""
		return false
	}
	if r.tries > 0 {
		r.tries = max(r.tries, wideTries)
		return false
	}
	// A Bool keeps its odds, which the model may rely on.
	if c.IsText() || c.Kind == trace.Float || c.Kind == trace.Bool || c.Hi-c.Lo >= maxEnumerated {
		r.tries = wideTries
		return false
	}
	l := &r.leads[r.lead]
	r.tries = int(c.Hi-c.Lo) + 1
	c.Num = c.Lo + uint64(l.salt>>8+l.value)%uint64(r.tries)
	return true
}

// endRestart moves the lead on to its next untried step, or closes it.
func (r *Random) endRestart() {
	l := r.lead
	if !r.active || r.shortcut && !r.leads[l].pending {
		return // a shortcut that led elsewhere was no try
	}
	lead := &r.leads[l]
	if lead.value++; int(lead.value) >= r.tries {
		lead.edge, lead.value = lead.edge+1, 0
	}
	if t := lead.topic; int(lead.edge) >= r.edges {
		if i := slices.Index(t.open, l); i >= 0 {
			t.open = slices.Delete(t.open, i, i+1)
		}
	}
}
