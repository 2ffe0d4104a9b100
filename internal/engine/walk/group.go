package walk

import (
	"fmt"
	"runtime"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/tb"
)

// A modelGroup holds the counts and caches that all models with the same name share. There can be
// many such models, because an action may build a child's model anew for each launch.
type modelGroup struct {
	tally.Model
	index      int
	declared   *graph.Model             // the model that was launched last
	effective  *graph.Model             // the same model, without its disabled transitions
	launched   int                      // how many children of this group the current test has launched
	sets       []*EnabledSet            // the cache of enabled sets; see graph.State.FirstSet
	activeSets []*EnabledSet            // the sets that have been used since the counts were reset
	requires   [][]int32                // by edge: indices into Requires
	counters   map[tally.CounterKey]int // indices into Counters
	watched    bool                     // the guards of effective are watched for side effects
}

func (w *Walker) groupOf(m *graph.Model) *modelGroup {
	var g *modelGroup
	for _, known := range w.groups {
		if known.declared == m && known.watched == w.checksPurity {
			return known
		} else if known.Graph.Name == m.Name {
			g = known
		}
	}
	if g == nil {
		g = &modelGroup{index: len(w.groups)}
		g.Model = tally.Model{Graph: m, Root: m == w.cfg.Model, Slots: make([]int64, m.Slots), Disabled: w.cfg.Disabled(m)}
		w.groups = append(w.groups, g)
	} else if g.Graph.Signature != m.Signature {
		w.abortRun(fmt.Errorf("%s: model %q: a different model has the same name, at %s; rename one", m.Pos.Short(), m.Name, g.Graph.Pos.Short()))
	}
	g.declared, g.effective, g.watched = m, m, w.checksPurity
	if g.Disabled != nil || g.watched {
		g.effective = m.Without(g.Disabled)
	}
	if g.watched {
		w.watchGuards(g)
	}
	if len(g.sets) < g.effective.EnabledSets {
		g.sets = make([]*EnabledSet, g.effective.EnabledSets)
	}
	return g
}

// abortRun ends the test, and the run, because a child's model is invalid.
func (w *Walker) abortRun(err error) {
	w.err = err
	w.test.ReportHere(tb.Misuse, err.Error())
	runtime.Goexit()
}

// addCount adds to a counter of the model that is run.
func (w *Walker) addCount(key tally.CounterKey, pos source.Pos, n int) {
	g := w.root.group
	i, known := g.counters[key]
	if !known {
		if g.counters == nil {
			g.counters = map[tally.CounterKey]int{}
		}
		i, g.Counters = len(g.Counters), append(g.Counters, tally.Counter{CounterKey: key, Pos: pos})
		g.counters[key] = i
	}
	g.Counters[i].Count += int64(n)
}

// flush brings the group's counts up to date.
func (g *modelGroup) flush() {
	for _, set := range g.activeSets {
		set.flush(g.Slots)
	}
}

// reset sets the counts to zero.
func (g *modelGroup) reset() {
	for _, set := range g.activeSets {
		set.hits = 0
	}
	g.activeSets = g.activeSets[:0]
	clear(g.counters)
	g.Reset()
}
