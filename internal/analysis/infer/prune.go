package infer

import (
	"cmp"
	"slices"
)

// A pruner picks, from the justified findings of a point, those that no other implies.
//
// A definition is a finding that determines a term's value, such as a constant or an equality with
// an earlier term. The pruner goes through the terms in order, and keeps only the definition of a
// term that has one, since everything else about the term and its parts follows. For the other
// terms it looks for definitions under a condition, and then for bounds and orders.
type pruner struct {
	*point
	// outgrown reports whether a claim has been dropped. The next best claim then takes its place.
	outgrown   func(*point, claim) bool
	invariants *invariantSet
	defined    definitions
	found      []finding
}

// definitions has the form of each term's definition.
type definitions map[*term]form

// prune returns the findings of a point. A model's betweenSteps point must be pruned before its
// transitions, since it fills in the invariants.
func (p *point) prune(invariants *invariantSet, outgrown func(*point, claim) bool) *pruner {
	pr := &pruner{point: p, outgrown: outgrown, invariants: invariants, defined: definitions{}}
	for _, t := range p.terms {
		if f, ok := pr.define(p.sampleSets[0], t, pr.defined); ok && !pr.impliedByElement(t) && !pr.repeatsInvariant(f) {
			pr.found = append(pr.found, f)
		}
	}
	if p.transition == betweenSteps {
		pr.recordInvariants()
	}
	explained := pr.addConditional()
	for _, t := range p.terms {
		if t.role != predicate && pr.undefined(t, explained) || pr.defined[t] == unorderedChange {
			pr.addBoundsAndOrders(t)
		}
	}
	slices.SortStableFunc(pr.found, func(a, b finding) int { return cmp.Compare(a.condition, b.condition) })
	return pr
}

// undefined reports whether a term's value is not yet determined by a definition or an invariant.
func (pr *pruner) undefined(t *term, defined definitions) bool {
	if _, done := defined[t]; done || t.source == SetupArg || t.role == element && !t.isOutput() {
		return false
	}
	if form, done := defined[t.nilOf]; done && form == unchanged {
		return false
	}
	byInvariant := pr.transition != betweenSteps && pr.invariants.defined[t.display(omitOld)]
	return !byInvariant && !defined.determine(t) && !pr.aliased(t)
}

// determine reports whether the definitions fix the value of a derived term.
func (d definitions) determine(t *term) bool {
	known := false
	for _, o := range t.from {
		if o.isOutput() != t.isOutput() {
			continue
		}
		f, defined := d[o]
		leavesKeyOpen := o.kind == mapping && f == collectionChange
		if (!defined || leavesKeyOpen) && !d.determine(o) {
			return false
		}
		known = true
	}
	return known
}

// usable reports whether a finding is not outgrown, and uses no term that has a better name.
func (pr *pruner) usable(f finding) bool {
	return !pr.aliased(f.other) && !pr.outgrown(pr.point, f.claim)
}

// justifiedFindings returns the justified hypotheses about a term, the best first.
func (s *sampleSet) justifiedFindings(t *term) []finding {
	var all []finding
	for _, h := range s.unfalsified {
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

// define finds the best definition of an undefined term. It marks the term as defined only if the
// definition covers all its samples, which one that uses a list's first element may not.
func (pr *pruner) define(s *sampleSet, t *term, defined definitions) (finding, bool) {
	if !pr.undefined(t, defined) {
		return finding{}, false
	}
	options := slices.DeleteFunc(s.justifiedFindings(t), func(f finding) bool { return !f.form.defines() })
	if f, ok := s.constant(t); ok && (s.condition == nil || f.confidence != observedRange) {
		// "x == 0" says more than "x == old(x) - 1", but "x == 3" says less.
		f.form = collectionChange
		if f.confidence == observedRange {
			f.form = equality
		}
		at, _ := slices.BinarySearchFunc(options, f, func(a, b finding) int { return cmp.Compare(a.form, b.form) })
		options = slices.Insert(options, at, f)
	}
	for _, f := range options {
		if s.condition != nil && pr.usable(f) { // a claim that is outgrown stays so under any condition
			f.unconditionalText, f.condition = f.display(showOld), 1+slices.Index(pr.sampleSets, s)
			f.claim = f.onlyIf(s.condition, s.value)
		}
		if !pr.usable(f) {
			continue
		}
		if f.samples >= s.summaries[t.index].samples {
			defined[t] = f.form
		}
		return f, true
	}
	return finding{}, false
}

// impliedByElement reports whether a term is "v in list", where v is already known to equal one of
// the list's elements.
func (pr *pruner) impliedByElement(t *term) bool {
	return t.predicateKind == membership && t.isOutput() && slices.ContainsFunc(pr.found, func(f finding) bool {
		return f.subject.role == element && f.subject.from[0] == t.from[0] && f.other == t.from[1] && t.from[0].kind == list
	})
}

// addBoundsAndOrders adds the findings about a term that has no definition.
func (pr *pruner) addBoundsAndOrders(t *term) {
	s := pr.sampleSets[0]
	keep := func(f finding) {
		mixed := f.other != nil && f.other.isOutput() != t.isOutput() && f.other.source != SetupArg
		if pr.transition == betweenSteps || mixed || !pr.invariants.claims[f.display(omitOld)] {
			pr.found = append(pr.found, f)
		}
	}
	// The first order against a given term implies the later ones. The same holds of a list's orders.
	ordered := map[*term]bool{}
	for _, f := range s.justifiedFindings(t) {
		switch {
		case f.form.defines() || !pr.usable(f):
		case pr.defined[t] == unorderedChange && f.form != sortedness: // only the order is left open
		case ordered[f.other] && f.form != uniqueness:
		case f.form == order && !pr.independent(f.other):
		default:
			keep(f)
			ordered[f.other] = true
		}
	}
	for _, chain := range s.ranges(t) {
		if i := slices.IndexFunc(chain, pr.usable); i >= 0 {
			keep(chain[i])
			if chain[i].form == oneOf {
				break // it has its upper bound too
			}
		}
	}
}

// independent reports whether an order against t adds anything to the orders against other terms.
func (pr *pruner) independent(t *term) bool {
	if pr.isConstant(t) {
		return t.old == nil
	}
	_, defined := pr.defined[t]
	return !defined && !pr.defined.determine(t)
}

// variables returns the terms for the variables after a step, except those that an invariant defines.
func (pr *pruner) variables() []*term {
	return slices.DeleteFunc(slices.Clone(pr.terms), func(t *term) bool {
		return t.source != After || pr.usageOf(t) == nil || pr.invariants.defined[t.display(omitOld)]
	})
}

func (pr *pruner) keeps(t *term) bool {
	f, defined := pr.defined[t]
	return defined && f == unchanged
}

// unchanged reports whether a variable keeps its value, so that "old" would say nothing.
func (pr *pruner) unchanged(l *leaf) bool {
	if l.changed {
		return false
	}
	variables := pr.variables()
	if i := slices.IndexFunc(variables, func(t *term) bool { return t.firstLeaf().variable == l.variable }); i >= 0 {
		return pr.keeps(variables[i])
	}
	// An invariant defines it from other variables, so it is unchanged if they are.
	return !pr.usages[l.Name].changed || !slices.ContainsFunc(variables, func(t *term) bool { return !pr.keeps(t) })
}
