package infer

import (
	"cmp"
	"slices"
)

// A conclusion picks, of all that is justified at a point, what nothing else implies.
//
// It goes through the terms in order. A term that has a definition, such as a constant or an
// equality with an earlier term, gets that alone: all else about it and its parts follows.
type conclusion struct {
	*point
	// outgrown reports the claims that are not to be made. The next best takes the place of each.
	outgrown func(*point, claim) bool
	// general has what the model's invariants say, which no transition repeats.
	general *generality
	defined map[*term]form
	found   []finding
}

// A generality is what holds between all steps. Its keys are texts without "old".
type generality struct {
	claims map[string]bool
	// settled has the terms with a definition, and aliases those of them that equal another.
	settled, aliases map[string]bool
}

func newGenerality() *generality {
	return &generality{map[string]bool{}, map[string]bool{}, map[string]bool{}}
}

// conclude returns what holds at a point. A model's own point must come before its transitions.
func (p *point) conclude(general *generality, outgrown func(*point, claim) bool) *conclusion {
	c := &conclusion{point: p, outgrown: outgrown, general: general, defined: map[*term]form{}}
	whole := p.scopes[0]
	for _, t := range p.terms {
		if !c.open(t, c.defined) {
			continue
		}
		if f, ok := c.define(whole, t, c.defined); ok {
			c.found = append(c.found, f)
		} else if t.role != predicate {
			c.describe(whole, t)
		}
	}
	if p.transition == anyTime {
		c.generalize()
	}
	c.addConditional()
	return c
}

// open reports whether anything is left to say of a term.
func (c *conclusion) open(t *term, defined map[*term]form) bool {
	if _, done := defined[t]; done || t.source == SetupArg || t.role == element && !t.fresh() {
		return false
	}
	return !c.follows(t, defined) && !c.aliased(t) && (c.transition == anyTime || !c.general.settled[t.spell(always)])
}

// follows reports whether a derived term is known once the defined ones are.
func (c *conclusion) follows(t *term, defined map[*term]form) bool {
	known := false
	for _, o := range t.from {
		if o.fresh() != t.fresh() {
			continue
		}
		// A table's definition leaves one key open.
		f, has := defined[o]
		if known = has && (o.kind != table || f != sequence) || c.follows(o, defined); !known {
			break
		}
	}
	return known
}

// aliased reports whether a term, or one that it is made of, is better known by another name.
func (c *conclusion) aliased(t *term) bool {
	return t != nil && c.transition != anyTime && (c.general.aliases[t.spell(always)] || slices.ContainsFunc(t.from, c.aliased))
}

// usable reports whether a finding may be stated. One that the invariants have is not.
func (c *conclusion) usable(f finding) bool {
	return !c.aliased(f.other) && !c.outgrown(c.point, f.claim)
}

// survivors returns the justified and usable hypotheses about a term, the best first.
func (c *conclusion) survivors(s *scope, t *term) []finding {
	var all []finding
	for _, h := range s.alive {
		if h.subject != t {
			continue
		}
		if f, ok := s.justified(h); ok {
			if s.condition != nil {
				f.claim = f.given(s.condition, s.value)
			}
			all = append(all, f)
		}
	}
	all = slices.DeleteFunc(all, func(f finding) bool { return !c.usable(f) })
	slices.SortStableFunc(all, func(a, b finding) int { return cmp.Compare(a.rank(), b.rank()) })
	return all
}

// rank puts a step of constant size beside the other changes, before equalities.
func (f finding) rank() form {
	if f.form == linear && f.other == f.subject.twin {
		return sum
	}
	return f.form
}

// define finds the best definition of a term, and marks the term as defined.
func (c *conclusion) define(s *scope, t *term, defined map[*term]form) (finding, bool) {
	options := slices.DeleteFunc(c.survivors(s, t), func(f finding) bool { return f.form >= order })
	// A question is only ever answered, except whether a step has put something in.
	if f, ok := s.constant(t); ok && (t.role != predicate || t.splits && len(t.from) == 0 || t.negation.text == "%[2]s not in %[1]s") {
		if f.form = equality; s.condition != nil {
			f.claim = f.given(s.condition, s.value)
		}
		// A constant says more than a step to it, but less than that nothing changed.
		if at := bit(len(options) > 0 && options[0].form == unchanged); c.usable(f) && (s.condition == nil || f.nature != span) {
			if len(options) > at && options[at].rank() == sum && f.nature == span {
				at++
			}
			options = slices.Insert(options, at, f)
		}
	}
	if len(options) == 0 {
		return finding{}, false
	}
	defined[t] = options[0].form
	return options[0], true
}

