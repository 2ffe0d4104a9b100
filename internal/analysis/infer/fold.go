package infer

import (
	"slices"

	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// fold selects a test, unless one with the same cause has been.
func (s *study) fold(found *specimen) {
	i := slices.IndexFunc(s.selected, func(o *specimen) bool {
		alike := slices.ContainsFunc(found.violations, func(v violation) bool { return o.shows(v.cause) })
		return alike || s.primes(found, o) && s.primes(o, found)
	})
	if i < 0 {
		s.selected = append(s.selected, found)
		return
	}
	kept := s.selected[i]
	if found.trace.Len() < kept.trace.Len() && found.round == kept.round {
		*kept, *found = *found, *kept
	}
	for _, v := range slices.Concat(found.violations, found.also) {
		if !kept.shows(v.cause) {
			kept.also = append(kept.also, v)
		}
	}
}

// primes reports whether the last step but one of a test is what makes another test's last
// step go wrong. If that holds both ways, the two are ways to see one hidden fault.
func (s *study) primes(a, b *specimen) bool {
	n := a.trace.Len()
	// That the first step, or one more of the same, makes another possible is no sign of a fault.
	if n < 3 || b.trace.Len() == 0 || !slices.ContainsFunc(a.trace.Steps[1:n], func(s *trace.Step) bool { return s.Transition != a.trace.Steps[1].Transition }) {
		return false
	}
	own, probe := a.trace.Steps[n], b.trace.Steps[b.trace.Len()]
	// The probe may have to ask about the values that the first test has used.
	adapted := probe.Clone()
	adapted.Choices = slices.Concat(own.Choices, probe.Choices)
	return slices.ContainsFunc([]*trace.Step{probe, adapted}, func(last *trace.Step) bool {
		showsAfter := func(steps int) bool {
			t := &trace.Trace{Model: a.trace.Model, Steps: append(slices.Clip(a.trace.Steps[:steps+1]), last)}
			return s.examine(t, b.violations[0].cause, walk.Searching) != nil
		}
		return showsAfter(n-1) && !showsAfter(n-2)
	})
}
