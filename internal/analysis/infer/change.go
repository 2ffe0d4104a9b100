package infer

import "slices"

// A change is a collection before and after a step, with the step's values that may explain it.
type change struct {
	now, old []scalar
	x        scalar // an element
	i        int    // a position
}

// A transformation is a way to make a list from its old value. Its text and code are formats over
// the list, its old value, the element and the position.
type transformation struct {
	text, code        string
	element, position bool
	// anyOrder marks one that says nothing of where elements go.
	anyOrder bool
	holds    func(change) bool
}

const (
	sortedNow  = "slices.Sorted(slices.Values(%[1]s))"
	sortedOld  = "slices.Sorted(slices.Values(%[2]s))"
	indexInOld = "0 <= %[4]s && int(%[4]s) < len(%[2]s) && "
)

// transformations lists each before those that it implies.
func transformations() []transformation {
	return []transformation{
		{text: "%[1]s == append(%[2]s, %[3]s)", code: "slices.Equal(%[1]s, append(slices.Clip(%[2]s), %[3]s))", element: true,
			holds: func(c change) bool { return inserted(c.now, c.old, len(c.old)) && c.now[len(c.old)].equal(c.x) }},
		{text: "%[1]s == %[2]s with %[3]s in front", code: "slices.Equal(%[1]s, slices.Insert(slices.Clip(%[2]s), 0, %[3]s))", element: true,
			holds: func(c change) bool { return inserted(c.now, c.old, 0) && c.now[0].equal(c.x) }},
		{text: "%[1]s == %[2]s[1:]", code: "len(%[2]s) > 0 && slices.Equal(%[1]s, %[2]s[1:])",
			holds: func(c change) bool { return inserted(c.old, c.now, 0) }},
		{text: "%[1]s == %[2]s without its last", code: "len(%[2]s) > 0 && slices.Equal(%[1]s, %[2]s[:len(%[2]s)-1])",
			holds: func(c change) bool { return inserted(c.old, c.now, len(c.now)) }},
		{text: "%[1]s == %[2]s with %[3]s inserted at %[4]s", element: true, position: true,
			code:  "0 <= %[4]s && int(%[4]s) <= len(%[2]s) && slices.Equal(%[1]s, slices.Insert(slices.Clip(%[2]s), int(%[4]s), %[3]s))",
			holds: func(c change) bool { return inserted(c.now, c.old, c.i) && c.now[c.i].equal(c.x) }},
		{text: "%[1]s == %[2]s without index %[4]s", position: true,
			code:  indexInOld + "slices.Equal(%[1]s, slices.Concat(%[2]s[:%[4]s], %[2]s[%[4]s+1:]))",
			holds: func(c change) bool { return inserted(c.old, c.now, c.i) }},
		{text: "%[1]s == %[2]s with %[3]s at index %[4]s", element: true, position: true,
			code: indexInOld + "slices.Equal(%[1]s, slices.Replace(slices.Clone(%[2]s), int(%[4]s), int(%[4]s)+1, %[3]s))",
			holds: func(c change) bool {
				return len(c.now) == len(c.old) && 0 <= c.i && c.i < len(c.now) && c.now[c.i].equal(c.x) &&
					equalScalars(c.now[:c.i], c.old[:c.i]) && equalScalars(c.now[c.i+1:], c.old[c.i+1:])
			}},
		{text: "%[1]s == %[2]s reversed", code: noCode, holds: func(c change) bool {
			reversed := slices.Clone(c.old)
			slices.Reverse(reversed)
			return equalScalars(c.now, reversed)
		}},
		{text: "%[1]s == %[2]s plus %[3]s, in any order", element: true, anyOrder: true,
			code:  "slices.Equal(" + sortedNow + ", slices.Sorted(slices.Values(append(slices.Clip(%[2]s), %[3]s))))",
			holds: func(c change) bool { return oneMore(c.now, c.old, c.x) }},
		{text: "%[1]s == %[2]s minus %[3]s, in any order", element: true, anyOrder: true,
			code:  "slices.Equal(" + sortedOld + ", slices.Sorted(slices.Values(append(slices.Clip(%[1]s), %[3]s))))",
			holds: func(c change) bool { return oneMore(c.old, c.now, c.x) }},
		{text: "%[1]s == %[2]s, in any order", code: "slices.Equal(" + sortedNow + ", " + sortedOld + ")", anyOrder: true,
			holds: func(c change) bool { return len(c.now) == len(c.old) && equalScalars(sorted(c.now), sorted(c.old)) }},
	}
}

