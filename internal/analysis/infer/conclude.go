package infer

import (
	"cmp"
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

// open reports whether anything is left to say of a term.
func (c *conclusion) open(t *term, defined definitions) bool {
	if _, done := defined[t]; done || t.source == SetupArg || t.role == element && !t.fresh() {
		return false
	}
	if form, done := defined[t.nilOf]; done && form == unchanged {
		return false
	}
	settled := c.transition != anyTime && c.general.settled[t.spell(always)]
	return !settled && !defined.determine(t) && !c.aliased(t)
}

// determine reports whether a derived term is known once the defined ones are.
func (d definitions) determine(t *term) bool {
	known := false
	for _, o := range t.from {
		if o.fresh() != t.fresh() {
			continue
		}
		f, defined := d[o]
		leavesKeyOpen := o.kind == table && f == sequence
		if (!defined || leavesKeyOpen) && !d.determine(o) {
			return false
		}
		known = true
	}
	return known
}

// usable reports whether a finding may be stated.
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
	options := slices.DeleteFunc(s.survivors(t), func(f finding) bool { return !f.form.defines() })
	if f, ok := s.constant(t); ok && (s.condition == nil || f.nature != span) {
		// That a step gives 0 says more than that it subtracts 1; that it gives 3, less.
		f.form = sequence
		if f.nature == span {
			f.form = equality
		}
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
		switch {
		case f.form.defines() || !c.usable(f):
		case c.defined[t] == shuffle && f.form != sorting: // only the order is left open
		case ordered[f.other] && f.form != uniqueness:
		case f.form == order && !c.independent(f.other):
		default:
			state(f)
			ordered[f.other] = true
		}
	}
	for _, chain := range s.ranges(t) {
		if i := slices.IndexFunc(chain, c.usable); i >= 0 {
			state(chain[i])
			if chain[i].form == oneOf {
				break // it has its upper bound too
			}
		}
	}
}

// independent reports whether an order against a term says what none against another does.
func (c *conclusion) independent(t *term) bool {
	if c.fixed(t) {
		return t.twin == nil
	}
	_, defined := c.defined[t]
	return !defined && !c.defined.determine(t)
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
	// An invariant settles it, so it is kept if the others are.
	return !c.traits[l.Name].changed || !slices.ContainsFunc(variables, func(t *term) bool { return !c.keeps(t) })
}
