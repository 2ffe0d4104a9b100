package search

import (
	"math"
	"math/bits"

	"github.com/gombat/gombat/internal/base/value"
	"github.com/gombat/gombat/internal/engine/probe"
	"github.com/gombat/gombat/internal/engine/walk"
)

// maxTargets is how many names of targets a batch tells apart. It ignores further ones.
const maxTargets = 64

// stateBefore marks the value of a branch's entry that lies before the step which took the branch.
const stateBefore = 1 << 32

// A guide reads the signals of the running test, and reports them to the corpus.
type guide struct {
	corpus
	// These save looking up a signal in the corpus.
	byGroup  []*modelSignals
	targets  map[string]*signal
	branches *signal

	comparing comparing
}

// modelSignals has the signals of one model, once they have been used.
type modelSignals struct {
	states, joint *signal
	variables     []*signal
	// covered says, by state, that all its edges and guard results have occurred; see boost.
	covered []bool
}

func (g *guide) beginTest() {
	g.Begun++
	g.progressed, g.running, g.longestCut, g.comparing = false, nil, 0, comparing{}
	for _, s := range g.Signals {
		s.path, s.pointed = s.path[:0], s.pointed[:0]
	}
}

func (g *guide) signalsOf(in *walk.Instance) *modelSignals {
	if group := in.Group(); group < len(g.byGroup) && g.byGroup[group] != nil {
		return g.byGroup[group]
	}
	for len(g.byGroup) <= in.Group() {
		g.byGroup = append(g.byGroup, nil)
	}
	g.byGroup[in.Group()] = &modelSignals{covered: make([]bool, in.States())}
	return g.byGroup[in.Group()]
}

// learn reads the signals after the first steps of the tape, which include Setup.
func (g *guide) learn(w *walk.Walker, steps int) {
	mover := w.Instance(w.Tape.Steps[steps-1].Instance)
	before, after := place{int32(steps - 1), mover.ID()}, place{int32(steps), mover.ID()}
	if w.Events&walk.Observed != 0 {
		g.learnVariables(w)
	}
	if w.Events&walk.NewGuard != 0 && steps > 2 {
		s := g.signal(signalName{Kind: guardResults})
		g.note(s, uint64(s.Readings), 0, before)
	}
	if w.Events&walk.Moved != 0 && len(mover.State().Open) > 0 {
		g.learnState(mover, after)
	}
	if w.Events&walk.Scored != 0 {
		g.learnScores(w, after)
	}
}

// learnCode reads what the instrumented code has done up to the end of the first steps of the tape.
func (g *guide) learnCode(w *walk.Walker, steps int) {
	code := w.Probes
	code.Comparing = g.comparesIn(steps)
	if len(code.Features)+len(code.Comparisons) == 0 {
		return
	}
	if g.branches == nil {
		g.branches = g.signal(signalName{Kind: branchCounts})
	}
	at := place{int32(steps), w.Tape.Steps[steps-1].Instance}
	for _, feature := range code.Features {
		if g.branches.isFamiliar(uint64(feature), at) {
			continue
		}
		// A step that takes a branch for the first time may have led somewhere new. It may also have only
		// shown that the SUT was in a new state, and have left that state, as a wrong message does in a protocol.
		if i, known := g.branches.byValue[uint64(feature)]; probe.IsFirstRun(feature) && steps > 2 && (!known || at.Cut < g.branches.Entries[i].Cut) {
			g.note(g.branches, uint64(feature)|stateBefore, 0, place{at.Cut - 1, at.Instance})
		}
		g.noteInFull(g.branches, uint64(feature), 0, at)
	}
	if len(code.Comparisons) > 0 && at.Cut <= maxCut {
		g.learnOperands(w, at)
	}
	code.Features, code.Comparisons = code.Features[:0], code.Comparisons[:0]
}

// noteOnPath is note for a signal that a shortcut can follow.
func (g *guide) noteOnPath(s *signal, value uint64, size float64, at place) {
	if len(s.path) < maxCut {
		s.path = append(s.path, reading{value, at.Cut})
	}
	g.note(s, value, size, at)
}

