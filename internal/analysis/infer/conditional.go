package infer

import (
	"cmp"
	"maps"
	"slices"
)

// conditions returns the scopes that are worth a look. Where the same holds under several,
// an outcome says it best, and after that the widest.
func (c *conclusion) conditions() []*scope {
	scopes := slices.DeleteFunc(slices.Clone(c.scopes[1:]), func(s *scope) bool {
		alwaysSo := s.samples == c.scopes[0].summaries[s.condition.index].samples
		return s.samples < least || alwaysSo || c.idle(s.condition) || c.aliased(s.condition)
	})
	slices.SortStableFunc(scopes, func(a, b *scope) int {
		return cmp.Or(trueFirst(a.condition.fresh(), b.condition.fresh()), b.samples-a.samples)
	})
	return scopes
}

// idle reports whether a condition stands for nothing, or for what an outcome says better.
func (c *conclusion) idle(q *term) bool {
	// Zero is a sentinel only if it stands for something.
	if q.source == Result && q.question == isValue && q.root().least == (scalar{}) {
		_, meaningful := c.defined[q]
		return !meaningful
	}
	return slices.ContainsFunc(c.found, func(f finding) bool { return f.other == q && f.form == equality })
}

// addConditional adds the definitions that hold only under a condition. It returns all
// terms that are now defined in every sample.
func (c *conclusion) addConditional() definitions {
	explained := maps.Clone(c.defined)
	said := map[string]bool{}
	partly := map[*term]bool{}    // defined wherever some element is there
	covered := map[*term]*scope{} // the first scope in which each was defined
	for _, f := range c.found {
		said[f.spell(never)], partly[f.subject] = true, true
	}
	for _, s := range c.conditions() {
		defined := maps.Clone(explained)
		defined[s.condition] = equality
		if s.value && s.condition.question == isValue {
			defined[s.condition.from[0]] = equality
		}
		for _, t := range c.terms {
			if !s.mayDefine(t, covered) {
				continue
			}
			f, ok := c.define(s, t, defined)
			if !ok || said[f.bare] || partly[t] && f.other != nil || s.coincidental(f) || c.restatesEquivalence(s, f) {
				continue
			}
			if first := covered[t]; first == nil {
				covered[t] = s
			} else if first.condition == s.condition { // it is defined either way
				explained[t] = f.form
			}
			said[f.bare] = true
			c.found = append(c.found, f)
		}
	}
	return explained
}

// mayDefine reports whether a term's definition is looked for under the scope's condition.
func (s *scope) mayDefine(t *term, covered map[*term]*scope) bool {
	if !t.fresh() || t.stale || t.role == element && !t.paired() {
		return false
	}
	// What holds of a term under one condition is not told again of its parts under another.
	return len(t.from) == 0 || covered[t.from[0]] == nil || covered[t.from[0]] == s
}

// coincidental reports whether a finding says how a step changes the state at a limit, where
// there is little room to do anything but refuse.
func (s *scope) coincidental(f finding) bool {
	return s.condition.question == atLimit && s.value && f.form != unchanged && f.subject.source == After
}

// restatesEquivalence reports whether a finding under a condition is one half of an
// equivalence, as "empty ==> size == 0" is.
func (c *conclusion) restatesEquivalence(s *scope, f finding) bool {
	return slices.ContainsFunc(c.found, func(e finding) bool {
		return e.subject == s.condition && e.form == equality && e.other != nil && e.other.spell(never) == f.bare
	})
}
