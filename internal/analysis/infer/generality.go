package infer

import (
	"maps"
	"slices"
)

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
		switch {
		case f.form != equality || f.other == nil:
		case f.other.source == SetupArg: // a variable can be used in Go, and Setup's choice cannot
			c.general.aliases[f.other.spell(always)] = true
		case f.subject.kind != boolean:
			c.general.aliases[f.subject.spell(always)] = true
		}
	}
}

// aliased reports whether a term, or one that it is made of, is better known by another name.
func (c *conclusion) aliased(t *term) bool {
	return t != nil && (c.general.aliases[t.spell(always)] || slices.ContainsFunc(t.from, c.aliased))
}

// repeats reports whether a definition is one of the model's invariants. That arises only for
// a value that may be nil, which no definition settles.
func (c *conclusion) repeats(f finding) bool {
	return f.subject.optional && f.other == nil && c.general.claims[f.spell(always)]
}
