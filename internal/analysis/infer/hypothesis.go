package infer

import "slices"

// A form is a kind of hypothesis. Where several could define a term, the first is taken.
type form uint8

const (
	unchanged form = iota
	sequence       // how a collection comes from its old self
	shuffle        // the same, but for the order of its elements
	sum            // a number's old self, plus or minus another
	equality       // for booleans, also being each other's opposite
	linear         // its claim is made from the line that its samples fit
	order          // from here on, the forms do not define their subject
	sorting
	heading // the first element is the least or the greatest, as in a heap
	uniqueness
	oneOf // from here on, the forms are those of ranges, which need no hypothesis
	bound
)

// defines reports whether a claim of this form leaves nothing else to say of its subject.
func (f form) defines() bool { return f < order }

// A hypothesis is a claim that is made before any sample, and dies at the first that breaks it.
type hypothesis struct {
	claim
	form  form
	other *term // nil for the forms after order
}

// suppose adds the hypotheses about each term.
func (p *point) suppose() {
	for _, t := range p.terms {
		if t.source == SetupArg {
			continue
		}
		p.supposeChange(t)
		for _, o := range p.terms {
			if t.kind == boolean {
				p.supposeEquivalence(t, o)
			} else if o.index < t.index && o != t.twin {
				p.supposeRelation(t, o)
			}
		}
		if t.kind == list && !t.stale && t.source != Before {
			p.supposeArrangement(t)
		}
	}
}

func (p *point) propose(f form, other *term, c claim) {
	p.hypotheses = append(p.hypotheses, &hypothesis{c, f, other})
}

// supposeChange adds the hypotheses about a term and its old self.
func (p *point) supposeChange(t *term) {
	old := t.twin
	if old == nil || t.role > length || t.oversize() || old.oversize() || t.typ != old.typ || t.kind != old.kind {
		return
	}
	p.propose(unchanged, old, unchangedClaim(t))
	if t.kind.collection() && !t.stale {
		p.supposeSequence(t, old)
	}
	if !t.kind.ordered() {
		return
	}
	for _, x := range p.terms {
		if x.role <= length && x.typ == t.typ && (x.source == Arg || x.source == Result) && p.comparable(t, x) {
			p.supposeSums(t, x)
		}
	}
	if t.kind.numeric() {
		p.propose(linear, old, claim{subject: t})
		p.supposeOrder(t, old)
	}
}

func (p *point) supposeSums(t, x *term) {
	suppose := func(operator string, sign int64) {
		p.propose(sum, x, claim{expr: phrase("%[1]s == %[2]s "+operator+" %[3]s", "", t.expr, t.twin.expr, x.expr), subject: t, test: func(f *frame) verdict {
			now, old, d := t.eval(f), t.twin.eval(f), x.eval(f)
			switch {
			case !now.present() || !old.present() || !d.present():
				return silent
			case d.scalar == scalar{} && now.equal(old):
				return trivial
			case t.kind == integer:
				return heldIf(now.n == old.n+sign*d.n)
			}
			return heldIf(now.f == old.f+float64(sign)*d.f && now.s == old.s+d.s)
		}})
	}
	suppose("+", 1)
	if t.kind != text {
		suppose("-", -1)
	}
}

// supposeRelation adds the hypotheses about a term and an earlier one.
func (p *point) supposeRelation(t, o *term) {
	numbers := t.kind.numeric() && o.kind.numeric()
	switch {
	case t.kind != o.kind && !numbers:
		return
	case o.source == State || t.stale || o.stale || !p.comparable(t, o):
		return
	case t.role == element: // of a list that has changed, or in a model's invariants
		if t.fresh() && t.typ == o.typ && o.role == named && (o.source != Before || t.text == sumText) {
			p.propose(equality, o, equalClaim(t, o))
		}
		return
	case t.typ == o.typ || t.kind == text || numbers && o.role != element:
		p.propose(equality, o, equalClaim(t, o))
	}
	// What a step did to one variable is told against its old self, not against every other's.
	if numbers && o.role != element && (t.source != After || o.source != Before) {
		p.propose(linear, o, claim{subject: t})
		p.supposeOrder(t, o)
	}
}

// supposeOrder adds the four orders, each strict one before the one that it implies.
func (p *point) supposeOrder(t, o *term) {
	for _, relation := range []struct {
		operator string
		side     int
		strict   bool
	}{{">", 1, true}, {">=", 1, false}, {"<", -1, true}, {"<=", -1, false}} {
		p.propose(order, o, pairClaim(t, o, phrase("%[1]s "+relation.operator+" %[2]s", "", t.as(o), o.as(t)), func(a, b datum) verdict {
			difference := relation.side * a.compare(b.scalar)
			switch {
			case a.isNaN() || b.isNaN():
				return broken
			case !relation.strict:
				return ordering(difference)
			case a.kind == integer && b.kind == integer && a.n == b.n+int64(relation.side):
				return grazed
			}
			return heldIf(difference > 0)
		}))
	}
}

// supposeEquivalence adds that an outcome has the same value as a question, or the opposite.
func (p *point) supposeEquivalence(t, o *term) {
	if o.kind != boolean || o == t || !t.isOutcome() || !p.mayDecide(o, t) {
		return
	}
	for _, alike := range []bool{true, false} {
		e := phrase("%[1]s <=> %[2]s", "(%[1]s) == (%[2]s)", t.expr, o.answer(alike))
		p.propose(equality, o, pairClaim(t, o, e, func(a, b datum) verdict { return heldIf((a.n == b.n) == alike) }))
	}
}

// isOutcome reports whether a boolean term shows which way the code went.
func (t *term) isOutcome() bool { return t.splits && t.source >= State && t.question != membership }

// mayDecide reports whether a boolean term could be what decides an outcome.
func (p *point) mayDecide(q, outcome *term) bool {
	own := outcome.leaves(nil)
	switch {
	case slices.ContainsFunc(q.leaves(nil), func(l *leaf) bool { return slices.Contains(own, l) }):
		return false
	case q == outcome.twin && outcome.role == named: // that is a change
		return false
	case p.transition == anyTime && !q.splits:
		return true
	}
	return q.index < outcome.index && (q.question != membership || !q.fresh())
}
