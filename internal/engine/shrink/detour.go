package shrink

import (
	"slices"

	"github.com/gombat/gombat/internal/engine/trace"
)

// takeDetours looks for a failing trace that is no shorter, but from which steps can be removed. It
// tries larger values, a range that starts later, one child in place of two, and a similar transition.
func (s *shrinker) takeDetours() {
	if s.best.Len() < 2 || s.best.Len() > short {
		return
	}
	for _, candidate := range slices.Concat(s.raised(), s.narrowed(), s.childrenMerged(), s.siblingsSwapped()) {
		if s.detour(candidate) {
			return
		}
	}
}

// detour keeps a candidate only if it fails and can then be made shorter than the best.
func (s *shrinker) detour(candidate *trace.Trace) bool {
	actual, best := s.replay(candidate), s.best
	if actual == nil {
		return false
	}
	s.adopt(actual)
	for i := s.best.Len(); i > 0; i = min(i-1, s.best.Len()) {
		s.drop(span(i, i+1))
	}
	if s.best.Len() >= best.Len() {
		s.adopt(best)
	}
	return s.best != best
}

// raised returns the trace with all numbers of one name at their upper bound, for each name.
func (s *shrinker) raised() []*trace.Trace {
	var candidates []*trace.Trace
	for _, name := range choiceNames(s.best) {
		numbers := sites(s.best, func(_ int, c *trace.Choice) bool { return c.Name == name && c.IsInteger() })
		candidates = append(candidates, s.edited(numbers, func(c *trace.Choice) { c.Num = c.Hi }))
	}
	return candidates
}

// narrowed returns the trace with 1 moved from an integer to the one before it in the same step,
// for each such pair. If they are an offset and a length, the range then keeps its end and starts
// later. Lowering has made it start as early as it can, which other steps may have to make up for.
func (s *shrinker) narrowed() []*trace.Trace {
	var candidates []*trace.Trace
	numbers := sites(s.best, func(step int, c *trace.Choice) bool { return step > 0 && c.IsInteger() && !c.IsNegative() })
	for i := 1; i < min(len(numbers), medium); i++ {
		offset, length := numbers[i-1], numbers[i]
		if offset.step == length.step && lowerable(length.in(s.best)) {
			t := s.edited([]site{offset}, func(c *trace.Choice) { c.Num++ })
			candidates = append(candidates, edited(t, []site{length}, func(c *trace.Choice) { c.Num-- }))
		}
	}
	return candidates
}

// rewritten returns the best trace with some steps changed.
func (s *shrinker) rewritten(match func(*trace.Step) bool, change func(*trace.Step)) *trace.Trace {
	t := *s.best
	t.Steps = slices.Clone(t.Steps)
	for _, i := range t.Where(func(_ int, step *trace.Step) bool { return match(step) })[1:] {
		t.Steps[i] = t.Steps[i].Clone()
		change(t.Steps[i])
	}
	return &t
}

// childrenMerged returns the trace with one child's steps given to the child launched before it, for each child.
func (s *shrinker) childrenMerged() []*trace.Trace {
	var candidates []*trace.Trace
	for _, step := range s.best.Steps[1:] {
		if by := step.By; by.Number > 1 {
			candidates = append(candidates, s.rewritten(func(o *trace.Step) bool { return o.By == by }, func(o *trace.Step) { o.By.Number-- }))
		}
	}
	return candidates
}

// siblingsSwapped returns the trace with all steps of one transition made by another that
// draws the same choices.
func (s *shrinker) siblingsSwapped() []*trace.Trace {
	sameName := func(a, b trace.Choice) bool { return a.Name == b.Name }
	var candidates []*trace.Trace
	for _, step := range s.best.Steps[1:s.best.Len()] {
		for _, sibling := range s.examples {
			if len(step.Choices) > 0 && sibling.By.Model == step.By.Model && slices.EqualFunc(step.Choices, sibling.Choices, sameName) {
				candidates = append(candidates, s.rewritten(
					func(o *trace.Step) bool { return kindOf(o) == kindOf(step) }, func(o *trace.Step) { o.Transition = sibling.Transition }))
			}
		}
	}
	return candidates
}
