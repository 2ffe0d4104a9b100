package infer

import (
	"math"
	"reflect"
)

// A finding is a claim with the number of samples that it rests on.
type finding struct {
	claim
	samples int
	// other is the term that an equality or a line explains its subject by.
	other *term
	form  form
	// For a conditional one, condition numbers its scope, and bare is its text without it.
	condition int
	bare      string
}

// least is the fewest samples from which anything is concluded.
const least = 2

// natureFor makes a law of what rests on enough telling samples.
func natureFor(telling int) nature {
	if telling >= samplesForOrder {
		return law
	}
	return guess
}

// justified returns what a surviving hypothesis comes to, unless chance explains it as well.
func (s *scope) justified(h *support) (f finding, ok bool) {
	f = finding{claim: h.claim, samples: h.samples, other: h.other, form: h.form}
	f.nature = natureFor(h.telling)
	values := &s.summaries[h.subject.index]
	switch h.form {
	case unchanged:
		f.nature = law
		return f, h.samples >= least
	case sequence:
		return f, h.samples >= least && h.telling > 0
	case sum:
		return f, h.telling >= least && len(s.summaries[h.other.index].distinct) > 1
	case linear:
		f.claim = lineClaim(h.subject, h.other, h.line)
		if f.nature = guess; h.other == h.subject.twin && h.slope == 1 {
			f.form, f.nature = sum, natureFor(h.samples)
			return f, h.samples >= least && h.offset != 0
		}
		return f, len(h.xs) == pointsForLine && (h.slope != 1 || h.offset != 0)
	case order:
		f.nature = span
		return f, h.samples >= samplesForOrder && len(values.distinct) > 1 &&
			(h.other == h.subject.twin || values.overlaps(&s.summaries[h.other.index]) && (h.tight || s.counts(h.subject) == s.counts(h.other)))
	case sorting, heading, uniqueness:
		// The places of a list that keeps its length have meanings of their own.
		if f.nature = guess; h.telling >= hitsForBound-bit(h.form == uniqueness) && (h.subject.from != nil || s.traitOf(h.subject) == nil || s.traitOf(h.subject).resized) {
			f.nature = law
		}
		return f, h.samples >= samplesForOrder && (s.transition == anyTime && (f.nature == law || h.form != heading) || f.nature == law && h.form != heading)
	}
	if h.subject.kind == boolean {
		return f, s.justifyEquivalence(h, &f)
	}
	if h.subject.role == element || h.other.role == element || len(values.distinct) <= 2 {
		f.nature = guess
	}
	return f, h.telling > least && (len(values.distinct) > 1 || h.subject.kind.collection())
}

// justifyEquivalence weighs the number of ways in which the two answers could have fallen on
// the samples. A question that code commonly asks needs fewer than any other.
func (s *scope) justifyEquivalence(h *support, f *finding) bool {
	const common, unusual, sure = 3, 20, 100
	values := &s.summaries[h.subject.index]
	if len(values.distinct) < 2 || h.samples < values.samples {
		return false
	}
	ways := 1.0
	for i := range min(values.leastHits, values.mostHits) {
		ways *= float64(values.samples-i) / float64(i+1)
	}
	if f.nature = guess; ways >= sure || h.other.question == membership || h.other.question == atLimit && s.counts(h.other.from[0]) {
		f.nature = law
	}
	return ways >= unusual || ways >= common && h.other.splits
}

// constant returns that a term had one value.
func (s *scope) constant(t *term) (f finding, ok bool) {
	values := &s.summaries[t.index]
	if len(values.distinct) != 1 || !values.quotable() || t.kind != boolean && !t.kind.ordered() || t.role == element {
		return f, false
	}
	c, n, needed := values.least, span, hitsForBound
	switch {
	case t.question == isNil && c.n == 0:
		n, needed = guess, samplesForNonNil
	case t.question == membership && (!t.fresh() || t.source == Result || s.transition == anyTime):
		if n, needed = guess, samplesForOrder; c.n == 0 && t.fresh() {
			return f, false // most values are not in a collection
		}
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
	var below, nonZero, above []finding
	values := &s.summaries[t.index]
	add := func(to *[]finding, c claim, ok bool) {
		if ok {
			*to = append(*to, finding{claim: c, samples: values.samples, form: bound})
		}
	}
	few := values.oneOf()
	contiguous := t.kind == integer && few != nil && values.most.f-values.least.f == float64(len(few)-1)
	if t.role != element && t.kind.ordered() {
		add(&below, oneOfClaim(t, few), few != nil && !contiguous)
		for i := range below {
			below[i].form = oneOf
		}
	}
	if !t.kind.numeric() || values.samples == 0 || !values.least.quotable() || !values.most.quotable() {
		return [][]finding{below}
	}
	enough := values.samples >= samplesForOrder
	// An element's bounds hold for all steps, or for none.
	if t.role != element || t.text == minText && s.transition == anyTime {
		add(&below, boundClaim(t, 1, values.least), (values.leastHits >= hitsForBound || contiguous) && values.least.f != 0)
		add(&below, nonZeroClaim(t, span, ">"), enough && values.least.f > 0)
		add(&nonZero, nonZeroClaim(t, guess, "!="), t.kind == integer && t.role == named && values.avoidsZero())
		unsigned := t.role == length || t.typ.Kind() >= reflect.Uint && t.kind == integer
		add(&below, boundClaim(t, 1, scalar{}), (enough || values.leastHits >= hitsForBound) && values.least.f >= 0 && !unsigned)
	}
	if t.role != element || t.text == maxText && s.transition == anyTime {
		add(&above, boundClaim(t, -1, values.most), (values.mostHits >= hitsForBound || contiguous) && values.most.f < math.MaxInt64)
	}
	return [][]finding{below, nonZero, above}
}
