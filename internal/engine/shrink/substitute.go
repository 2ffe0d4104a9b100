package shrink

import (
	"iter"
	"slices"

	"github.com/gombat/gombat/internal/engine/trace"
)

const (
	// maxExamples is how many steps of one transition are kept as examples.
	maxExamples = 3
	// These are how many candidates substitute and substituteChoiceless make for one trace. Most
	// traces are the shortest by then, and pay for all of them.
	maxSubstitutes, maxChoicelessSubstitutes = 150, 80
)

// learnExamples keeps a few steps of each transition in a trace. The original failure is long and
// random, so it shows transitions and values that shrinking has lost since. From later replays only
// transitions that have no example yet are learned, to know what they draw.
func (s *shrinker) learnExamples(t *trace.Trace, most int) {
	for _, step := range t.Steps[1:] {
		n := s.exampleCounts[kindOf(step)]
		if len(s.examples) < medium && !step.AtEnd && (n == 0 || n < most && len(step.Choices) > 0) {
			s.exampleCounts[kindOf(step)]++
			s.examples = append(s.examples, step)
		}
	}
}

// substitute puts one step of any transition in the place of two neighbours: a bulk operation for
// two single ones, or a seek for two moves. In a trace that is not short, it gives up on a pair of
// transitions after its first place.
func (s *shrinker) substitute() {
	if s.best.Len() > medium {
		return
	}
	hopeless := map[[2]kind]bool{}
	made := 0
	for i := s.best.Len() - 2; i > 0 && !s.Spent(); i = min(i-1, s.best.Len()-2) {
		first, second := s.best.Steps[i], s.best.Steps[i+1]
		pair := [2]kind{kindOf(first), kindOf(second)}
		if first.By != second.By || hopeless[pair] {
			continue
		}
		hopeless[pair] = s.best.Len() > short
		for step := range s.substitutesFor(i) {
			made++
			if made > maxSubstitutes*(1+s.best.Len()/short) {
				return
			}
			if s.try(s.replaced(i, step, i+1)) {
				made, hopeless[pair] = 0, false
				break
			}
		}
	}
}

// substituteChoiceless does the same for any two steps that draw nothing and keep their state, the
// nearest first: a swap for a copy and a later clear. No change of values can stand in for it.
func (s *shrinker) substituteChoiceless() {
	if s.best.Len() > short {
		return
	}
	choiceless := func(step *trace.Step) bool { return len(step.Choices) == 0 && step.From == step.To }
	steps, made := s.best.Steps, 0
	for distance := 1; distance < s.best.Len(); distance++ {
		for i, j := 1, 1+distance; j < s.best.Len(); i, j = i+1, j+1 {
			if !choiceless(steps[i]) || !choiceless(steps[j]) {
				continue
			}
			for _, step := range s.choicelessSubstitutesFor(steps[i]) {
				made += 2
				if made > maxChoicelessSubstitutes || s.try(s.replaced(i, step, j)) || s.try(s.replaced(j, step, i)) {
					return
				}
			}
		}
	}
}

// choicelessSubstitutesFor returns the steps that keep a step's state, and have not been seen to draw.
func (s *shrinker) choicelessSubstitutesFor(step *trace.Step) (steps []*trace.Step) {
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
	step.Overlaps = t.Steps[at].Overlaps
	t.Steps = append(slices.Clone(t.Steps), step)
	order := s.best.Where(func(i int, _ *trace.Step) bool { return i != gone })
	order[slices.Index(order, at)] = len(t.Steps) - 1
	return t.Rearranged(order)
}

// substitutesFor yields steps that an instance could make in place of step i and the next. They
// take what they can of the latest choices, so as to work on the same thing.
func (s *shrinker) substitutesFor(i int) iter.Seq[*trace.Step] {
	first, second := s.best.Steps[i], s.best.Steps[i+1]
	for i > 1 && len(s.best.Steps[i].Choices) == 0 {
		i--
	}
	latest := s.best.Steps[i].Choices
	return func(yield func(*trace.Step) bool) {
		m := s.modelOf(first)
		if m == nil {
			return
		}
		for _, step := range slices.Concat(nudged(first), nudged(second)) {
			if !yield(step) {
				return
			}
		}
		picks := valuesWhere(latest, (*trace.Choice).IsPick)
		for _, e := range stateNamed(m, first.From).Open {
			substitute := trace.Step{By: first.By, Transition: e.Transition.Name, Choices: latest}
			if !yield(new(substitute)) { // its replay may give the transition its first example
				return
			}
			for _, choices := range s.valuesFor(kindOf(&substitute)) {
				substitute.Choices = slices.Concat(picks, choices)
				if !yield(new(substitute)) {
					return
				}
			}
		}
	}
}

// nudged returns copies of a step with one of its first few integers greater by one.
func nudged(step *trace.Step) (steps []*trace.Step) {
	const most = 2
	for i := range step.Choices {
		if c := &step.Choices[i]; c.IsInteger() && c.Holds(c.Num+1) && len(steps) < most {
			steps = append(steps, step.Clone())
			steps[len(steps)-1].Choices[i].Num++
		}
	}
	return steps
}

// valuesFor returns what the examples of a transition drew, without their picks. If there is only
// one, it is also given with its integers at their upper bounds.
func (s *shrinker) valuesFor(k kind) (values [][]trace.Choice) {
	for _, example := range s.examples {
		if kindOf(example) == k && len(example.Choices) > 0 {
			values = append(values, valuesWhere(example.Choices, func(c *trace.Choice) bool { return !c.IsPick() }))
		}
	}
	if len(values) == 1 {
		raised := slices.Clone(values[0])
		for i := range raised {
			if raised[i].IsInteger() {
				raised[i].Num = raised[i].Hi
			}
		}
		values = append(values, raised)
	}
	return values
}
