package shrink

import (
	"math/rand/v2"
	"slices"

	"github.com/gombat/gombat/internal/engine/trace"
)

// perturbations is how many random candidates are made for one trace.
const perturbations = 100

// perturb is the last resort for a short trace that no single change can make
// smaller: it removes a step or two, and changes something else at the same time.
func (s *shrinker) perturb() {
	if s.best.Len() < 2 || s.best.Len() > short {
		return
	}
	rng := rand.New(rand.NewPCG(uint64(s.best.Len()), 0))
	for range perturbations {
		first, second := 1+rng.IntN(s.best.Len()), 1+rng.IntN(3*s.best.Len())
		t := s.without(s.best, func(i int, _ *trace.Step) bool { return i == first || i == second })
		for changes := 1 + rng.IntN(2); changes > 0 && t.Len() > 0; changes-- {
			t = s.change(t, rng)
		}
		if s.try(t) {
			return
		}
	}
}

// change moves a step, gives it another transition, or alters one of its values.
func (s *shrinker) change(t *trace.Trace, rng *rand.Rand) *trace.Trace {
	i := 1 + rng.IntN(t.Len())
	order := t.Where(func(k int, _ *trace.Step) bool { return k != i })
	choices := sites(t, func(_ int, c *trace.Choice) bool { return !c.IsFloat() })
	switch way := rng.IntN(4); {
	case way == 0:
		return t.Rearranged(slices.Insert(order, 1+rng.IntN(len(order)), i))
	case way == 1 || len(choices) == 0:
		m := s.modelOf(t.Steps[i])
		if m == nil {
			return t
		}
		step := s.newStep(t.Steps[i].By, m.Transitions[rng.IntN(len(m.Transitions))].Name)
		step.Choices = slices.Concat(t.Steps[i].Choices, step.Choices) // the old values come first where the names agree
		step.Overlaps = t.Steps[i].Overlaps
		other := *t
		other.Steps = slices.Clone(t.Steps)
		other.Steps[i] = step
		return &other
	}
	other := choices[rng.IntN(len(choices))].in(t)
	return edited(t, []site{choices[rng.IntN(len(choices))]}, func(c *trace.Choice) {
		c.ByPosition()
		if !c.InText() {
			c.Num = [...]uint64{c.Num - 1, c.Num + 1, c.Lo, c.Hi, other.Num}[rng.IntN(5)]
		} else if other.IsText() && c.IsText() {
			c.Text = other.Text
		}
	})
}
