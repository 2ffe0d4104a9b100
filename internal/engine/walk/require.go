package walk

import (
	"sync/atomic"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/tb"
)

const (
	// triesPerTurn is how often an edge whose Require is false is tried with new choices.
	// It is then excluded, so that the other edges get their turn.
	triesPerTurn = 8
	// maxTries is how many steps may be abandoned in a row before excluded edges get no further
	// turn. It is high enough that a Require which holds one time in twenty is very unlikely
	// to be reported as a dead end.
	maxTries = 500
	// maxRequireNames bounds the counters of one edge, in case names are computed.
	maxRequireNames = 64
)

// A rejection is the panic with which a false Require leaves its action.
type rejection struct{}

// String is for user code that recovers a rejection, and reports it as a panic.
func (rejection) String() string {
	return "a false Require, which leaves its action by panicking; call Require outside the function that recovers"
}

// retries tracks the abandoned steps since the last completed one.
type retries struct {
	attempts []attempt
	tries    int
	require  string // the name of the last false Require
}

// An attempt records the abandoned steps of one instance along one edge.
type attempt struct {
	in       *Instance
	edge     *graph.Edge
	require  string
	tries    int
	canRetry bool // the action drew choices, so another try may succeed
	excluded bool
}

func (r *retries) reset() { r.attempts, r.tries = r.attempts[:0], 0 }

func (r *retries) attemptAt(in *Instance, e *graph.Edge) *attempt {
	for i := range r.attempts {
		if a := &r.attempts[i]; a.in == in && a.edge == e {
			return a
		}
	}
	return nil
}

// retry gives another turn to the excluded edges that drew choices, since other values may satisfy
// their Require. It reports whether there was such an edge.
func (r *retries) retry() bool {
	again := false
	for i := range r.attempts {
		if a := &r.attempts[i]; a.excluded && a.canRetry && r.tries < maxTries {
			a.excluded, a.tries, again = false, 0, true
		}
	}
	return again
}

// FalseRequire returns the name of the Require that was last false.
func (w *Walker) FalseRequire() string { return w.require }

// abandon marks the last step as abandoned, because its Require was false.
func (w *Walker) abandon() {
	if w.hasVerdict() {
		return
	}
	last := w.Tape.Last()
	last.Outcome = abandoned
	in := w.instances[last.Instance]
	a := w.attemptAt(in, last.Edge)
	if a == nil {
		w.attempts = append(w.attempts, attempt{in: in, edge: last.Edge})
		a = &w.attempts[len(w.attempts)-1]
	}
	w.tries++
	a.tries++
	a.require, a.canRetry = w.require, int(last.Choices) < len(w.Tape.Choices)
	a.canRetry = a.canRetry && !w.cfg.Model.Property // a property is called once in a test
	a.excluded = !a.canRetry || a.tries >= triesPerTurn
	w.phase, w.rejected, w.needsAfterStep = choosing, false, true
	if w.Detail == Explaining {
		w.explain()
	}
}

// Require counts a guard inside an action, and abandons the step if it is false.
func (t *Test) Require(name string, ok bool) { t.require(name, ok, false) }

func (t *Test) require(name string, ok, pick bool) {
	w := t.inCallback("Require")
	edge := w.Tape.Last().Edge
	if w.phase == monitoring {
		edge = w.monitorEdge
	} else if w.phase != acting {
		t.Abort(tb.Misuse, "Require(%q) is called outside an action, where there is no step to abandon", name)
	}
	if !w.rejected { // if user code has recovered a rejection, later Requires are not counted, and panic again
		counts := w.current.group.requireCounts(edge, name)
		counts.Pick = pick
		if ok {
			counts.True++
			w.publish()
			return
		}
		// On another goroutine, nothing would recover the panic. Finding the goroutine's ID is as
		// slow as many steps, so it is checked only for the first false result in a batch.
		if counts.False == 0 && int64(source.GoroutineID()) != w.goroutine.Load() {
			t.Abort(tb.Misuse, "Require(%q) is called on another goroutine than the action's, from where it cannot end the action; hand the condition to the action, and call Require there", name)
		}
		counts.False++
		w.publish()
		w.rejected, w.require = true, name
	}
	panic(rejection{})
}

// RequireElement is Require for a pick that may have nothing to pick from. Outside an action it
// is a mistake only if it is false.
func (t *Test) RequireElement(name string, found bool) {
	// It is part of a draw, so another goroutine may call it, but not two at once.
	if !atomic.CompareAndSwapUint32(&t.inDraw, 0, 1) {
		t.refuseDraw(name)
	}
	defer t.endDraw()
	if phase := t.w.phase; !found || phase == acting || phase == monitoring {
		t.require(name, found, true)
	}
}

// otherRequires is the name under which an edge's Requires are counted once it has
// maxRequireNames of them.
const otherRequires = "(other names)"

// requireCounts returns the counters of a Require.
func (g *modelGroup) requireCounts(e *graph.Edge, name string) *tally.Require {
	if g.requires == nil {
		g.requires = make([][]int32, len(g.Graph.Edges))
	}
	for _, i := range g.requires[e.ID] {
		if g.Requires[i].Name == name {
			return &g.Requires[i]
		}
	}
	if valid := text.Name(name); valid != name {
		return g.requireCounts(e, valid)
	}
	if len(g.requires[e.ID]) >= maxRequireNames && name != otherRequires {
		return g.requireCounts(e, otherRequires)
	}
	g.requires[e.ID] = append(g.requires[e.ID], int32(len(g.Requires)))
	g.Requires = append(g.Requires, tally.Require{Edge: e.ID, Name: name, Pos: source.Caller()})
	return &g.Requires[len(g.Requires)-1]
}
