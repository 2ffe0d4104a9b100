package search

import (
	"math"
	"slices"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/schedule"
	"github.com/gombat/gombat/internal/engine/walk"
)

const (
	// maxValues is how many values of a variable are told apart. Past that it is
	// treated as unbounded, and only a new least or greatest value enters the corpus.
	maxValues = 128
	// maxKept bounds the steps and choices of the prefixes that a batch keeps.
	maxKept = 1 << 17
)

// A guide builds the corpus of one batch: the shortest known prefix of a test that reaches each
// state, each value of a variable, and each result of a guard.
type guide struct {
	memory
	byGroup   []*modelSignals
	pending   []int32 // the corpus entries that are prefixes of the running test
	restarted bool    // the running test is a restart
	boosted   walk.EnabledSet
}

func (g *guide) beginTest() {
	g.Tests++
	g.restarted = false
}

func (g *guide) signalsOf(in *walk.Instance) *modelSignals {
	if group := in.Group(); group < len(g.byGroup) && g.byGroup[group] != nil {
		return g.byGroup[group]
	}
	name := in.Ref().Model
	i := slices.IndexFunc(g.Models, func(m *modelSignals) bool { return m.Name == name && len(m.ByState) == in.States() })
	if i < 0 {
		i = len(g.Models)
		g.Models = append(g.Models, &modelSignals{Name: name, States: g.newSignal(), ByState: make([]int32, in.States()), Covered: make([]bool, in.States())})
	}
	for len(g.byGroup) <= in.Group() {
		g.byGroup = append(g.byGroup, nil)
	}
	g.byGroup[in.Group()] = g.Models[i]
	return g.Models[i]
}

// learn adds to the corpus whatever the last step reached for the first time, or sooner than before.
func (g *guide) learn(w *walk.Walker) {
	length := int32(len(w.Tape.Steps))
	if length < 2 || len(g.Prefixes.Steps)+len(g.Prefixes.Choices)+int(length)+len(w.Tape.Choices) > maxKept {
		return
	}
	mover := w.Instance(w.Tape.Steps[length-1].Instance)
	if w.Events&walk.NewGuard != 0 && length > 2 {
		g.add(g.Signals[guardSignal], length-1, mover)
	}
	if w.Events&walk.Observed != 0 {
		for in := mover; in != nil; in = in.ObservedAncestor() {
			m := g.signalsOf(in)
			for i, cell := range w.Snapshots(in) {
				if i == len(m.Variables) {
					m.Variables = append(m.Variables, g.newSignal())
				}
				g.learnValue(g.Signals[m.Variables[i]], cell, length-1, mover)
			}
		}
	}
	if w.Events&walk.Moved != 0 {
		g.learnState(mover, length)
	}
}

func (g *guide) learnState(in *walk.Instance, cut int32) {
	m, s := g.signalsOf(in), in.State()
	t := g.Signals[m.States]
	if t.test != g.Tests {
		g.list(t)
		t.test, t.since = g.Tests, 1
	}
	if s.ID == 0 {
		t.since = cut
	} else if known := m.ByState[s.ID]; known > 0 {
		g.improve(known-1, cut, in)
	} else if len(s.Open) > 0 {
		m.ByState[s.ID] = g.add(t, cut, in) + 1
	}
}

func (g *guide) learnValue(t *signal, cell graph.Cell, cut int32, in *walk.Instance) {
	if t.Unbounded {
		if size := sizeOf(cell); size < t.Extremes[0] || size > t.Extremes[1] {
			t.Extremes = [2]float64{min(size, t.Extremes[0]), max(size, t.Extremes[1])}
			if n := len(t.Open); n > 0 && g.Corpus[t.Open[n-1]].pending {
				g.point(t.Open[n-1], cut, in) // one entry for each test is enough
			} else {
				g.add(t, cut, in)
			}
		}
		return
	}
	h := cell.Hash()
	if t.test != g.Tests {
		g.list(t)
		t.test, t.first, t.last = g.Tests, h, h
	}
	changed := h != t.last
	t.last = h
	if h == t.first {
		t.since = cut
	} else if changed {
		if known, ok := t.ByValue[h]; ok {
			g.improve(known, cut, in)
			return
		}
		t.ByValue[h] = g.add(t, cut, in)
		size := sizeOf(cell)
		t.Extremes = [2]float64{min(size, t.Extremes[0]), max(size, t.Extremes[1])}
		if t.Distinct == maxValues {
			t.Unbounded, t.Open, t.since = true, t.Open[:0], 0
		}
	}
}