// inserted reports whether long is short with one more element, at i.
func inserted(long, short []scalar, i int) bool {
	return len(long) == len(short)+1 && 0 <= i && i < len(long) && equalScalars(long[:i], short[:i]) && equalScalars(long[i+1:], short[i:])
}

// oneMore reports whether long has the elements of short, and x.
func oneMore(long, short []scalar, x scalar) bool {
	return len(long) == len(short)+1 && equalScalars(sorted(long), sorted(append(slices.Clip(short), x)))
}

// proposeCollectionChanges adds the hypotheses about how a collection is made from its old value.
func (p *point) proposeCollectionChanges(t, old *term) {
	var elements, positions []*term
	for _, x := range p.terms {
		if x.role == named && (x.source == Arg || x.source == Result) && p.mayHold(t, x) {
			elements = append(elements, x)
		}
		if x.role == named && x.source == Arg && x.kind == integer && !p.isElement(x) {
			positions = append(positions, x)
		}
	}
	if t.kind == mapping {
		for _, key := range elements {
			p.proposeOtherKeysUnchanged(t, old, key)
		}
		return
	}
	// The list itself stands in for an operand that a transformation does not use.
	operands := func(used bool, terms []*term) []*term {
		if used {
			return terms
		}
		return []*term{t}
	}
	for _, tr := range transformations() {
		if !t.simpleElements() || tr.anyOrder && !t.sortable() {
			tr.code = noCode
		}
		f := collectionChange
		if tr.anyOrder {
			f = unorderedChange
		}
		for _, x := range operands(tr.element, elements) {
			for _, i := range operands(tr.position, positions) {
				if x != i || x == t { // no argument is both the element and its position
					p.addHypothesis(f, old, tr.claim(t, x, i))
				}
			}
		}
	}
}

func (tr transformation) claim(t, x, i *term) claim {
	return claim{expr: newExpr(tr.text, tr.code, t.expr, t.old.expr, x.expr, i.expr), subject: t, test: func(vt *valueTuple) verdict {
		now, old, element, position := t.eval(vt), t.old.eval(vt), x.eval(vt), i.eval(vt)
		switch {
		case !now.elementsKnown() || !old.elementsKnown() || !element.present() || !position.present():
			return inapplicable
		case !tr.holds(change{now.elements, old.elements, element.scalar, int(position.n)}):
			return violated
		case max(now.f, old.f) < 2: // the first element is also the last
			return heldTrivially
		}
		return held
	}}
}

// proposeOtherKeysUnchanged adds the hypothesis that a step changes a map at one key only.
func (p *point) proposeOtherKeysUnchanged(t, old, key *term) {
	e := newExpr("%[1]s == %[2]s, except at %[3]s", noCode, t.expr, old.expr, key.expr)
	p.addHypothesis(collectionChange, old, claim{expr: e, subject: t, test: func(vt *valueTuple) verdict {
		a, b, k := t.eval(vt), old.eval(vt), key.eval(vt)
		if !a.elementsKnown() || !b.elementsKnown() || !k.present() {
			return inapplicable
		}
		others := func(d datum) []scalar {
			var entries []scalar
			for i, x := range d.elements {
				if !x.equal(k.scalar) {
					entries = append(entries, x, d.values[i])
				}
			}
			return entries
		}
		now, was := others(a), others(b)
		if len(now)+len(was) == 0 {
			return heldTrivially
		}
		return heldIf(equalScalars(now, was))
	}})
}
