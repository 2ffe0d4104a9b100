package walk

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/trace"
)

// This file has how a Script answers draws. How it chooses steps is in script.go.

// A Completer answers the draws that a strict script may leave out. The simplest answer to each
// will not do, since it may never end a recursion. Every draw is passed to one of its methods.
type Completer interface {
	// Follow is told of a draw that the script has answered.
	Follow(*Walker, *trace.Choice)
	Complete(*Walker, *trace.Choice)
}

// Draw implements Driver. A draw that the step has no value for takes the simplest.
func (s *Script) Draw(w *Walker, c *trace.Choice) {
	c.Name = text.Name(c.Name)
	if s.Detail == Shrinking && c.Depth == 0 {
		c.CallDepth = s.callDepth(w)
	}
	given, err := s.answers.Answer(c)
	if given == nil {
		c.Simplify()
		if s.Strict {
			s.completeMissing(w, c)
		}
		return
	}
	if err == nil && c.Kind == trace.Pooled && given.Kind != trace.Pick {
		err = s.findInPool(w, c)
	}
	if err == nil && c.Kind == trace.Pick && c.Text != "" && w.elementText != nil {
		err = findElement(w, c)
	}
	// A saved failure may have happened while a list was being drawn, and so before its end.
	cutShort := c.Kind == trace.List && c.Num < c.Lo && s.Trace.Failure != "" && s.at == s.Trace.Len()
	if err == nil && !c.Fits() && !cutShort {
		err = errors.New("it is out of range")
	}
	if err != nil && s.Strict {
		s.refuseValue(w, c, given, err)
	}
	if err != nil || cutShort {
		c.Clamp()
	}
	if s.Strict {
		s.completer.Follow(w, c)
	}
}

// completeMissing deals with a draw for which a strict script has no value. In a scenario that is
// probably a typo. In a saved failure, the action has gained a draw since.
func (s *Script) completeMissing(w *Walker, c *trace.Choice) {
	const mostNoted = 8
	if s.Trace.Failure == "" && !s.unscripted {
		s.refuseMissing(w, c)
	}
	s.completer.Complete(w, c)
	// A saved failure ends where the check failed. Once the bug is fixed, its last step runs on,
	// perhaps to choices that were never drawn, which is not worth a note.
	ranOn := s.at == s.Trace.Len() && s.answers.Unused() == nil
	if !s.unscripted && !ranOn && c.Name != "" && len(s.Defaulted) < mostNoted {
		note := fmt.Sprintf("no value is saved for %s, so it takes its simplest", w.pathOf(c))
		w.note(note)
		if !slices.Contains(s.Defaulted, note) {
			s.Defaulted = append(s.Defaulted, note)
		}
	}
}

// findElement moves a Pick to the element whose text it has, if that is no longer at its position.
func findElement(w *Walker, c *trace.Choice) error {
	if c.Num <= c.Hi && w.elementText(int(c.Num)) == c.Text {
		return nil
	}
	var texts []string
	for position := range int(c.Hi) + 1 {
		texts = append(texts, w.elementText(position))
		if texts[position] == c.Text {
			c.Num = uint64(position)
			return nil
		}
	}
	return fmt.Errorf("that element is not among those to pick from: %s", list(texts))
}

// callDepth returns the depth of the call stack. Finding it takes long, so a step with very many
// draws goes without.
func (s *Script) callDepth(w *Walker) int32 {
	const mostDraws, mostCalls = 512, 256
	if s.unscripted || len(w.Tape.Choices)-int(w.Tape.Last().Choices) > mostDraws || len(s.Trace.Steps[s.at].Choices) < 3 {
		return 0
	}
	if s.callers == nil {
		s.callers = make([]uintptr, mostCalls)
	}
	return int32(source.CallDepth(s.callers))
}

func (s *Script) findInPool(w *Walker, c *trace.Choice) error {
	if o := c.Origin; int(o.Step) < len(s.onTape) {
		if i := slices.Index(w.Origins, trace.Origin{Step: s.onTape[o.Step], Nth: o.Nth}); i >= 0 {
			c.Num = uint64(i)
			return nil
		}
	}
	var origins []string
	for _, o := range w.Origins {
		origins = append(origins, o.String())
	}
	return fmt.Errorf("the pool holds only elements from %s", list(origins))
}
