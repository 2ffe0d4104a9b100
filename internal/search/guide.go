package search

import (
	"slices"

	"github.com/gombat/gombat/internal/graph"
	"github.com/gombat/gombat/internal/walk"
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
	leads    []lead
	topics   []*topic // those met in this batch, in the order of meeting
	models   []*modelTopics
	guards   topic
	kept     walk.Tape // the tests that leads point into, end to end
	pending  []int32   // the leads that point into the running test
	tests    int
	lastWin  int  // the last test in which a restart found a new lead
	growing  bool // the running test is a restart
	idlePull bool
	menu     walk.Menu
}

// A lead is a prefix of a test, which reached something.
type lead struct {
	topic *topic
	// start is where the test's Setup is in guide.kept; cut is the prefix's
	// length, with Setup.
	start, cut int32
	// since is the length at which the topic last had its first value. The steps
	// before are probably idle, so a restart tries without them.
	since    int32
	instance int32
	pending  bool
	// edge and value enumerate the steps that can follow the prefix.
	edge, value, salt uint32
}

// A topic is one thing that can take new values. Each has its own stack of leads,
// so that a topic with many values does not drown one with few.
type topic struct {
	listed   bool
	open     []int32 // leads that are not used up, the newest last
	distinct int
	byValue  map[uint64]int32

	// Once there are too many values:
	endless  bool
	extremes [2]float64

	// In the running test:
	test        int
	first, last uint64
	since       int32
}

type modelTopics struct {
	states    topic
	byState   []int32 // lead + 1
	variables []*topic
	covered   []bool // by state: nothing there is left to pull toward
}

func (g *guide) reset() {
	for _, t := range g.topics {
		clear(t.byValue)
		*t = topic{open: t.open[:0], byValue: t.byValue}
	}
	for _, m := range g.models {
		clear(m.byState)
		clear(m.covered)
	}
	g.leads, g.topics, g.pending = g.leads[:0], g.topics[:0], g.pending[:0]
	g.kept.Steps, g.kept.Choices = g.kept.Steps[:0], g.kept.Choices[:0]
	g.tests, g.lastWin, g.idlePull = 0, 0, false
}

func (g *guide) beginTest() {
	g.tests++
	g.growing = false
}

func (g *guide) topicsOf(in *walk.Instance) *modelTopics {
	for len(g.models) <= in.Family() {
		g.models = append(g.models, &modelTopics{})
	}
	m := g.models[in.Family()]
	if m.byState == nil {
		m.byState, m.covered = make([]int32, in.States()), make([]bool, in.States())
	}
	return m
}

// learn takes in the walker's news.
func (g *guide) learn(w *walk.Walker) {
	length := int32(len(w.Tape.Steps))
	if length < 2 || len(g.kept.Steps)+len(g.kept.Choices)+int(length)+len(w.Tape.Choices) > maxKept {
		return
	}
	mover := w.Instance(w.Tape.Steps[length-1].Instance)
	if w.News&walk.NewGuard != 0 && length > 2 {
		g.add(&g.guards, length-1, mover)
	}
	if w.News&walk.Observed != 0 {
		for in := mover; in != nil; in = in.Observer() {
			m := g.topicsOf(in)
			for i, cell := range w.Snapshots(in) {
				if i == len(m.variables) {
					m.variables = append(m.variables, &topic{byValue: map[uint64]int32{}})
				}
				g.learnValue(m.variables[i], cell, length-1, mover)
			}
		}
	}
	if w.News&walk.Moved != 0 {
		g.learnState(mover, length)
	}
}

func (g *guide) learnState(in *walk.Instance, cut int32) {
	m, s := g.topicsOf(in), in.State()
	t := &m.states
	if t.test != g.tests {
		g.list(t)
		t.test, t.since = g.tests, 1
	}
	if s.ID == 0 {
		t.since = cut
	} else if known := m.byState[s.ID]; known > 0 {
		g.improve(known-1, cut, in)
	} else if len(s.Open) > 0 {
		m.byState[s.ID] = g.add(t, cut, in) + 1
	}
}

