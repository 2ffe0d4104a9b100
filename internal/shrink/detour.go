package shrink

import (
	"slices"

	"github.com/gombat/gombat/internal/trace"
)

// takeDetours looks for a failing trace that is no shorter, but from which steps can go:
// with larger values, with one child for two, or with a transition for its sibling.
func (s *shrinker) takeDetours() {
	if s.best.Len() < 2 || s.best.Len() > short {
		return
	}
	for _, candidate := range slices.Concat(s.raised(), s.childrenMerged(), s.siblingsSwapped()) {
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

// raised returns the trace with all numbers of one name at their upper bound, by name.
func (s *shrinker) raised() []*trace.Trace {
	var candidates []*trace.Trace
	for _, name := range choiceNames(s.best) {
		numbers := sites(s.best, func(_ int, c *trace.Choice) bool { return c.Name == name && c.IsInteger() })
		candidates = append(candidates, s.edited(numbers, func(c *trace.Choice) { c.Num = c.Hi }))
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

// childrenMerged returns the trace with one child's steps given to its elder, by child.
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

const (
	// maxExamples is how many steps of one transition are kept as examples.
	maxExamples = 3
	// maxSubstitutes is how many candidates substitute makes for one trace.
	maxSubstitutes = 100
)

// examplesOf returns a few different steps of each transition in a trace. The original
// failure is long and random, so it shows transitions and values that shrinking has lost.
func examplesOf(t *trace.Trace) []*trace.Step {
	var examples []*trace.Step
	seen := map[kind]int{}
	for _, step := range t.Steps[1:] {
		if n := seen[kindOf(step)]; len(examples) < medium && (n == 0 || n < maxExamples && len(step.Choices) > 0) {
			seen[kindOf(step)]++
			examples = append(examples, step)
		}
	}
	return examples
}

// substitute puts one step of any transition in the place of two neighbours: a bulk
// operation for two single ones, a seek for two moves.
func (s *shrinker) substitute() {
	if s.best.Len() > short {
		return
	}
	made := 0
	for i := s.best.Len() - 2; i > 0; i-- {
		first, second := s.best.Steps[i], s.best.Steps[i+1]
		for _, step := range s.substitutesFor(first) {
			if made++; made > maxSubstitutes || first.By != second.By {
				break
			}
			t := *s.best
			t.Steps = append(slices.Clone(t.Steps), step)
			order := s.best.Where(func(k int, _ *trace.Step) bool { return k != i+1 })
			if order[i] = len(t.Steps) - 1; s.try(t.Rearranged(order)) {
				return
			}
		}
	}
}

// substitutesFor returns steps that an instance could make in place of one, the examples
// first. They take what they can of its picks, so as to work on the same thing.
func (s *shrinker) substitutesFor(step *trace.Step) []*trace.Step {
	m := s.modelOf(step)
	if m == nil {
		return nil
	}
	isPick := func(c trace.Choice) bool { return c.IsPick() }
	picks := slices.DeleteFunc(slices.Clone(step.Choices), func(c trace.Choice) bool { return !isPick(c) })
	var steps, bare []*trace.Step
	for _, e := range stateNamed(m, step.From).Open {
		substitute := trace.Step{By: step.By, Transition: e.Transition.Name, Choices: step.Choices, Bold: true}
		bare = append(bare, new(substitute))
		for _, example := range s.examples {
			if kindOf(example) == kindOf(&substitute) && len(example.Choices) > 0 {
				substitute.Choices = slices.Concat(picks, slices.DeleteFunc(slices.Clone(example.Choices), isPick))
				steps = append(steps, new(substitute))
			}
		}
	}
	return append(steps, bare...)
}
