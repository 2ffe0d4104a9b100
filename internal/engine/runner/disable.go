package runner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tally"
)

// A Name is a transition's name as Disable was given it.
type Name struct {
	Text string
	Pos  source.Pos
}

func (n Name) matches(m *graph.Model, t *graph.Transition) bool {
	return n.Text == t.Name || n.Text == m.Name+"."+t.Name
}

func (p *Plan) disabled(m *graph.Model) []bool {
	var off []bool
	for _, t := range m.Transitions {
		if slices.ContainsFunc(p.Disable, func(n Name) bool { return n.matches(m, t) }) {
			if off == nil {
				off = make([]bool, len(m.Transitions))
			}
			off[t.ID] = true
		}
	}
	return off
}

// checkDisable refuses names that match no transition of the models. Unless the list of models is
// complete, it accepts a name that may belong to an undeclared child.
func checkDisable(names []Name, models []*graph.Model, complete bool) error {
	for _, n := range names {
		var valid []string
		ofKnownModel := !strings.Contains(n.Text, ".")
		for _, m := range models {
			ofKnownModel = ofKnownModel || strings.HasPrefix(n.Text, m.Name+".")
			for _, t := range m.Transitions {
				valid = append(valid, t.Name, m.Name+"."+t.Name)
			}
		}
		if !slices.Contains(valid, n.Text) && (ofKnownModel || complete) {
			hint := cmp.Or(text.Hint(n.Text, valid), `; for a child that Children does not declare, write "model.transition"`)
			return fmt.Errorf("%s: Disable: there is no transition %q%s", n.Pos.Short(), n.Text, hint)
		}
	}
	return nil
}

// CheckDisable refuses, after a whole run, the names that have matched nothing.
func CheckDisable(names []Name, counts *tally.Counts) error {
	return checkDisable(names, Graphs(counts), true)
}
