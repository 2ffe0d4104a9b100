package infer

import (
	"reflect"
	"slices"
)

// A form is a kind of hypothesis. Where several could define a term, the first is taken.
type form uint8

const (
	unchanged   form = iota
	sequence         // how a collection comes from its old self
	sum              // a number's old self, plus or minus another
	equality         // for booleans, also being each other's opposite
	linear           // its claim is made from the line that its samples fit
	order            // from here on, the forms do not define their subject
	arrangement      // sorted, or free of duplicates
)

// A hypothesis is a claim that is made before any sample, and dies at the first that breaks it.
type hypothesis struct {
	claim
	form  form
	other *term // nil for an arrangement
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
		if t.kind == list && (p.transition == anyTime || t.source != Before) {
			p.supposeArrangement(t)
		}
	}
}

func (p *point) propose(f form, other *term, c claim) {
	p.hypotheses = append(p.hypotheses, &hypothesis{c, f, other})
}

func equalClaim(t, o *term) claim {
	a, b, code := t.expr, o.expr, ""
	switch {
	case t.kind.numeric():
		a, b = t.as(o), o.as(t)
	case t.kind == list && kindOf(t.typ.Elem()) != opaque && t.typ.Elem().Comparable():
		code = "slices.Equal(%[1]s, %[2]s)"
	case t.kind.collection():
		code = "len(%[1]s)+len(%[2]s) == 0 || reflect.DeepEqual(%[1]s, %[2]s)"
	case t.kind == opaque:
		code = "reflect.DeepEqual(%[1]s, %[2]s)"
	}
	if t.role != named && o.role == named && o.source == t.source { // size == len(items) reads better
		a, b = b, a
	}
	return pairClaim(t, o, phrase("%[1]s == %[2]s", code, a, b), func(a, b datum) verdict {
		if a.kind.collection() && a.f == 0 && b.f == 0 {
			return trivial
		}
		return heldIf(a.equal(b))
	})
}

// supposeChange adds the hypotheses about a term and its old self.
func (p *point) supposeChange(t *term) {
	old := t.twin
	if old == nil || t.role > length || t.typ != old.typ {
		return
	}
	p.propose(unchanged, old, equalClaim(t, old))
	if t.kind.collection() {
		p.supposeSequence(t, old)
	}
	if !t.kind.ordered() {
		return
	}
	for _, x := range p.terms {
		if x.role <= length && x.typ == t.typ && (x.source == Arg || x.source == Result) {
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
	if suppose("+", 1); t.kind != text {
		suppose("-", -1)
	}
}

// supposeRelation adds the hypotheses about a term and an earlier one.
func (p *point) supposeRelation(t, o *term) {
	numbers := t.kind.numeric() && o.kind.numeric()
	switch {
	case t.kind != o.kind && !numbers || o.source == State:
		return
	case t.role == element: // of a list that has changed, or in a model's invariants
		sameList := p.transition == anyTime && slices.Equal(t.from, o.from) && o.role == element
		if t.fresh() && t.typ == o.typ && (o.role == named || sameList) {
			p.propose(equality, o, equalClaim(t, o))
		}
		return
	case t.typ == o.typ || numbers && o.role != element:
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
	for _, operator := range []string{">", ">=", "<", "<="} {
		side := 1 - 2*bit(operator[0] == '<')
		p.propose(order, o, pairClaim(t, o, phrase("%[1]s "+operator+" %[2]s", "", t.as(o), o.as(t)), func(a, b datum) verdict {
			difference := side * a.compare(b.scalar)
			switch {
			case len(operator) == 2:
				return ordering(difference)
			case a.kind == integer && b.kind == integer && a.n == b.n+int64(side):
				return grazed
			}
			return heldIf(difference > 0)
		}))
	}
}

// supposeEquivalence adds that an outcome has the same value as a question, or the opposite.
func (p *point) supposeEquivalence(t, o *term) {
	outcome := t.splits && t.source >= State
	asked := o.index < t.index || !o.splits && o.source <= After
	if !outcome || o.kind != boolean || o == t || !asked || o == t.twin && t.role == named || slices.ContainsFunc(o.leaves(nil), func(l *leaf) bool { return slices.Contains(t.leaves(nil), l) }) {
		return
	}
	for _, alike := range []bool{true, false} {
		e := phrase("%[1]s <=> %[2]s", "(%[1]s) == (%[2]s)", t.expr, o.answer(alike))
		p.propose(equality, o, pairClaim(t, o, e, func(a, b datum) verdict { return heldIf(a.n == b.n == alike) }))
	}
}

// supposeArrangement adds that a list is sorted, and that it has no duplicates. A list that
// merely has its elements as they were given says nothing for either, or against.
func (p *point) supposeArrangement(t *term) {
	suppose := func(text, code string, holds func([]scalar) bool, asGiven func(elements, inputs []scalar, ok bool) bool) {
		p.propose(arrangement, nil, claim{expr: phrase(text, code, t.expr), subject: t, test: func(f *frame) verdict {
			d := t.eval(f)
			if !d.listed() || len(d.elements) < 2 {
				return silent
			}
			ok := holds(d.elements)
			if asGiven(d.elements, f.inputs, ok) {
				return [...]verdict{echoed, trivial}[bit(ok)]
			}
			return heldIf(ok)
		}})
	}
	k := kindOf(t.typ.Elem())
	if k == boolean || k == opaque && t.typ.Elem().Kind() == reflect.Interface {
		return
	}
	up, down, unique := "slices.IsSorted(%[1]s)", "slices.IsSorted(%[1]s)", "len(slices.Compact(slices.Sorted(slices.Values(%[1]s)))) == len(%[1]s)"
	if down = "slices.IsSortedFunc(%[1]s, func(a, b " + t.typ.Elem().String() + ") int { return cmp.Compare(b, a) })"; !t.sortable() {
		up, down, unique = noCode, noCode, noCode
	}
	if k.ordered() {
		suppose("%[1]s is sorted", up, func(e []scalar) bool { return slices.IsSortedFunc(e, scalar.compare) }, inOrderGiven)
		suppose("%[1]s is sorted downwards", down, func(e []scalar) bool {
			return slices.IsSortedFunc(e, func(a, b scalar) int { return b.compare(a) })
		}, inOrderGiven)
	}
	suppose("%[1]s has no duplicates", unique, func(e []scalar) bool { return len(slices.CompactFunc(sorted(e), scalar.equal)) == len(e) }, asOftenAsGiven)
}

// sortable reports whether Go can sort a list's elements as they are.
func (t *term) sortable() bool {
	return kindOf(t.typ.Elem()).ordered() && t.typ.Elem().Kind() != reflect.Slice
}

func sorted(elements []scalar) []scalar {
	elements = slices.Clone(elements)
	slices.SortFunc(elements, scalar.compare)
	return elements
}

// inOrderGiven reports whether the elements came as inputs in their order, or in the reverse.
func inOrderGiven(elements, inputs []scalar, _ bool) bool {
	forward, backward, n := 0, 0, len(elements)
	for _, x := range inputs {
		forward += bit(forward < n && x.equal(elements[forward]))
		backward += bit(backward < n && x.equal(elements[n-1-backward]))
	}
	return forward == n || backward == n
}

// asOftenAsGiven reports whether the inputs explain that elements are unique, or that they are not.
func asOftenAsGiven(elements, inputs []scalar, unique bool) bool {
	for i, x := range elements {
		if !unique && !has(elements[:i], x) {
			continue
		}
		first := slices.IndexFunc(inputs, x.equal)
		if twice := first >= 0 && has(inputs[first+1:], x); twice == unique {
			return false
		}
	}
	return true
}
