package infer

import (
	"cmp"
	"maps"
	"slices"
)

// A conclusion picks, of all that is justified at a point, what nothing else implies.
//
// It goes through the terms in order. A term that has a definition, such as a constant or an
// equality with an earlier term, gets that alone: all else about it and its parts follows.
// For the others it looks for definitions under a condition, and last for ranges and orders.
type conclusion struct {
	*point
	// outgrown reports the claims that are not to be made. The next best takes the place of each.
	outgrown func(*point, claim) bool
	general  *generality
	defined  definitions
	found    []finding
}

// definitions has the form of each term's definition.
type definitions map[*term]form

// A generality is what holds between all steps, which no transition repeats. Its keys are
// texts without "old".
type generality struct {
	claims map[string]bool
	// settled has the terms with a definition, and aliases those that go by another's name.
	settled, aliases map[string]bool
}

func newGenerality() *generality {
	return &generality{map[string]bool{}, map[string]bool{}, map[string]bool{}}
}

// with returns what holds in a child: that of its own variables, and that of the root's.
func (g *generality) with(root *generality) *generality {
	both := newGenerality()
	for _, part := range []*generality{root, g} {
		maps.Copy(both.claims, part.claims)
		maps.Copy(both.settled, part.settled)
		maps.Copy(both.aliases, part.aliases)
	}
	return both
}

// conclude returns what holds at a point. A model's own point must come before its transitions.
func (p *point) conclude(general *generality, outgrown func(*point, claim) bool) *conclusion {
	c := &conclusion{point: p, outgrown: outgrown, general: general, defined: definitions{}}
	for _, t := range p.terms {
		if f, ok := c.define(p.scopes[0], t, c.defined); ok && !c.impliedByElement(t) && !c.repeats(f) {
			c.found = append(c.found, f)
		}
	}
	if p.transition == anyTime {
		c.generalize()
	}
	explained := c.addConditional()
	for _, t := range p.terms {
		if t.role != predicate && c.open(t, explained) || c.defined[t] == shuffle {
			c.describe(t)
		}
	}
	slices.SortStableFunc(c.found, func(a, b finding) int { return cmp.Compare(a.condition, b.condition) })
	return c
}

// repeats reports whether a definition is one of the model's invariants. That arises only for
// a value that may be nil, which no definition settles.
func (c *conclusion) repeats(f finding) bool {
	return f.subject.optional && f.other == nil && c.general.claims[f.spell(always)]
}

// open reports whether anything is left to say of a term.
func (c *conclusion) open(t *term, defined definitions) bool {
	if _, done := defined[t]; done || t.source == SetupArg || t.role == element && !t.fresh() {
		return false
	}
	if form, done := defined[t.nilOf]; done && form == unchanged {
		return false
	}
	return !defined.determine(t) && !c.aliased(t) && (c.transition == anyTime || !c.general.settled[t.spell(always)])
}

// determine reports whether a derived term is known once the defined ones are.
func (d definitions) determine(t *term) bool {
	known := false
	for _, o := range t.from {
		if o.fresh() != t.fresh() {
			continue
		}
		// A table's definition leaves one key open.
		f, has := d[o]
		if known = has && (o.kind != table || f != sequence) || d.determine(o); !known {
			break
		}
	}
	return known
}

// aliased reports whether a term, or one that it is made of, is better known by another name.
func (c *conclusion) aliased(t *term) bool {
	return t != nil && (c.general.aliases[t.spell(always)] || slices.ContainsFunc(t.from, c.aliased))
}

func (c *conclusion) usable(f finding) bool {
	return !c.aliased(f.other) && !c.outgrown(c.point, f.claim)
}

// survivors returns the justified hypotheses about a term, the best first.
func (s *scope) survivors(t *term) []finding {
	var all []finding
	for _, h := range s.alive {
		if h.subject != t {
			continue
		}
		if f, ok := s.justified(h); ok {
			all = append(all, f)
		}
	}
	slices.SortStableFunc(all, func(a, b finding) int { return cmp.Compare(a.form, b.form) })
	return all
}

// define finds the best definition of a term that is open. Unless that speaks of something
// which is not always there, as a first element, it marks the term as defined.
func (c *conclusion) define(s *scope, t *term, defined definitions) (finding, bool) {
	if !c.open(t, defined) {
		return finding{}, false
	}
	options := slices.DeleteFunc(s.survivors(t), func(f finding) bool { return f.form >= order })
	if f, ok := s.constant(t); ok && (s.condition == nil || f.nature != span) {
		// That a step gives 0 says more than that it subtracts 1; that it gives 3, less.
		f.form = [...]form{sequence, equality}[bit(f.nature == span)]
		at, _ := slices.BinarySearchFunc(options, f, func(a, b finding) int { return cmp.Compare(a.form, b.form) })
		options = slices.Insert(options, at, f)
	}
	for _, f := range options {
		if s.condition != nil && c.usable(f) { // no condition mends an accident
			f.bare, f.condition = f.spell(never), 1+slices.Index(c.scopes, s)
			f.claim = f.given(s.condition, s.value)
		}
		if !c.usable(f) {
			continue
		}
		if f.samples >= s.summaries[t.index].samples {
			defined[t] = f.form
		}
		return f, true
	}
	return finding{}, false
}

// impliedByElement reports whether a term asks if a list has a value that is known to be one
// of its elements.
func (c *conclusion) impliedByElement(t *term) bool {
	return t.question == membership && t.fresh() && slices.ContainsFunc(c.found, func(f finding) bool {
		return f.subject.role == element && f.subject.from[0] == t.from[0] && f.other == t.from[1] && t.from[0].kind == list
	})
}

