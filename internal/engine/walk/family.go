package walk

import (
	"fmt"
	"runtime"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/tb"
)

// A family is all models of one name. There can be many, because an action may
// build a child's model anew for each launch.
type family struct {
	tally.Model
	index    int
	declared *graph.Model // the one last launched
	walked   *graph.Model // the same, without its disabled transitions
	launched int          // children, in this test
	menus    []*Menu      // see graph.State.Menu
	opened   []*Menu      // those in use since the counts were reset
	requires [][]int32    // by edge: indices into Requires
	watched  bool         // the guards of walked are watched for side effects
}

func (w *Walker) familyOf(m *graph.Model) *family {
	var f *family
	for _, known := range w.families {
		if known.declared == m && known.watched == w.checksPurity {
			return known
		} else if known.Graph.Name == m.Name {
			f = known
		}
	}
	if f == nil {
		f = &family{index: len(w.families)}
		f.Model = tally.Model{Graph: m, Root: m == w.cfg.Model, Slots: make([]int64, m.Slots), Disabled: w.cfg.Disabled(m)}
		w.families = append(w.families, f)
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
	if len(f.menus) < f.walked.Menus {
		f.menus = make([]*Menu, f.walked.Menus)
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
func (f *family) flush() {
	for _, m := range f.opened {
		m.flush(f.Slots)
	}
}

// reset sets the counts to zero.
func (f *family) reset() {
	for _, m := range f.opened {
		m.hits = 0
	}
	f.opened = f.opened[:0]
	f.Reset()
}
