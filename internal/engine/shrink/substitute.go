package shrink

import (
	"slices"

	"github.com/gombat/gombat/internal/engine/trace"
)

const (
	// maxExamples is how many steps of one transition are kept as examples.
	maxExamples = 3
	// These are how many candidates substitute and substituteBare make for one trace. Most
	// traces are the shortest by then, and pay for all of them.
	maxSubstitutes, maxBareSubstitutes = 150, 80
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
			made++
			if made > maxSubstitutes || first.By != second.By {
				break
			}
			if s.try(s.replaced(i, step, i+1)) {
				return
			}
		}
	}
}

// substituteBare does the same for any two steps that draw nothing and keep their state, the
// nearest first: a swap for a copy and a later clear. No change of values can stand in for it.
func (s *shrinker) substituteBare() {
	if s.best.Len() > short {
		return
	}
	bare := func(step *trace.Step) bool { return len(step.Choices) == 0 && step.From == step.To }
	steps, made := s.best.Steps, 0
	for distance := 1; distance < s.best.Len(); distance++ {
		for i, j := 1, 1+distance; j < s.best.Len(); i, j = i+1, j+1 {
			if !bare(steps[i]) || !bare(steps[j]) {
				continue
			}
			for _, step := range s.bareSubstitutesFor(steps[i]) {
				made += 2
				if made > maxBareSubstitutes || s.try(s.replaced(i, step, j)) || s.try(s.replaced(j, step, i)) {
					return
				}
			}
		}
	}
}

// bareSubstitutesFor returns the steps that keep a step's state, and have not been seen to draw.
func (s *shrinker) bareSubstitutesFor(step *trace.Step) (steps []*trace.Step) {
	m := s.modelOf(step)
	if m == nil {
		return nil
	}
	for _, e := range stateNamed(m, step.From).Open {
		substitute := &trace.Step{By: step.By, Transition: e.Transition.Name}
		draws := slices.ContainsFunc(s.examples, func(o *trace.Step) bool { return kindOf(o) == kindOf(substitute) && len(o.Choices) > 0 })
		if !draws && e.Ordinary.To == e.From {
			steps = append(steps, substitute)
		}
	}
	return steps
}

// replaced returns the best trace with a step in the place of one, and without another.
func (s *shrinker) replaced(at int, step *trace.Step, gone int) *trace.Trace {
	t := *s.best
	t.Steps = append(slices.Clone(t.Steps), step)
	order := s.best.Where(func(i int, _ *trace.Step) bool { return i != gone })
	order[slices.Index(order, at)] = len(t.Steps) - 1
	return t.Rearranged(order)
}

// substitutesFor returns steps that an instance could make in place of one, the examples
// first. They take what they can of its picks, so as to work on the same thing.
func (s *shrinker) substitutesFor(step *trace.Step) []*trace.Step {
	m := s.modelOf(step)
	if m == nil {
		return nil
	}
	picks := valuesWhere(step.Choices, (*trace.Choice).IsPick)
	var steps, bare []*trace.Step
	for _, e := range stateNamed(m, step.From).Open {
		substitute := trace.Step{By: step.By, Transition: e.Transition.Name, Choices: step.Choices}
		bare = append(bare, new(substitute))
		for _, example := range s.examples {
			if kindOf(example) == kindOf(&substitute) && len(example.Choices) > 0 {
				substitute.Choices = slices.Concat(picks, valuesWhere(example.Choices, func(c *trace.Choice) bool { return !c.IsPick() }))
				steps = append(steps, new(substitute))
			}
		}
	}
	return append(steps, bare...)
}
