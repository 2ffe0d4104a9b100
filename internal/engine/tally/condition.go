package tally

import (
	"cmp"
	"slices"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/engine/graph"
)

// A Condition is a guard or a Require of a transition, summed over its states.
type Condition struct {
	Transition   *graph.Transition
	Name         string
	Pos          source.Pos
	Index        int  // in Transition.Guards; for a Require, len(Transition.Guards)
	Pick         bool // see Require.Pick
	Held, Failed int64
	Parts        []Part
}

// A Part holds a condition's counts on one edge.
type Part struct {
	Edge         *graph.Edge
	Held, Failed int64
}

// IsRequire reports whether the condition is a Require, as opposed to a guard.
func (c *Condition) IsRequire() bool { return c.Index == len(c.Transition.Guards) }

func (c *Condition) count(e *graph.Edge, held, failed int64) {
	c.Held, c.Failed, c.Parts = c.Held+held, c.Failed+failed, append(c.Parts, Part{e, held, failed})
}

// Conditions returns all conditions, ordered by transition. A transition's guards come before its Requires.
func (s *Survey) Conditions() []*Condition {
	var all []*Condition
	for _, t := range s.Graph.Transitions {
		for i, g := range t.Guards {
			c := &Condition{Transition: t, Name: g.Name, Pos: g.Pos, Index: i}
			for _, e := range s.Edges[t.ID] {
				held, failed := s.Guard(e, i)
				c.count(e, held, failed)
			}
			if c.Parts != nil {
				all = append(all, c)
			}
		}
	}
	type key struct {
		transition *graph.Transition
		name       string
	}
	requires := map[key]*Condition{}
	for _, r := range s.Requires {
		e := s.Graph.Edges[r.Edge]
		k := key{s.First[e.Transition.ID], r.Name}
		if requires[k] == nil {
			requires[k] = &Condition{Transition: k.transition, Name: r.Name, Pos: r.Pos, Index: len(e.Transition.Guards), Pick: r.Pick}
			all = append(all, requires[k])
		}
		requires[k].count(e, r.True, r.False)
	}
	slices.SortStableFunc(all, func(a, b *Condition) int { return cmp.Or(a.Transition.ID-b.Transition.ID, a.Index-b.Index) })
	return all
}
