package runner

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
)

// findCause sets the cause of a finding whose trace always fails. That is the transition of its
// suspect: the step before the check, since the earlier ones mostly prepare for the bug.
//
// A bug that many transitions reach alike, such as all that insert, must get one cause. So each
// transition is first replaced by the earliest declared that does as well. But two that both fail in
// the suspect's place may have a bug each, so the suspect is replaced only along with an earlier step,
// or by the transition of one.
func (m *minimizer) findCause(models []*graph.Model) {
	// An invariant that fails only after some steps may have been broken in secret by one of them,
	// as when a cache keeps a stale entry, and any step that evicts the entry shows it.
	const fewestStepsToReveal = 3
	t := m.Trace
	suspect := t.LastStep()
	if m.During != tb.InAction && m.Transition != "" && m.Transition != t.Steps[suspect].Transition {
		m.Cause = m.Transition // the check itself has named it
		return
	}
	if suspect > 0 && m.During == tb.InAction || suspect >= fewestStepsToReveal && m.Transition != "" {
		suspect--
	}
	m.anyLastStep = true
	settled := map[string]bool{}
	for i := 1; i <= suspect; i++ {
		step := t.Steps[i]
		if settled[qualifiedName(step)] {
			continue
		}
		for _, name := range replacements(t, i, i == suspect, models) {
			if replaced := withTransition(t, step, name); m.needsStep(replaced, i) {
				t = replaced
				break
			}
		}
		settled[qualifiedName(t.Steps[i])] = true
	}
	m.Cause = qualifiedName(t.Steps[suspect])
}

// needsStep reports whether a trace fails at its end, and passes without its i-th step. If it fails
// with fewer steps, it has met another bug.
func (m *minimizer) needsStep(t *trace.Trace, i int) bool {
	actual := m.repeat(t)
	return actual != nil && actual.Len() == t.Len() && m.repeat(t.Rearranged(t.Where(func(k int, _ *trace.Step) bool { return k != i }))) == nil
}

// replacements returns the transitions that may stand for that of the i-th step, in the order to try.
func replacements(t *trace.Trace, i int, isSuspect bool, models []*graph.Model) (names []string) {
	const most = 32
	step := t.Steps[i]
	k := slices.IndexFunc(models, func(m *graph.Model) bool { return m.Name == step.By.Model })
	if k < 0 {
		return nil
	}
	declaredEarlier := true
	for _, x := range models[k].Transitions {
		declaredEarlier = declaredEarlier && x.Name != step.Transition
		usedEarlier := slices.ContainsFunc(t.Steps[1:i], func(s *trace.Step) bool { return s.By.Model == step.By.Model && s.Transition == x.Name })
		if usedEarlier || declaredEarlier && !isSuspect {
			names = append(names, x.Name)
		}
	}
	return names[:min(len(names), most)]
}

// withTransition returns a trace in which all steps of one step's transition are of another.
func withTransition(t *trace.Trace, like *trace.Step, name string) *trace.Trace {
	changed := *t
	changed.Steps = slices.Clone(t.Steps)
	for i, s := range t.Steps {
		if qualifiedName(s) == qualifiedName(like) {
			changed.Steps[i] = s.Clone()
			changed.Steps[i].Transition = name
		}
	}
	return &changed
}

func qualifiedName(s *trace.Step) string { return s.By.Model + "." + s.Transition }

// Way returns a text that is the same for traces which reach one failure by the same transitions.
func (f *Finding) Way() string {
	var names []string
	for _, s := range f.Trace.Steps[1:] {
		names = append(names, qualifiedName(s))
	}
	slices.Sort(names)
	return fmt.Sprintf("%s%q", f.Key(), slices.Compact(names))
}

// Ways returns the finding and its Others.
func (f *Finding) Ways() []*Finding { return append([]*Finding{f}, f.Others...) }

// Group returns one finding for each bug, in the order of their first tests. Each is the shortest way
// to reach its bug, and has the rest as its Others. Group takes a run's shrunk findings and those of
// their samples, and changes them.
func Group(findings, samples []*Finding) (bugs []*Finding) {
	byIdentity, counts, seen := map[tb.Identity]*Finding{}, map[tb.Identity]int64{}, map[string]bool{}
	for _, f := range findings {
		byIdentity[f.Origin()], counts[f.Origin()], seen[f.Way()] = f, f.Count, true
	}
	ways := slices.Clone(findings)
	for _, s := range slices.SortedStableFunc(slices.Values(samples), shorterWay) {
		switch f := byIdentity[s.Identity]; {
		case s.Unfinished:
			f.Unexamined++
		case s.Cause != "" && !seen[s.Way()]:
			// It is not known which of the other tests failed in this way.
			seen[s.Way()], s.Count, f.Count = true, 1, max(f.Count-1, 1)
			ways = append(ways, s)
		}
	}
	slices.SortStableFunc(ways, func(a, b *Finding) int { return cmp.Compare(a.Test, b.Test) })
	for _, g := range components(ways) {
		slices.SortStableFunc(g, shorterWay)
		bug := g[0]
		bug.Others = g[1:]
		for _, other := range bug.Others {
			bug.Count, bug.Unexamined = bug.Count+other.Count, bug.Unexamined+other.Unexamined
		}
		bugs = append(bugs, bug)
	}
	noteSharedLines(bugs, findings, counts)
	return bugs
}

// components divides findings into the groups that sameBug connects, in the order of their first members.
func components(findings []*Finding) (groups [][]*Finding) {
	for len(findings) > 0 {
		group, rest := []*Finding{findings[0]}, slices.Clone(findings[1:])
		for i := 0; i < len(group); i++ {
			rest = slices.DeleteFunc(rest, func(f *Finding) bool {
				same := sameBug(group[i], f)
				if same {
					group = append(group, f)
				}
				return same
			})
		}
		groups, findings = append(groups, group), rest
	}
	return groups
}

// shorterWay orders findings by their steps. Of two that are as long, a sample comes second.
func shorterWay(a, b *Finding) int {
	isSample := func(f *Finding) int {
		if f.IsSample {
			return 1
		}
		return 0
	}
	return cmp.Or(a.Trace.Taken()-b.Trace.Taken(), isSample(a)-isSample(b), a.Trace.CountChoices()-b.Trace.CountChoices(), cmp.Compare(a.Test, b.Test))
}

// sameBug takes flaky failures at one line for one bug, since their traces cannot show otherwise.
// Where different transitions break an invariant, one of them may need a step more to bring the same
// bug to light, but hardly several.
func sameBug(a, b *Finding) bool {
	if a.Line() != b.Line() || a.Cause == "" || a.Cause != b.Cause {
		return a.Line() == b.Line() && (a.Flaky != "" && b.Flaky != "" || a.Identity == b.Identity && (a.FoundAs != nil || b.FoundAs != nil))
	}
	longer := a.Trace.LastStep() - b.Trace.LastStep()
	return a.Transition == b.Transition || max(longer, -longer) <= 1
}

// noteSharedLines sets FailedAtLine for the bugs whose tests cannot be told from those of another.
func noteSharedLines(bugs, findings []*Finding, counts map[tb.Identity]int64) {
	owners, atLine := map[tb.Identity]*Finding{}, map[tb.Identity]int64{}
	for _, f := range findings {
		atLine[f.Line()] += counts[f.Origin()]
	}
	for _, bug := range bugs {
		for _, way := range bug.Ways() {
			if owner := owners[way.Origin()]; owner != nil && owner != bug {
				owner.FailedAtLine, bug.FailedAtLine = atLine[bug.Line()], atLine[bug.Line()]
			}
			owners[way.Origin()] = bug
		}
	}
}
