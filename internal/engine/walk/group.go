package walk

import (
	"fmt"
	"runtime"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/tb"
)

// A modelGroup is all models of one name. There can be many, because an action may
// build a child's model anew for each launch.
type modelGroup struct {
	tally.Model
	index    int
	declared *graph.Model  // the one last launched
	walked   *graph.Model  // the same, without its disabled transitions
	launched int           // children, in this test
	sets     []*EnabledSet // see graph.State.Menu
	opened   []*EnabledSet // those in use since the counts were reset
	requires [][]int32     // by edge: indices into Requires
	watched  bool          // the guards of walked are watched for side effects
}

func (w *Walker) groupOf(m *graph.Model) *modelGroup {
	var f *modelGroup
	for _, known := range w.groups {
		if known.declared == m && known.watched == w.checksPurity {
			return known
		} else if known.Graph.Name == m.Name {
			f = known
		}
	}
	if f == nil {
		f = &modelGroup{index: len(w.groups)}
		f.Model = tally.Model{Graph: m, Root: m == w.cfg.Model, Slots: make([]int64, m.Slots), Disabled: w.cfg.Disabled(m)}
		w.groups = append(w.groups, f)
	} else if f.Graph.Signature != m.Signature {
		w.refuse(fmt.Errorf("%s: model %q: a different model has the same name, at %s; rename one", m.Pos.Short(), m.Name, f.Graph.Pos.Short()))
	}
	f.declared, f.walked, f.watched = m, m, w.checksPurity
	if f.Disabled != nil || f.watched {
		f.walked = m.Without(f.Disabled)
	}
	if f.watched {
		w.watchGuards(f)
	}
	if len(f.sets) < f.walked.EnabledSets {
		f.sets = make([]*EnabledSet, f.walked.EnabledSets)
	}
	return f
}

// refuse ends the test, and the run, because of a malformed child.
func (w *Walker) refuse(err error) {
	w.err = err
	w.test.ReportHere(tb.Misuse, err.Error())
	runtime.Goexit()
}

// flush brings the family's counts up to date.
func (f *modelGroup) flush() {
	for _, m := range f.opened {
		m.flush(f.Slots)
	}
}

// reset sets the counts to zero.
func (f *modelGroup) reset() {
	for _, m := range f.opened {
		m.hits = 0
	}
	f.opened = f.opened[:0]
	f.Reset()
}
