package infer

import "slices"

// A form is a kind of hypothesis. Where several could define a term, the first is taken.
type form uint8

const (
	unchanged        form = iota
	collectionChange      // how a collection is made from its old value
	unorderedChange       // the same, ignoring the order of its elements
	sum                   // a number's old value, plus or minus another number
	equality              // for booleans, also equality with a negation
	linear                // its claim is made from the line that its samples fit
	order                 // from here on, the forms do not define their subject
	sortedness
	extremeFirst // the first element is the least or the greatest, as in a heap
	uniqueness
	oneOf // from here on, the forms are those of ranges, which need no hypothesis
	bound
)

// defines reports whether a claim of this form determines the value of its subject.
func (f form) defines() bool { return f < order }

// A hypothesis is a claim that is proposed before any sample is seen. The first sample that
// violates it falsifies it.
type hypothesis struct {
	claim
	form  form
	other *term // nil for the forms after order
}

// proposeHypotheses adds the hypotheses about each term.
func (p *point) proposeHypotheses() {
	for _, t := range p.terms {
		if t.source == SetupArg {
			continue
		}
		p.proposeChange(t)
		for _, o := range p.terms {
			if t.kind == boolean {
				p.proposeEquivalence(t, o)
			} else if o.index < t.index && o != t.old {
				p.proposeRelation(t, o)
			}
		}
		if t.kind == list && !t.ignoreElements && t.source != Before {
			p.proposeArrangement(t)
		}
	}
}

func (p *point) addHypothesis(f form, other *term, c claim) {
	p.hypotheses = append(p.hypotheses, &hypothesis{c, f, other})
}

// proposeChange adds the hypotheses that relate a term to its old value.
func (p *point) proposeChange(t *term) {
	old := t.old
	if old == nil || t.role > length || t.oversize() || old.oversize() || t.typ != old.typ || t.kind != old.kind {
		return
	}
	p.addHypothesis(unchanged, old, unchangedClaim(t))
	if t.kind.collection() && !t.ignoreElements {
		p.proposeCollectionChanges(t, old)
	}
	if !t.kind.ordered() {
		return
	}
	for _, x := range p.terms {
		if x.role <= length && x.typ == t.typ && (x.source == Arg || x.source == Result) && p.comparable(t, x) {
			p.proposeSums(t, x)
		}
	}
	if t.kind.numeric() {
		p.addHypothesis(linear, old, claim{subject: t})
		p.proposeOrder(t, old)
	}
}

func (p *point) proposeSums(t, x *term) {
	propose := func(operator string, sign int64) {
		p.addHypothesis(sum, x, claim{expr: newExpr("%[1]s == %[2]s "+operator+" %[3]s", "", t.expr, t.old.expr, x.expr), subject: t, test: func(vt *valueTuple) verdict {
			now, old, d := t.eval(vt), t.old.eval(vt), x.eval(vt)
			switch {
			case !now.present() || !old.present() || !d.present():
				return inapplicable
			case d.scalar == scalar{} && now.equal(old):
				return heldTrivially
			case t.kind == integer:
				return heldIf(now.n == old.n+sign*d.n)
			}
			return heldIf(now.f == old.f+float64(sign)*d.f && now.s == old.s+d.s)
		}})
	}
	propose("+", 1)
	if t.kind != text {
		propose("-", -1)
	}
}

// proposeRelation adds the hypotheses about a term and an earlier one.
func (p *point) proposeRelation(t, o *term) {
	numbers := t.kind.numeric() && o.kind.numeric()
	switch {
	case t.kind != o.kind && !numbers:
		return
	case o.source == State || t.ignoreElements || o.ignoreElements || !p.comparable(t, o):
		return
	case t.role == element: // of a list that has changed, or in a model's invariants
		if t.isOutput() && t.typ == o.typ && o.role == named && (o.source != Before || t.aggregate == sumOfList) {
			p.addHypothesis(equality, o, equalClaim(t, o))
		}
		return
	case t.typ == o.typ || t.kind == text || numbers && o.role != element:
		p.addHypothesis(equality, o, equalClaim(t, o))
	}
	// A variable's new value is compared with its own old value, not with the old values of the others.
	if numbers && o.role != element && (t.source != After || o.source != Before) {
		p.addHypothesis(linear, o, claim{subject: t})
		p.proposeOrder(t, o)
	}
}

// proposeOrder adds the four orders, each strict one before the one that it implies.
func (p *point) proposeOrder(t, o *term) {
	for _, relation := range []struct {
		operator string
		side     int
		strict   bool
	}{{">", 1, true}, {">=", 1, false}, {"<", -1, true}, {"<=", -1, false}} {
		p.addHypothesis(order, o, pairClaim(t, o, newExpr("%[1]s "+relation.operator+" %[2]s", "", t.as(o), o.as(t)), func(a, b datum) verdict {
			difference := relation.side * a.compare(b.scalar)
			switch {
			case a.isNaN() || b.isNaN():
				return violated
			case !relation.strict:
				return heldIfNonNegative(difference)
			case a.kind == integer && b.kind == integer && a.n == b.n+int64(relation.side):
				return heldAtBound
			}
			return heldIf(difference > 0)
		}))
	}
}

// proposeEquivalence adds the hypotheses that an outcome equals a predicate, or its negation.
func (p *point) proposeEquivalence(t, o *term) {
	if o.kind != boolean || o == t || !t.isOutcome() || !p.mayDecide(o, t) {
		return
	}
	for _, alike := range []bool{true, false} {
		e := newExpr("%[1]s <=> %[2]s", "(%[1]s) == (%[2]s)", t.expr, o.exprFor(alike))
		p.addHypothesis(equality, o, pairClaim(t, o, e, func(a, b datum) verdict { return heldIf((a.n == b.n) == alike) }))
	}
}

// isOutcome reports whether a boolean term shows which way the code went.
func (t *term) isOutcome() bool {
	return t.splitter && t.source >= State && t.predicateKind != membership
}

// mayDecide reports whether a boolean term could be what decides an outcome.
func (p *point) mayDecide(q, outcome *term) bool {
	own := outcome.leaves(nil)
	switch {
	case slices.ContainsFunc(q.leaves(nil), func(l *leaf) bool { return slices.Contains(own, l) }):
		return false
	case q == outcome.old && outcome.role == named: // proposeChange covers that
		return false
	case p.transition == betweenSteps && !q.splitter:
		return true
	}
	return q.index < outcome.index && (q.predicateKind != membership || !q.isOutput())
}