func (g *guide) learnValue(t *topic, cell graph.Cell, cut int32, in *walk.Instance) {
	if t.endless {
		if size := cell.Size(); size < t.extremes[0] || size > t.extremes[1] {
			t.extremes = [2]float64{min(size, t.extremes[0]), max(size, t.extremes[1])}
			if n := len(t.open); n > 0 && g.leads[t.open[n-1]].pending {
				g.point(t.open[n-1], cut, in) // one lead a test is enough
			} else {
				g.add(t, cut, in)
			}
		}
		return
	}
	h := cell.Hash()
	if t.test != g.tests {
		g.list(t)
		t.test, t.first, t.last = g.tests, h, h
	}
	changed := h != t.last
	if t.last = h; h == t.first {
		t.since = cut
	} else if changed {
		if known, ok := t.byValue[h]; ok {
			g.improve(known, cut, in)
			return
		}
		t.byValue[h] = g.add(t, cut, in)
		size := cell.Size()
		t.extremes = [2]float64{min(size, t.extremes[0]), max(size, t.extremes[1])}
		if t.distinct == maxValues {
			t.endless, t.open, t.since = true, t.open[:0], 0
		}
	}
}

func (g *guide) list(t *topic) {
	if !t.listed {
		t.listed = true
		g.topics = append(g.topics, t)
	}
}

func (g *guide) add(t *topic, cut int32, in *walk.Instance) int32 {
	g.list(t)
	id := int32(len(g.leads))
	g.leads = append(g.leads, lead{topic: t})
	t.open = append(t.open, id)
	t.distinct++
	if g.growing && !t.endless {
		g.lastWin = g.tests
	}
	g.point(id, cut, in)
	return id
}

func (g *guide) improve(id, cut int32, in *walk.Instance) {
	if cut < g.leads[id].cut {
		g.point(id, cut, in)
	}
}

// point makes a lead the prefix of the running test.
func (g *guide) point(id, cut int32, in *walk.Instance) {
	l := &g.leads[id]
	l.cut, l.since, l.instance = cut, l.topic.since, in.ID()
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
		l := &g.leads[id]
		l.start, l.pending, longest = int32(len(g.kept.Steps)), false, max(longest, l.cut)
	}
	g.pending = g.pending[:0]
	choices := len(tape.Choices)
	if int(longest) < len(tape.Steps) {
		choices = int(tape.Steps[longest].Choices)
	}
	for _, s := range tape.Steps[:longest] {
		s.Choices += int32(len(g.kept.Choices))
		g.kept.Steps = append(g.kept.Steps, s)
	}
	g.kept.Choices = append(g.kept.Choices, tape.Choices[:choices]...)
}

// worthPulling reports whether the last pulled test found anything to pull toward.
func (g *guide) worthPulling() bool {
	worth := !g.idlePull
	g.idlePull = true
	return worth
}

// pull returns a menu with higher weights for the edges that would make a new pair,
// or lead to a state with an edge not taken or a guard that has gone only one way.
func (g *guide) pull(in *walk.Instance, menu *walk.Menu) *walk.Menu {
	m, counts := g.topicsOf(in), in.Counts()
	g.menu.Options, g.menu.Odds.Ready = g.menu.Options[:0], false
	for _, o := range menu.Options {
		if !in.HasFollowed(o.Edge) {
			o.Weight, g.idlePull = o.Weight*pull, false
		}
		if to := o.Edge.Arrivals[0].To; to != o.Edge.From && !m.covered[to.ID] {
			if m.covered[to.ID] = !slices.Contains(counts[to.CoverSlot:to.EndSlot], 0); !m.covered[to.ID] {
				o.Weight, g.idlePull = o.Weight*pull/4, false
			}
		}
		g.menu.Options = append(g.menu.Options, o)
	}
	return &g.menu
}
