package infer

import (
	"slices"

	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// selectOrMerge selects a test, or merges it into a selected test that has the same cause.
func (inf *inference) selectOrMerge(found *selectedTest) {
	i := slices.IndexFunc(inf.selected, func(o *selectedTest) bool {
		alike := slices.ContainsFunc(found.violations, func(v violation) bool { return o.hasCause(v.cause) })
		return alike || inf.setsUpFaultOf(found, o) && inf.setsUpFaultOf(o, found)
	})
	if i < 0 {
		inf.selected = append(inf.selected, found)
		return
	}
	kept := inf.selected[i]
	if found.trace.Len() < kept.trace.Len() && found.round == kept.round {
		*kept, *found = *found, *kept
	}
	for _, v := range slices.Concat(found.violations, found.also) {
		if !kept.hasCause(v.cause) {
			kept.also = append(kept.also, v)
		}
	}
}

// setsUpFaultOf reports whether the second-to-last step of a is what makes the last step of b go
// wrong. If that holds in both directions, the two tests show the same hidden fault.
func (inf *inference) setsUpFaultOf(a, b *selectedTest) bool {
	n := a.trace.Len()
	// It is no sign of a fault if the first step, or a repetition of it, merely makes the last one
	// possible.
	if n < 3 || b.trace.Len() == 0 || !slices.ContainsFunc(a.trace.Steps[1:n], func(s *trace.Step) bool { return s.Transition != a.trace.Steps[1].Transition }) {
		return false
	}
	own, probe := a.trace.Steps[n], b.trace.Steps[b.trace.Len()]
	// The last step of b may show the fault only with the arguments that a used.
	adapted := probe.Clone()
	adapted.Choices = slices.Concat(own.Choices, probe.Choices)
	return slices.ContainsFunc([]*trace.Step{probe, adapted}, func(last *trace.Step) bool {
		showsAfter := func(steps int) bool {
			t := &trace.Trace{Model: a.trace.Model, Steps: append(slices.Clip(a.trace.Steps[:steps+1]), last)}
			return inf.replayFor(t, b.violations[0].cause, walk.Searching) != nil
		}
		return showsAfter(n-1) && !showsAfter(n-2)
	})
}