// describe states what is known of a term that has no definition.
func (c *conclusion) describe(t *term) {
	s := c.scopes[0]
	state := func(f finding) {
		mixed := f.other != nil && f.other.fresh() != t.fresh() && f.other.source != SetupArg
		if c.transition == anyTime || mixed || !c.general.claims[f.spell(always)] {
			c.found = append(c.found, f)
		}
	}
	// Of the orders against one term, or of a list, the first implies the others.
	ordered := map[*term]bool{}
	for _, f := range s.survivors(t) {
		if f.form >= order && c.usable(f) && (f.form == sorting || c.defined[t] != shuffle) && (f.form == uniqueness || !ordered[f.other]) && (f.form > order || c.independent(f.other)) {
			state(f)
			ordered[f.other] = true
		}
	}
	for _, chain := range s.ranges(t) {
		if i := slices.IndexFunc(chain, c.usable); i >= 0 {
			if state(chain[i]); chain[i].form == oneOf {
				break // it has its upper bound too
			}
		}
	}
}

// independent reports whether an order against a term says what none against another does.
func (c *conclusion) independent(t *term) bool {
	_, defined := c.defined[t]
	if c.fixed(t) {
		return t.twin == nil
	}
	return !defined && !c.defined.determine(t)
}

// generalize notes the model's invariants, and what they imply.
func (c *conclusion) generalize() {
	for _, t := range c.terms {
		for _, f := range append(slices.Concat(c.scopes[0].ranges(t)...), c.scopes[0].survivors(t)...) {
			c.general.claims[f.spell(always)] = true
		}
	}
	for _, f := range c.found {
		if _, defined := c.defined[f.subject]; !defined {
			continue
		}
		if f.subject.optional {
			c.general.claims[f.spell(always)] = true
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

// conditions returns the scopes that are worth a look. Where the same holds under several,
// an outcome says it best, and after that the widest.
func (c *conclusion) conditions() []*scope {
	scopes := slices.DeleteFunc(slices.Clone(c.scopes[1:]), func(s *scope) bool {
		restated := slices.ContainsFunc(c.found, func(f finding) bool { return f.other == s.condition && f.form == equality })
		// Zero is a sentinel only if it stands for something.
		if q := s.condition; q.source == Result && q.question == isValue && q.root().least == (scalar{}) {
			_, meaningful := c.defined[q]
			restated = !meaningful
		}
		return s.samples < least || s.samples == c.scopes[0].summaries[s.condition.index].samples || restated || c.aliased(s.condition)
	})
	slices.SortStableFunc(scopes, func(a, b *scope) int {
		return cmp.Or(bit(b.condition.fresh())-bit(a.condition.fresh()), b.samples-a.samples)
	})
	return scopes
}

// addConditional adds the definitions that hold only under a condition. It returns all
// terms that are now defined in every sample.
func (c *conclusion) addConditional() definitions {
	said, covered, explained := map[string]bool{}, map[*term]*scope{}, maps.Clone(c.defined)
	partly := map[*term]bool{} // defined wherever some element is there
	for _, f := range c.found {
		said[f.spell(never)], partly[f.subject] = true, true
	}
	for _, s := range c.conditions() {
		defined := maps.Clone(explained)
		if defined[s.condition] = equality; s.value && s.condition.question == isValue {
			defined[s.condition.from[0]] = equality
		}
		for _, t := range c.terms {
			// What holds of a term under one condition is not told again of its parts under another.
			if !t.fresh() || t.stale || t.role == element && len(t.from) < 2 || len(t.from) > 0 && covered[t.from[0]] != nil && covered[t.from[0]] != s {
				continue
			}
			f, ok := c.define(s, t, defined)
			// At a limit there is little room to do anything but refuse.
			if !ok || said[f.bare] || c.restatesEquivalence(s, f) || s.condition.question == atLimit && s.value && f.form != unchanged && t.source == After || partly[t] && f.other != nil {
				continue
			}
			if other := covered[t]; other != nil && other.condition == s.condition {
				explained[t] = f.form
			}
			said[f.bare], covered[t], c.found = true, cmp.Or(covered[t], s), append(c.found, f)
		}
	}
	return explained
}

// restatesEquivalence reports whether a finding under a condition is one half of an
// equivalence, as "empty ==> size == 0" is.
func (c *conclusion) restatesEquivalence(s *scope, f finding) bool {
	return slices.ContainsFunc(c.found, func(e finding) bool {
		return e.subject == s.condition && e.form == equality && e.other != nil && e.other.spell(never) == f.bare
	})
}

// variables returns the terms for the variables after a step, without those that others settle.
func (c *conclusion) variables() []*term {
	return slices.DeleteFunc(slices.Clone(c.terms), func(t *term) bool {
		return t.source != After || c.traitOf(t) == nil || c.general.settled[t.spell(always)]
	})
}

func (c *conclusion) keeps(t *term) bool {
	f, defined := c.defined[t]
	return defined && f == unchanged
}

// unchanged reports whether a variable keeps its value, so that "old" would say nothing.
func (c *conclusion) unchanged(l *leaf) bool {
	if l.changed {
		return false
	}
	variables := c.variables()
	if i := slices.IndexFunc(variables, func(t *term) bool { return t.root().variable == l.variable }); i >= 0 {
		return c.keeps(variables[i])
	}
	return !c.traits[l.Name].changed || !slices.ContainsFunc(variables, func(t *term) bool { return !c.keeps(t) })
}
