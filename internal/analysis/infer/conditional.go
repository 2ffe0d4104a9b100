package infer

import (
	"cmp"
	"maps"
	"slices"
)

// conditions returns the sample sets in which to look for implications, the preferred first. If a
// finding holds under several conditions, it is stated under one on the step's outputs if possible,
// and otherwise under the one with the most samples.
func (pr *pruner) conditions() []*sampleSet {
	sets := slices.DeleteFunc(slices.Clone(pr.sampleSets[1:]), func(s *sampleSet) bool {
		alwaysSo := s.samples == pr.sampleSets[0].summaries[s.condition.index].samples
		return s.samples < minSamples || alwaysSo || pr.redundantCondition(s.condition) || pr.aliased(s.condition)
	})
	slices.SortStableFunc(sets, func(a, b *sampleSet) int {
		return cmp.Or(trueFirst(a.condition.isOutput(), b.condition.isOutput()), b.samples-a.samples)
	})
	return sets
}

// redundantCondition reports whether a condition is meaningless, or equivalent to one on the step's
// outputs.
func (pr *pruner) redundantCondition(q *term) bool {
	// A result of zero counts as a sentinel only if it is equivalent to some other condition.
	if q.source == Result && q.predicateKind == isValue && q.firstLeaf().minimum == (scalar{}) {
		_, meaningful := pr.defined[q]
		return !meaningful
	}
	return slices.ContainsFunc(pr.found, func(f finding) bool { return f.other == q && f.form == equality })
}

// addConditional adds the definitions that hold only under a condition. It returns all
// terms that are now defined in every sample.
func (pr *pruner) addConditional() definitions {
	explained := maps.Clone(pr.defined)
	stated := map[string]bool{}
	partlyDefined := map[*term]bool{} // terms that are defined in the samples where some element exists
	covered := map[*term]*sampleSet{} // the first sample set in which each term was defined
	for _, f := range pr.found {
		stated[f.display(showOld)], partlyDefined[f.subject] = true, true
	}
	for _, s := range pr.conditions() {
		defined := maps.Clone(explained)
		defined[s.condition] = equality
		if s.value && s.condition.predicateKind == isValue {
			defined[s.condition.from[0]] = equality
		}
		for _, t := range pr.terms {
			if !s.mayDefine(t, covered) {
				continue
			}
			f, ok := pr.define(s, t, defined)
			if !ok || stated[f.unconditionalText] || partlyDefined[t] && f.other != nil || s.coincidental(f) || pr.restatesEquivalence(s, f) {
				continue
			}
			if first := covered[t]; first == nil {
				covered[t] = s
			} else if first.condition == s.condition { // it is defined either way
				explained[t] = f.form
			}
			stated[f.unconditionalText] = true
			pr.found = append(pr.found, f)
		}
	}
	return explained
}

// mayDefine reports whether to look for a term's definition under this set's condition.
func (s *sampleSet) mayDefine(t *term, covered map[*term]*sampleSet) bool {
	if !t.isOutput() || t.ignoreElements || t.role == element && !t.isBinary() {
		return false
	}
	// If a term is defined under one condition, its parts are not defined again under another.
	return len(t.from) == 0 || covered[t.from[0]] == nil || covered[t.from[0]] == s
}

// coincidental reports whether a finding says how a step changes a state that is at a limit, such
// as empty or full. So few changes are possible there that one easily fits by chance.
func (s *sampleSet) coincidental(f finding) bool {
	return s.condition.predicateKind == atLimit && s.value && f.form != unchanged && f.subject.source == After
}

// restatesEquivalence reports whether a finding under a condition is one half of an
// equivalence, as "empty ==> size == 0" is.
func (pr *pruner) restatesEquivalence(s *sampleSet, f finding) bool {
	return slices.ContainsFunc(pr.found, func(e finding) bool {
		return e.subject == s.condition && e.form == equality && e.other != nil && e.other.display(showOld) == f.unconditionalText
	})
}