// describe states what is known of a term that has no definition.
func (c *conclusion) describe(s *scope, t *term) {
	state := func(f finding) {
		if c.transition == anyTime || !c.general.claims[f.spell(always)] || f.other != nil && f.other.fresh() != t.fresh() && f.other.source != SetupArg {
			c.found = append(c.found, f)
		}
	}
	ordered := map[*term]bool{}
	for _, f := range c.survivors(s, t) {
		if _, dependent := c.defined[f.other]; f.form >= order && !ordered[f.other] && (!dependent || f.other.source == After && c.transition == anyTime && c.isConstant(f.other)) {
			state(f)
			ordered[f.other] = f.other != nil
		}
	}
	below, above := s.ranges(t)
	for _, chain := range [][]finding{below, above} {
		if i := slices.IndexFunc(chain, c.usable); i >= 0 {
			if state(chain[i]); chain[i].text[len("%[1]s "):][:2] == "in" {
				break // a one-of has its upper bound too
			}
		}
	}
}

func (c *conclusion) isConstant(t *term) bool {
	return len(c.scopes[0].summaries[t.index].distinct) == 1 || slices.ContainsFunc(c.found, func(f finding) bool {
		return f.subject == t && f.other != nil && f.other.source == SetupArg
	})
}

// generalize notes the model's invariants, and what they imply, for its transitions.
func (c *conclusion) generalize() {
	for _, t := range c.terms {
		below, above := c.scopes[0].ranges(t)
		for _, f := range slices.Concat(below, above, c.survivors(c.scopes[0], t)) {
			c.general.claims[f.spell(always)] = true
		}
	}
	for _, f := range c.found {
		if _, defined := c.defined[f.subject]; !defined {
			continue
		}
		c.general.settled[f.subject.spell(always)] = true
		if f.form == equality && f.other != nil && f.other.source == SetupArg {
			c.general.aliases[f.other.spell(always)] = true // a variable can be used in Go, and Setup's choice cannot
		} else if f.form == equality && f.other != nil && f.subject.kind != boolean {
			c.general.aliases[f.subject.spell(always)] = true
		}
	}
}

// addConditional adds the definitions that hold only under a condition.
func (c *conclusion) addConditional() {
	scopes := slices.DeleteFunc(slices.Clone(c.scopes[1:]), func(s *scope) bool {
		return s.samples < least || s.samples == c.scopes[0].summaries[s.condition.index].samples || c.aliased(s.condition)
	})
	// Of conditions under which the same holds, the widest says most.
	slices.SortStableFunc(scopes, func(a, b *scope) int { return b.samples - a.samples })
	said, explained := map[string]bool{}, map[*term]int{}
	for _, s := range scopes {
		defined := map[*term]form{s.condition: equality}
		for t, f := range c.defined {
			defined[t] = f
		}
		if s.value && len(s.condition.from) == 1 { // it names the term's value
			defined[s.condition.from[0]] = equality
		}
		for _, t := range c.terms {
			if !t.fresh() || t.role == element && len(t.from) < 2 || !c.open(t, defined) || explained[t] >= c.scopes[0].samples {
				continue
			}
			if f, ok := c.define(s, t, defined); ok && !said[f.operands[1].spell(never)] {
				said[f.operands[1].spell(never)] = true
				explained[t] += s.samples
				c.found = append(c.found, f)
			}
		}
	}
}

// unchanged reports whether a variable was found not to change, so that "old" would say nothing.
func (c *conclusion) unchanged(l *leaf) bool {
	return slices.ContainsFunc(c.terms, func(t *term) bool {
		f, defined := c.defined[t]
		return t.source == After && t.role == named && t.from == nil && t.leaves(nil)[0].Name == l.Name &&
			(defined && f == unchanged || c.general.settled[t.spell(always)] && c.isQuery())
	})
}

// isQuery reports whether the transition changed no variable.
func (c *conclusion) isQuery() bool {
	return !slices.ContainsFunc(c.terms, func(t *term) bool {
		f, defined := c.defined[t]
		return t.source == After && t.role == named && t.from == nil && !c.general.settled[t.spell(always)] && (!defined || f != unchanged)
	})
}
