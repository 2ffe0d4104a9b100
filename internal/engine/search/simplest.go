package search

import (
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// Simplest gives the draws that a trace leaves out their simplest values. It departs from those
// only to end a recursion, or to give a map enough different keys.
type Simplest struct{ fallback values }

// Follow implements walk.Completer.
func (s *Simplest) Follow(w *walk.Walker, c *trace.Choice) {
	s.fallback.track(w, c)
	s.fallback.noteLength(c)
}

// Complete implements walk.Completer.
func (s *Simplest) Complete(w *walk.Walker, c *trace.Choice) {
	if !s.fallback.keepFinite(w, c, limits{size: 1, levels: 1}) {
		c.Simplify()
	}
	s.fallback.noteLength(c)
}
