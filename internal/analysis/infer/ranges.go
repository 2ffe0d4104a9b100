package infer

import (
	"math"
	"reflect"
)

// constant returns the finding that a term always had the same value, if that is justified.
func (s *sampleSet) constant(t *term) (f finding, ok bool) {
	values := &s.summaries[t.index]
	hasLiteral := t.kind == boolean || t.kind.ordered() && values.printable()
	if len(values.distinct) != 1 || !hasLiteral || t.role == element {
		return f, false
	}
	c, n, needed := values.minimum, observedRange, hitsForBound
	switch {
	case t.predicateKind == isNil && c.n == 0:
		n, needed = tentative, samplesForNonNil
	case t.predicateKind == membership && (!t.isOutput() || t.source == Result || s.transition == betweenSteps):
		if c.n == 0 && t.isOutput() {
			return f, false // most values are not in a collection
		}
		n, needed = tentative, samplesForOrder
	case t.predicateKind == membership:
		return s.effect(t, c)
	case t.predicateKind != isNil && t.role == predicate: // the range of its operand already says this
		return f, false
	case t.kind == boolean || sentinel(c, t.kind):
		n, needed = confidenceFor(values.samples), minSamples
	}
	if t.source == Arg {
		needed = max(needed, hitsForBound)
	}
	return finding{claim: constantClaim(t, n, c), samples: values.samples}, values.samples >= needed
}

// effect returns the finding that a step puts a value into a collection, or takes it out.
func (s *sampleSet) effect(t *term, in scalar) (f finding, ok bool) {
	samples := s.summaries[t.index].samples
	f = finding{claim: constantClaim(t, confidenceFor(samples), in), samples: samples}
	if was := t.old; was == nil || !containsScalar(s.summaries[was.index].distinct, boolDatum(in.n == 0).scalar) {
		return f, false // the step never changed whether the value is there
	}
	test, old := f.test, t.old.from[0]
	f.test = func(vt *valueTuple) verdict {
		v := test(vt)
		if d := old.eval(vt); v == violated && in.n == 0 && d.elementsKnown() && !distinct(d.elements) { // it has taken out one of several
			return violatedByInput
		}
		return v
	}
	return f, samples >= minSamples
}

// ranges returns chains of claims about the values that a term took. In each chain, every
// claim implies those after it.
func (s *sampleSet) ranges(t *term) [][]finding {
	values := &s.summaries[t.index]
	var below, nonZero, above []finding
	add := func(chain *[]finding, f form, c claim) {
		*chain = append(*chain, finding{claim: c, samples: values.samples, form: f})
	}
	few := values.oneOf()
	// Two bounds say it better than a list of neighbouring integers.
	contiguous := t.kind == integer && few != nil && values.maximum.f-values.minimum.f == float64(len(few)-1)
	if t.role != element && t.kind.ordered() && few != nil && !contiguous {
		add(&below, oneOf, oneOfClaim(t, few))
	}
	if !t.kind.numeric() || values.samples == 0 || !values.minimum.printable() || !values.maximum.printable() {
		return [][]finding{below}
	}
	// Among a list's elements, only the minimum gets a lower bound and the maximum an upper one,
	// and only as an invariant.
	bounded := func(extreme aggregate) bool {
		return t.role != element || t.aggregate == extreme && s.transition == betweenSteps
	}
	if bounded(minOfList) {
		enough, often := values.samples >= samplesForOrder, values.minHits >= hitsForBound
		if (often || contiguous) && values.minimum.f != 0 {
			add(&below, bound, boundClaim(t, 1, values.minimum))
		}
		if enough && values.minimum.f > 0 {
			add(&below, bound, positiveClaim(t))
		}
		if (enough || often) && values.minimum.f >= 0 && !t.unsigned() {
			add(&below, bound, boundClaim(t, 1, scalar{}))
		}
	}
	if t.kind == integer && t.role == named && values.avoidsZero() {
		add(&nonZero, bound, nonZeroClaim(t))
	}
	if bounded(maxOfList) && (values.maxHits >= hitsForBound || contiguous) && values.maximum.f < math.MaxInt64 {
		add(&above, bound, boundClaim(t, -1, values.maximum))
	}
	return [][]finding{below, nonZero, above}
}

// unsigned reports whether a term cannot be negative.
func (t *term) unsigned() bool {
	return t.role == length || t.kind == integer && t.typ.Kind() >= reflect.Uint
}