// sizeOf returns a size that is finite.
func sizeOf(cell graph.Cell) float64 {
	if size := cell.Size(); math.Abs(size) <= math.MaxFloat64 {
		return size
	}
	return 0
}

// list notes that the batch has met a signal.
func (g *guide) list(t *signal) {
	if !t.Listed {
		t.Listed = true
		g.Listed = append(g.Listed, t.ID)
	}
}

// add makes the first cut steps of the running test a new corpus entry, and returns its index.
func (g *guide) add(t *signal, cut int32, in *walk.Instance) int32 {
	g.list(t)
	id := int32(len(g.Corpus))
	g.Corpus = append(g.Corpus, corpusEntry{Signal: t.ID})
	t.Open = append(t.Open, id)
	t.Distinct++
	if g.restarted && !t.Unbounded {
		g.LastWin = g.Tests
	}
	g.point(id, cut, in)
	return id
}

// improve replaces an entry's prefix by that of the running test, if that is shorter.
func (g *guide) improve(id, cut int32, in *walk.Instance) {
	if cut < g.Corpus[id].Cut {
		g.point(id, cut, in)
	}
}

// point makes a corpus entry stand for the first cut steps of the running test.
func (g *guide) point(id, cut int32, in *walk.Instance) {
	l := &g.Corpus[id]
	l.Cut, l.Since, l.Instance = cut, g.Signals[l.Signal].since, in.ID()
	if !l.pending {
		l.pending = true
		g.pending = append(g.pending, id)
	}
}

// endTest stores as much of the test as the corpus refers to. plan is nil unless a scheduler has run it.
func (g *guide) endTest(tape *walk.Tape, plan *schedule.Plan) {
	if len(g.pending) == 0 {
		return
	}
	var longest int32
	for _, id := range g.pending {
		l := &g.Corpus[id]
		l.Start, l.pending, longest = int32(len(g.Prefixes.Steps)), false, max(longest, l.Cut)
	}
	g.pending = g.pending[:0]
	g.Prefixes.AppendPrefix(tape, int(longest))
	for step := 0; plan != nil && step < int(longest); step++ {
		g.Seeds = append(g.Seeds, plan.SeedOf(step))
	}
}

// worthBoosting reports whether the last boosted test found any edge to boost.
func (g *guide) worthBoosting() bool {
	worth := !g.IdleBoost
	g.IdleBoost = true
	return worth
}

// boost returns the enabled edges, with higher weights for those that would cover a new pair, or
// that go to a state in which some edge or guard result is not covered yet.
func (g *guide) boost(in *walk.Instance, enabled *walk.EnabledSet) *walk.EnabledSet {
	m, counts := g.signalsOf(in), in.Counts()
	g.boosted.Options, g.boosted.Odds.Ready = g.boosted.Options[:0], false
	for _, o := range enabled.Options {
		if !in.HasFollowed(o.Edge) {
			o.Weight, g.IdleBoost = o.Weight*boostFactor, false
		}
		if to := o.Edge.Ordinary.To; to != o.Edge.From && !m.Covered[to.ID] {
			m.Covered[to.ID] = !slices.Contains(counts[to.CoverSlot:to.EndSlot], 0)
			if !m.Covered[to.ID] {
				o.Weight, g.IdleBoost = o.Weight*boostFactor/4, false
			}
		}
		g.boosted.Options = append(g.boosted.Options, o)
	}
	return &g.boosted
}
