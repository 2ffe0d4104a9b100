package search

import (
	"math"
	"slices"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/walk"
)

const (
	// maxValues is how many values of a variable are told apart. Past that it is
	// taken to have endless values, and only a new least or greatest one is news.
	maxValues = 128
	// maxKept bounds the steps and choices of the prefixes that a batch keeps.
	maxKept = 1 << 17
)

// A guide remembers, for one batch, the shortest known way to each thing that
// was reached: a state, a value of a variable, a result of a guard.
type guide struct {
	memory
	byFamily []*modelTopics
	pending  []int32 // the leads that point into the running test
	growing  bool    // the running test is a restart
	menu     walk.Menu
}

func (g *guide) beginTest() {
	g.Tests++
	g.growing = false
}

func (g *guide) topicsOf(in *walk.Instance) *modelTopics {
	if family := in.Family(); family < len(g.byFamily) && g.byFamily[family] != nil {
		return g.byFamily[family]
	}
	name := in.Ref().Model
	i := slices.IndexFunc(g.Models, func(m *modelTopics) bool { return m.Name == name && len(m.ByState) == in.States() })
	if i < 0 {
		i = len(g.Models)
		g.Models = append(g.Models, &modelTopics{Name: name, States: g.newTopic(), ByState: make([]int32, in.States()), Covered: make([]bool, in.States())})
	}
	for len(g.byFamily) <= in.Family() {
		g.byFamily = append(g.byFamily, nil)
	}
	g.byFamily[in.Family()] = g.Models[i]
	return g.Models[i]
}

// learn takes in the walker's news.
func (g *guide) learn(w *walk.Walker) {
	length := int32(len(w.Tape.Steps))
	if length < 2 || len(g.Steps)+len(g.Choices)+int(length)+len(w.Tape.Choices) > maxKept {
		return
	}
	mover := w.Instance(w.Tape.Steps[length-1].Instance)
	if w.News&walk.NewGuard != 0 && length > 2 {
		g.add(g.Topics[guardTopic], length-1, mover)
	}
	if w.News&walk.Observed != 0 {
		for in := mover; in != nil; in = in.Observer() {
			m := g.topicsOf(in)
			for i, cell := range w.Snapshots(in) {
				if i == len(m.Variables) {
					m.Variables = append(m.Variables, g.newTopic())
				}
				g.learnValue(g.Topics[m.Variables[i]], cell, length-1, mover)
			}
		}
	}
	if w.News&walk.Moved != 0 {
		g.learnState(mover, length)
	}
}

func (g *guide) learnState(in *walk.Instance, cut int32) {
	m, s := g.topicsOf(in), in.State()
	t := g.Topics[m.States]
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

func (g *guide) learnValue(t *topic, cell graph.Cell, cut int32, in *walk.Instance) {
	if t.Endless {
		if size := sizeOf(cell); size < t.Extremes[0] || size > t.Extremes[1] {
			t.Extremes = [2]float64{min(size, t.Extremes[0]), max(size, t.Extremes[1])}
			if n := len(t.Open); n > 0 && g.Leads[t.Open[n-1]].pending {
				g.point(t.Open[n-1], cut, in) // one lead a test is enough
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
	if t.last = h; h == t.first {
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
			t.Endless, t.Open, t.since = true, t.Open[:0], 0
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

func (g *guide) list(t *topic) {
	if !t.Listed {
		t.Listed = true
		g.Listed = append(g.Listed, t.ID)
	}
}

func (g *guide) add(t *topic, cut int32, in *walk.Instance) int32 {
	g.list(t)
	id := int32(len(g.Leads))
	g.Leads = append(g.Leads, lead{Topic: t.ID})
	t.Open = append(t.Open, id)
	t.Distinct++
	if g.growing && !t.Endless {
		g.LastWin = g.Tests
	}
	g.point(id, cut, in)
	return id
}

func (g *guide) improve(id, cut int32, in *walk.Instance) {
	if cut < g.Leads[id].Cut {
		g.point(id, cut, in)
	}
}

// point makes a lead the prefix of the running test.
func (g *guide) point(id, cut int32, in *walk.Instance) {
	l := &g.Leads[id]
	l.Cut, l.Since, l.Instance = cut, g.Topics[l.Topic].since, in.ID()
	if !l.pending {
		l.pending = true
		g.pending = append(g.pending, id)
	}
}

// endTest keeps as much of the test as leads point into.
func (g *guide) endTest(tape *walk.Tape) {
	if len(g.pending) == 0 {
		return
	}
	var longest int32
	for _, id := range g.pending {
		l := &g.Leads[id]
		l.Start, l.pending, longest = int32(len(g.Steps)), false, max(longest, l.Cut)
	}
	g.pending = g.pending[:0]
	choices := len(tape.Choices)
	if int(longest) < len(tape.Steps) {
		choices = int(tape.Steps[longest].Choices)
	}
	for _, s := range tape.Steps[:longest] {
		kept := keptStep{Instance: s.Instance, Choices: s.Choices + int32(len(g.Choices))}
		if s.Edge != nil {
			kept.Edge = int32(s.Edge.ID)
		}
		g.Steps = append(g.Steps, kept)
	}
	for i := range tape.Choices[:choices] {
		c := &tape.Choices[i]
		g.Choices = append(g.Choices, keptChoice{c.Kind, c.Num, bytesText(c.Text)})
	}
}

// worthPulling reports whether the last pulled test found anything to pull toward.
func (g *guide) worthPulling() bool {
	worth := !g.IdlePull
	g.IdlePull = true
	return worth
}

// pull returns a menu with higher weights for the edges that would make a new pair,
// or lead to a state with an edge not taken or a guard that has gone only one way.
func (g *guide) pull(in *walk.Instance, menu *walk.Menu) *walk.Menu {
	m, counts := g.topicsOf(in), in.Counts()
	g.menu.Options, g.menu.Odds.Ready = g.menu.Options[:0], false
	for _, o := range menu.Options {
		if !in.HasFollowed(o.Edge) {
			o.Weight, g.IdlePull = o.Weight*pull, false
		}
		if to := o.Edge.Ordinary.To; to != o.Edge.From && !m.Covered[to.ID] {
			if m.Covered[to.ID] = !slices.Contains(counts[to.CoverSlot:to.EndSlot], 0); !m.Covered[to.ID] {
				o.Weight, g.IdlePull = o.Weight*pull/4, false
			}
		}
		g.menu.Options = append(g.menu.Options, o)
	}
	return &g.menu
}
