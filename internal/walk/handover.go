package walk

import (
	"slices"

	"github.com/gombat/gombat/internal/tally"
	"github.com/gombat/gombat/internal/trace"
)

// This file has what it takes to carry work over to another process.

// Preload puts counts in place of those that Reset has cleared. The walker itself
// gets the counters, because the search looks at which are still zero.
func (s *Supervisor) Preload(counts *tally.Counts) {
	w := s.walker
	for _, m := range counts.Models() {
		i := slices.IndexFunc(w.families, func(f *family) bool { return f.Graph.Signature == m.Graph.Signature })
		if i < 0 {
			i = len(w.families)
			w.families = append(w.families, &family{index: i, Model: tally.Model{
				Graph: m.Graph, Root: m.Root, Disabled: m.Disabled, Slots: make([]int64, len(m.Slots)),
			}})
		}
		copy(w.families[i].Slots, m.Slots)
		rest := *m
		rest.Slots = make([]int64, len(m.Slots))
		s.salvage.Add(&rest)
	}
}

// Ref returns the instance's name.
func (in *Instance) Ref() trace.Ref { return in.ref }

// LastStep returns the last step as Trace would.
func (t *Tape) LastStep() *trace.Step {
	last := len(t.Steps) - 1
	s := t.step(last)
	for i := len(t.births) - 1; i > 0 && t.births[i].step == last; i-- {
		s.Launched = append(s.Launched, t.births[i].ref)
	}
	slices.Reverse(s.Launched)
	first := len(t.remarks)
	for first > 0 && t.remarks[first-1].step == last {
		first--
	}
	for _, r := range t.remarks[first:] {
		s.Notes, s.Results = append(s.Notes, r.notes...), append(s.Results, r.results...)
	}
	return s
}