// learnVariables takes the walker's readings. It is quicker to do that for many steps at once.
func (g *guide) learnVariables(w *walk.Walker) {
	var in *walk.Instance
	var signals []*signal
	for readings := w.Readings; len(readings) > 0; readings = readings[len(signals):] {
		if in == nil || readings[0].Owner != in.ID() {
			in = w.Instance(readings[0].Owner)
			signals = g.variablesOf(in)
		}
		step := readings[0].Step
		if int(step) >= len(w.Tape.Steps) { // a variable has failed, so the step was not made
			break
		}
		at := place{step, w.Tape.Steps[step].Instance}
		var joint uint64
		parts := 0
		for i, s := range signals {
			r := &readings[i]
			if r.Owner == 0 && len(s.path) < maxCut {
				s.path = append(s.path, reading{r.Hash, step})
			}
			if !s.isFamiliar(r.Hash, at) {
				g.noteInFull(s, r.Hash, r.Size, at)
			}
			if !s.Unbounded {
				joint, parts = bits.RotateLeft64(joint*0x9e3779b97f4a7c15, 31)+r.Hash, parts+1
			}
		}
		if parts > 1 || parts == 1 && in.States() > 1 {
			g.learnJointValue(w, in, joint, parts, at)
		}
	}
	w.Readings = w.Readings[:0]
}

func (g *guide) variablesOf(in *walk.Instance) []*signal {
	m, n := g.signalsOf(in), len(in.Model().Variables)
	for i := len(m.variables); i < n; i++ {
		m.variables = append(m.variables, g.signal(signalName{variableValues, in.Ref().Model, i}))
	}
	return m.variables[:n]
}

// learnJointValue notes the bounded variables of an instance together with its state. When one of them
// turns out to be unbounded, the others become a new signal.
func (g *guide) learnJointValue(w *walk.Walker, in *walk.Instance, joint uint64, parts int, at place) {
	m, state := g.signalsOf(in), 0
	if step := &w.Tape.Steps[at.Cut]; step.Instance == in.ID() {
		state = step.Edge.From.ID
	}
	if m.joint == nil || m.joint.Index != parts {
		m.joint = g.signal(signalName{jointValues, in.Ref().Model, parts})
	}
	joint = value.Mix(joint, uint64(state))
	switch {
	case m.joint.Unbounded:
	case in.Parent() == nil:
		g.noteOnPath(m.joint, joint, 0, at)
	default:
		g.note(m.joint, joint, 0, at)
	}
}

func (g *guide) learnState(in *walk.Instance, at place) {
	m := g.signalsOf(in)
	if m.states == nil {
		m.states = g.signal(signalName{Kind: modelStates, Name: in.Ref().Model})
	}
	if in.ID() == 0 && len(m.states.path) < maxCut {
		if len(m.states.path) == 0 {
			m.states.path = append(m.states.path, reading{0, 1})
		}
		m.states.path = append(m.states.path, reading{uint64(in.State().ID), at.Cut})
	}
	if in.State().ID != 0 {
		g.note(m.states, uint64(in.State().ID), 0, at)
	}
}

func (g *guide) learnScores(w *walk.Walker, at place) {
	for _, score := range w.Scores {
		if s := g.target(score.Name); s != nil {
			g.noteOnPath(s, math.Float64bits(score.Value), score.Value, at)
		}
	}
	w.Scores = w.Scores[:0]
}

// target returns the signal of a target, or nil if there are too many.
func (g *guide) target(name string) *signal {
	if g.targets == nil {
		g.targets = map[string]*signal{}
		for _, s := range g.Signals {
			if s.Kind == targetScores {
				g.targets[s.Name] = s
			}
		}
	}
	s := g.targets[name]
	if s == nil && len(g.targets) < maxTargets {
		s = g.signal(signalName{Kind: targetScores, Name: name})
		g.targets[name] = s
	}
	return s
}
