// Package search decides what to try next. Each of its types is a walk.Driver.
package search

import (
	"math"

	"github.com/gombat/gombat/internal/base/value"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/schedule"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// Settings configure a Random search.
type Settings struct {
	Seed  uint64
	Model string
	// RandomWalk asks for weighted walks and uniform values, and nothing else.
	RandomWalk bool
	// Abort is the probability that a test ends after any step.
	Abort float64
}

// A style is a way to choose the steps of one test. No style finds every kind of bug, so a
// batch mixes them. To mute a transition is to give it a tiny share of its weight.
type style uint8

const (
	weighted style = iota // by the model's weights
	swarm                 // with a random set of transitions muted, to get far in one direction
	phased                // a swarm whose set changes now and then: fill, then drain
	varied                // muting each transition once taken, for bugs that need many different ones
	boosted               // toward what the batch has not covered
)

var styleMix = [...]style{weighted, weighted, weighted, weighted, weighted, swarm, swarm, swarm, swarm, phased, phased, phased, varied, varied, boosted, boosted}

// Most bugs are shallow, and a test that mutes a transition or crowds onto few values may not meet them. So
// a run begins with plain tests, in these styles by turns. Their share falls to none over the first plainTests.
var plainStyles = [...]style{weighted, boosted, weighted, varied}

const (
	plainTests, plainBias = 64, 3
	// maxPhase is the longest stretch of a phased test with one set muted.
	maxPhase = 48
	// maxPasses is how many instances are passed over because all they could do is muted.
	maxPasses = 3
	// terminalSteps is the mean number of steps after all instances have reached terminal states.
	terminalSteps = 8
)

// Random is the default search. A test is a function of the settings, its
// number, and the earlier tests of its batch.
type Random struct {
	settings Settings
	stream   uint64
	number   int64

	style    style
	mask     uint64 // a set bit mutes the transitions that have it
	phaseEnd int    // the number of the step at which the mask changes
	// fastUntil is the number of the step up to which Next need only draw one of the enabled edges.
	fastUntil int

	// learner is the walker of the running test, if later tests are to learn from it.
	learner *walk.Walker

	scheduling
	pacing
	values
	guide
	restart
	repeated trace.Answers // the choices of the step that a restart repeats
	boosted  walk.EnabledSet
}

// NewRandom returns a search that is ready for its first batch.
func NewRandom(s Settings) *Random {
	r := &Random{settings: s, stream: value.Mix(s.Seed, value.HashString(s.Model))}
	r.uniform = s.RandomWalk
	return r
}

// Reset forgets what was learnt from earlier tests.
func (r *Random) Reset() { r.guide = guide{} }

// Test prepares the test with a number, counted over the run from 0.
func (r *Random) Test(number int64) walk.Driver {
	r.number = number
	return r
}

// Begin implements walk.Driver.
func (r *Random) Begin(w *walk.Walker) {
	r.rng.seed(r.stream, r.number)
	w.Pacer, w.Faults.NewPlan, w.Faults.Seed, r.decided, r.left = r, randomFaults, r.rng.counter, false, 0
	r.plan, r.dice = nil, &r.rng
	if w.IsScheduled() {
		w.Schedule = schedule.Plan{Random: true, Seed: r.rng.counter}
		r.plan, r.dice = &w.Schedule, &r.ownDice
	}
	r.style, r.mask, r.phaseEnd, r.scheduling = weighted, 0, 0, scheduling{}
	r.restart, r.fastUntil, r.started, r.learner = restart{script: r.script[:0]}, 0, false, nil
	if r.settings.RandomWalk {
		return
	}
	r.style = styleMix[r.rng.intN(len(styleMix))]
	if r.number < plainTests && !w.IsProperty() && int64(r.rng.intN(plainTests)) >= r.number {
		r.style, r.bias, r.started = plainStyles[r.number%int64(len(plainStyles))], plainBias, true
	}
	switch {
	case r.style == swarm:
		r.mask = r.newMask()
	case r.style == boosted && !r.worthBoosting():
		r.style = weighted
	}
	r.scheduling = schedulingMix[r.rng.intN(len(schedulingMix))]
	if r.number >= singleTests {
		r.learner, w.KeepsReadings = w, true
		r.beginTest()
		r.beginRestart(w)
		if w.Probes != nil {
			r.beginComparing(w)
		}
	}
}

// newMask mutes a half, a quarter or three quarters of the transitions.
func (r *Random) newMask() uint64 {
	a, b := r.rng.Uint64(), r.rng.Uint64()
	return [...]uint64{a, a, a & b, a | b}[r.rng.intN(4)]
}

// Next implements walk.Driver.
func (r *Random) Next(w *walk.Walker) (*walk.Instance, *graph.Edge) {
	if w.Events != 0 {
		if r.learner != nil {
			r.learn(w, len(w.Tape.Steps))
		}
		w.Events = 0
	}
	if w.Probes != nil && r.learner != nil {
		r.learnCode(w, len(w.Tape.Steps))
	}
	in := w.SoleInstance()
	if in == nil || w.Taken >= r.fastUntil {
		return r.nextInGeneral(w)
	}
	enabled := w.Evaluate(in)
	if len(enabled.Options) == 0 {
		in, enabled = w.MoverAfterSole(r)
		if in == nil {
			return nil, nil
		}
	}
	return in, r.choose(enabled)
}

func (r *Random) nextInGeneral(w *walk.Walker) (*walk.Instance, *graph.Edge) {
	if r.settings.Abort > 0 && w.Taken > 0 && r.rng.float() < r.settings.Abort {
		return nil, nil
	}
	if r.stage == repeatingKey && r.left == 0 {
		r.stage = free
	}
	if r.stage == following || r.stage == probing {
		if in, e, decided := r.nextOfRestart(w); decided {
			return in, e
		}
	}
	if w.AllTerminal() && r.rng.intN(terminalSteps) == 0 {
		return nil, nil
	}
	switch {
	case r.style == phased && w.Taken >= r.phaseEnd:
		r.mask, r.phaseEnd = r.newMask(), w.Taken+1+r.rng.intN(maxPhase)
	case r.style == weighted, r.style == swarm:
		r.phaseEnd = math.MaxInt
	}
	if r.settings.Abort == 0 {
		r.fastUntil = r.phaseEnd
	}
	if r.settings.RandomWalk {
		return r.chooseOverAll(w)
	}
	if w.SeveralAwake() {
		r.prefer(w)
		if w.Instance(0).Model().Clients > 1 {
			r.preferActiveClient(w)
		}
	}
	for passes := 0; ; passes++ {
		in, enabled := w.Mover(r)
		if in == nil {
			return nil, nil
		}
		if r.left > 0 {
			if e := r.edgeOfWindow(enabled); e != nil {
				return in, e
			}
		}
		if r.style == boosted {
			enabled = r.boost(in, enabled)
		}
		e := r.choose(enabled)
		if r.style == varied {
			r.vary(e)
		} else if w.SeveralAwake() && r.mask>>e.Bit&1 != 0 && passes < maxPasses {
			continue
		}
		return in, e
	}
}

// vary mutes the edge's transition. If it was muted already, all that is enabled
// has had its turn, and a new round begins.
func (r *Random) vary(e *graph.Edge) {
	if bit := uint64(1) << e.Bit; r.mask&bit == 0 {
		r.mask |= bit
	} else {
		r.mask = bit
	}
}

// Draw implements walk.Driver.
func (r *Random) Draw(w *walk.Walker, c *trace.Choice) {
	if c.Depth > 0 || c.HasParts() {
		r.track(w, c)
		if r.stage == free || !r.drawOfRestart(c) {
			r.drawPart(w, c)
		}
		r.noteLength(c)
	} else if r.stage == free || !r.drawOfRestart(c) {
		r.drawSingle(w, c)
	}
}

// Learn updates the corpus after a test.
func (r *Random) Learn(result *walk.TestResult) {
	w, tape := r.learner, result.Tape
	if w == nil {
		return
	}
	steps := len(tape.Steps)
	for tape.Steps[steps-1].AtEnd() {
		steps--
	}
	r.learnVariables(w)
	if result.Failure == nil && result.Skip == nil && !result.Discarded {
		r.learn(w, steps)
		if w.Probes != nil {
			r.learnCode(w, steps)
		}
	} else if result.Discarded && w.Probes != nil { // an operand may satisfy the Require
		r.learnCode(w, steps)
	} else { // a mutation should not meet the same end
		steps = max(steps-1, r.longestCut)
	}
	if tape.IsScheduled() {
		r.tries = max(r.tries, scheduleTries)
	}
	r.endRestart()
	r.keep(tape, steps, w.Faults.Seed, r.plan)
}
