package fsmmodel

import (
	"errors"
	"fmt"

	"github.com/looplab/fsm"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/mbt"
)

// Export returns the graph of m as the first two arguments of [fsm.NewFSM]: each
// transition becomes an event of its name, in the order of declaration. Like a
// run, it freezes the model, and returns the mistakes in it.
//
// A table has no place for guards, weights, actions, final states or children, so
// those are left out. It has one destination for an event and a source, so a NextIf
// or a Catch that leads elsewhere than To cannot be expressed, and the error names
// each one. A Catch that stays in its state is allowed: a callback can cancel.
func Export[S any](m *mbt.Model[S]) (initial string, events fsm.Events, err error) {
	if m == nil {
		return "", nil, errors.New("fsmmodel: Export is given a nil model")
	}
	g, err := (*graph.Builder)(m).Freeze()
	if err != nil {
		return "", nil, err
	}
	var problems []error
	reported := map[*graph.Outcome]bool{} // once for all the sources of its transition
	for _, edge := range g.Edges {
		tr, src, dst := edge.Transition, edge.From, edge.Arrivals[0].To
		events = append(events, fsm.EventDesc{Name: tr.Name, Src: []string{src.Name}, Dst: dst.Name})
		for i, arrival := range edge.Arrivals {
			outcome := &tr.Outcomes[i]
			if arrival.To == dst || outcome.Catch && arrival.To == src || reported[outcome] {
				continue
			}
			reported[outcome] = true
			problems = append(problems, fmt.Errorf("%s: model %q: transition %q leads from %q to %q, or else to %q (%s); an event has one destination for each source, so split it in two",
				outcome.Pos.Short(), g.Name, tr.Name, src.Name, dst.Name, arrival.To.Name, tr.Label(i)))
		}
	}
	if problems != nil {
		return "", nil, errors.Join(problems...)
	}
	return g.States[0].Name, merge(events), nil
}
