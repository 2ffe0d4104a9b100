package infer

import (
	"math"
	"reflect"
)

// constant returns that a term had one value.
func (s *scope) constant(t *term) (f finding, ok bool) {
	values := &s.summaries[t.index]
	hasLiteral := t.kind == boolean || t.kind.ordered() && values.quotable()
	if len(values.distinct) != 1 || !hasLiteral || t.role == element {
		return f, false
	}
	c, n, needed := values.least, span, hitsForBound
	switch {
	case t.question == isNil && c.n == 0:
		n, needed = guess, samplesForNonNil
	case t.question == membership && (!t.fresh() || t.source == Result || s.transition == anyTime):
		if c.n == 0 && t.fresh() {
			return f, false // most values are not in a collection
		}
		n, needed = guess, samplesForOrder
	case t.question == membership:
		return s.effect(t, c)
	case t.question != isNil && t.role == predicate: // the range of its number says as much
		return f, false
	case t.kind == boolean || sentinel(c, t.kind):
		n, needed = natureFor(values.samples), least
	}
	if t.source == Arg {
		needed = max(needed, hitsForBound)
	}
	return finding{claim: constantClaim(t, n, c), samples: values.samples}, values.samples >= needed
}

// effect returns that a step puts a value into a collection, or takes it out.
func (s *scope) effect(t *term, in scalar) (f finding, ok bool) {
	samples := s.summaries[t.index].samples
	f = finding{claim: constantClaim(t, natureFor(samples), in), samples: samples}
	if was := t.twin; was == nil || !has(s.summaries[was.index].distinct, truth(in.n == 0).scalar) {
		return f, false // it was so before
	}
	test, old := f.test, t.twin.from[0]
	f.test = func(f *frame) verdict {
		v := test(f)
		if d := old.eval(f); v == broken && in.n == 0 && d.listed() && !distinct(d.elements) { // it has taken out one of several
			return echoed
		}
		return v
	}
	return f, samples >= least
}

// ranges returns chains of claims about the values that a term took. In each chain, every
// claim implies those after it.
func (s *scope) ranges(t *term) [][]finding {
	values := &s.summaries[t.index]
	var below, nonZero, above []finding
	add := func(chain *[]finding, f form, c claim) {
		*chain = append(*chain, finding{claim: c, samples: values.samples, form: f})
	}
	few := values.oneOf()
	// Two bounds say it better than a list of neighbouring integers.
	contiguous := t.kind == integer && few != nil && values.most.f-values.least.f == float64(len(few)-1)
	if t.role != element && t.kind.ordered() && few != nil && !contiguous {
		add(&below, oneOf, oneOfClaim(t, few))
	}
	if !t.kind.numeric() || values.samples == 0 || !values.least.quotable() || !values.most.quotable() {
		return [][]finding{below}
	}
	// Of the elements, only the extreme one has a bound, and that for all steps or for none.
	bounded := func(extreme string) bool { return t.role != element || t.text == extreme && s.transition == anyTime }
	if bounded(minText) {
		enough, often := values.samples >= samplesForOrder, values.leastHits >= hitsForBound
		if (often || contiguous) && values.least.f != 0 {
			add(&below, bound, boundClaim(t, 1, values.least))
		}
		if enough && values.least.f > 0 {
			add(&below, bound, positiveClaim(t))
		}
		if (enough || often) && values.least.f >= 0 && !t.unsigned() {
			add(&below, bound, boundClaim(t, 1, scalar{}))
		}
	}
	if t.kind == integer && t.role == named && values.avoidsZero() {
		add(&nonZero, bound, nonZeroClaim(t))
	}
	if bounded(maxText) && (values.mostHits >= hitsForBound || contiguous) && values.most.f < math.MaxInt64 {
		add(&above, bound, boundClaim(t, -1, values.most))
	}
	return [][]finding{below, nonZero, above}
}

// unsigned reports whether a term cannot be negative.
func (t *term) unsigned() bool {
	return t.role == length || t.kind == integer && t.typ.Kind() >= reflect.Uint
}
