package search

import (
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/schedule"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// Calls overlap in windows: a step, and some that follow without waiting for it. A short window is a
// burst, whose calls start at once. In a long one each client goes on as soon as its own call has
// returned. The end of a window lets the invariants run, and the history be checked.

// overlapOdds has the chances, one for each test, that a call begins a window.
var overlapOdds = [...]float64{0, 0.1, 0.3, 0.6, 0.6, 0.9, 0.9, 0.9}

const (
	maxWindow = 12
	// maxAmbiguity is the number of possible states of a reference above which no window begins,
	// until later calls have ruled some out. Each window may multiply the number.
	maxAmbiguity = 16
)

// pacing is how one test lets its calls overlap.
type pacing struct {
	// Under a scheduler, the decisions have random numbers of their own, which follow from the plan's seeds. So
	// a restart gives the steps that it repeats the same overlaps, as well as the same schedule.
	plan    *schedule.Plan
	dice    *rng
	ownDice rng
	seed    uint64

	decided bool
	odds    float64
	clients int // only those with a lower number act, as long as they can

	left int // the steps of the window that are still to begin
	// laggard, if not nil, has made the window's first call, which the others do not wait for.
	laggard *walk.Instance
	// The window's steps repeat the transition of its first, or a choice of it, unless these are empty.
	transition *graph.Transition
	key        trace.Choice
}

func (r *Random) decidePacing(w *walk.Walker) {
	if r.plan != nil && (!r.decided || r.seed != r.plan.SeedOf(len(w.Tape.Steps)-1)) {
		r.seed, r.decided = r.plan.SeedOf(len(w.Tape.Steps)-1), false
		r.ownDice.seed(r.seed, 0)
	}
	if r.decided {
		return
	}
	r.decided, r.odds = true, overlapOdds[r.dice.intN(len(overlapOdds))]
	r.clients = w.Instance(0).Model().Clients
	if r.clients > 2 && r.dice.intN(2) == 0 { // half of the tests have all
		r.clients = 2 + r.dice.intN(min(r.clients-1, 1<<r.dice.intN(4)))
	} else if r.odds == 0 && r.dice.intN(2) == 0 {
		r.clients = min(r.clients, 1)
	}
}

// Hold implements walk.Pacer.
func (r *Random) Hold(w *walk.Walker) bool {
	const oneIn = 16
	r.decidePacing(w)
	if r.left > 0 || len(w.Awake()) < 2 || r.dice.float() >= r.odds/oneIn || w.Ambiguity() > maxAmbiguity {
		return false
	}
	r.beginWindow(w, 3+r.dice.intN(maxWindow))
	return true
}

// Overlap implements walk.Pacer.
func (r *Random) Overlap(w *walk.Walker) bool {
	r.decidePacing(w)
	if r.left > 0 {
		r.left--
	} else if r.dice.float() < r.odds && w.Ambiguity() <= maxAmbiguity {
		r.beginWindow(w, [...]int{1, 1, 1, min(max(r.clients-1, 2), maxWindow), 1 + r.dice.intN(maxWindow)}[r.dice.intN(5)])
	}
	if r.left == 0 {
		return false
	}
	mustWait := len(w.Awake()) == 0 || r.clients > 0 && w.InFlight() >= r.clients
	// A step that follows a call may still overlap the goroutines which that call has set going.
	if mustWait || w.IsScheduled() && w.InFlight() == 1 && r.laggard == nil && r.dice.intN(3) == 0 {
		caller := r.activeCaller(w)
		if caller == nil {
			r.left = 0
			return false
		}
		w.Await(caller)
		r.preferred = caller // a replay waits only for the call of the instance that moves next
	}
	if r.stage == free && r.key.Name != "" {
		r.stage = repeatingKey
	}
	r.fastUntil = 0
	return true
}

func (r *Random) beginWindow(w *walk.Walker, steps int) {
	first := w.Tape.Last()
	r.left, r.laggard, r.transition, r.key = steps, nil, nil, trace.Choice{}
	if r.dice.intN(2) == 0 {
		r.laggard = w.Instance(first.Instance)
	}
	if r.settings.RandomWalk || first.Edge == nil {
		return
	}
	if r.dice.intN(4) == 0 {
		r.transition = first.Edge.Transition
	}
	// A key is mostly drawn first.
	if choices := w.Tape.ChoicesOf(len(w.Tape.Steps) - 1); len(choices) > 0 && r.dice.intN(3) > 0 {
		if c := &choices[r.dice.intN(len(choices))*r.dice.intN(2)]; c.Depth == 0 && !c.HasParts() {
			r.key = *c
		}
	}
}

// activeCaller draws an instance whose call is to be waited for, or returns nil.
func (r *Random) activeCaller(w *walk.Walker) (chosen *walk.Instance) {
	candidates := 0
	for i := range w.InFlight() {
		if in, active := w.Caller(i); active && in != r.laggard {
			candidates++
			if r.dice.intN(candidates) == 0 {
				chosen = in
			}
		}
	}
	return chosen
}

// repeatKey gives a draw the value that its name had in the window's first step.
func (r *Random) repeatKey(c *trace.Choice) bool {
	if c.Name != r.key.Name || c.Kind != r.key.Kind || c.Depth > 0 || c.Lo != r.key.Lo || c.Hi != r.key.Hi || c.Alphabet != r.key.Alphabet {
		return false
	}
	r.stage, c.Num = free, r.key.Num
	if c.InText() {
		c.Text = r.key.Text
	}
	return true
}

// edgeOfWindow returns the enabled edge of the transition that the window repeats, or nil.
func (r *Random) edgeOfWindow(enabled *walk.EnabledSet) *graph.Edge {
	for _, o := range enabled.Options {
		if o.Edge.Transition == r.transition {
			return o.Edge
		}
	}
	return nil
}

// preferActiveClient keeps the step from the clients that do not act in this test, if another instance is awake.
func (r *Random) preferActiveClient(w *walk.Walker) {
	r.decidePacing(w)
	acts := func(in *walk.Instance) bool { return in != nil && in.Place() >= 0 && in.Ref().Client < r.clients }
	if r.clients == w.Instance(0).Model().Clients || acts(r.preferred) {
		return
	}
	candidates := 0
	for _, in := range w.Awake() {
		if acts(in) {
			candidates++
			if r.rng.intN(candidates) == 0 {
				r.preferred = in
			}
		}
	}
}
