package infer

import (
	"cmp"
	"reflect"
	"slices"
)

// maxTerms limits the terms of a point, since the hypotheses grow with their square. Terms with two
// operands stop at maxBinaryTerms, to leave room for the simpler predicates.
const maxTerms, maxBinaryTerms = 300, 250

// A role says how a term was derived.
type role uint8

const (
	named     role = iota // a leaf, or a field of one
	length                // of a collection or a text
	element               // of a collection, or its sum: often equal to something by chance
	predicate             // a boolean test of other terms
)

// An aggregate says which summary of a list's elements a term is, if any.
type aggregate uint8

const (
	noAggregate aggregate = iota
	minOfList
	maxOfList
	sumOfList
)

// A term is a value that properties can mention: a named value, or one derived from others, such as
// len(items). Daikon calls these variables and derived variables.
type term struct {
	*expr
	index int // in its point
	kind  kind
	typ   reflect.Type
	role  role
	// source is the latest Source among its leaves.
	source Source
	// from lists the terms that it is derived from.
	from []*term
	// old is, for a term about the variables after a step, the same term before the step.
	old *term
	// negation is how the opposite of a boolean term is written.
	negation *expr
	// origin is set for a leaf or a field.
	origin *origin
	// nilOf is x, if this term is "x == nil".
	nilOf *term
	// splitter marks a boolean term that splits the samples: properties are also inferred
	// separately for its two values.
	splitter bool
	// ignoreElements marks a collection that is too large, or a buffer that is only partly in use.
	ignoreElements bool
	predicateKind  predicateKind
	aggregate      aggregate
	eval           func(*valueTuple) datum
}

// isOutput reports whether a term depends on a result of the step, or on a variable after it.
func (t *term) isOutput() bool { return t.source >= After }

// elementType returns the type of a list's elements, or of a map's keys.
func (t *term) elementType() reflect.Type {
	if t.kind == mapping {
		return t.typ.Key()
	}
	return t.typ.Elem()
}

// simpleElements reports whether Go's == compares a collection's elements as inference does.
func (t *term) simpleElements() bool {
	return kindOf(t.elementType()) != opaque && t.elementType().Comparable()
}

func (t *term) oversize() bool { return t.origin != nil && t.origin.oversize }

// isBinary reports whether a term is made of two values, as items[i] and i < n are.
func (t *term) isBinary() bool { return len(t.from) > 1 }

// is reports whether a boolean term has the given value in a sample.
func (t *term) is(value bool, vt *valueTuple) bool {
	d := t.eval(vt)
	return d.present() && (d.n != 0) == value
}

// firstLeaf returns the first named value that the term is made of.
func (t *term) firstLeaf() *leaf { return t.leaves(nil)[0] }

// as returns the term's expr, converted in Go so that it can be compared with another.
func (t *term) as(other *term) *expr {
	switch {
	case t.typ == other.typ:
		return t.expr
	case t.kind == text:
		return t.converted("string")
	case t.fitsInt() && other.fitsInt():
		return t.converted("int")
	}
	return t.converted("float64")
}

func (t *term) converted(to string) *expr {
	if t.typ.String() == to {
		return t.expr
	}
	return newExpr("%[1]s", to+"(%[1]s)", t.expr)
}

// fitsInt reports whether a term is an integer whose every value is an int.
func (t *term) fitsInt() bool {
	k := t.typ.Kind()
	return t.kind == integer && k != reflect.Uint && k != reflect.Uint64 && k != reflect.Uintptr
}

// derive adds a term that is made from others.
func (p *point) derive(r role, typ reflect.Type, text, code, guard string, eval func(*valueTuple) datum, from ...*term) *term {
	t := &term{expr: &expr{text: text, code: code, guard: guard}, role: r, typ: typ, kind: kindOf(typ), from: from, eval: eval}
	for _, o := range from {
		t.operands, t.source = append(t.operands, o.expr), max(t.source, o.source)
	}
	t.unwrapBytes()
	p.add(t)
	return t
}

func (p *point) add(t *term) {
	if t.kind == boolean {
		t.negation = newExpr("!%[1]s", "", t.expr)
	}
	if len(p.terms) < maxBinaryTerms || len(p.terms) < maxTerms && !t.isBinary() {
		p.terms = append(p.terms, t)
	}
}

// makeTerms derives the terms from the leaves, and sorts them. A term is only defined by earlier ones.
func (p *point) makeTerms() {
	for _, l := range p.leaves {
		p.addNamed(&origin{expr: &expr{leaf: l}, shape: &l.shape, declared: l.declared, source: l.Source, read: l.read})
	}
	values := slices.DeleteFunc(slices.Clone(p.terms), func(t *term) bool { return t.role != named })
	for _, c := range values {
		if n := p.countOf(c, values); n != nil {
			values = append(values, p.addUsedPart(c, n))
		}
	}
	for _, t := range values {
		p.addParts(t)
	}
	for _, c := range values {
		for _, x := range values {
			if x.source == Arg || x.source == Result || x.source == c.source {
				p.addLookups(c, x)
			}
		}
	}
	p.addPredicates(slices.Clone(p.terms))
	slices.SortStableFunc(p.terms, p.byExplanation)
	p.linkOldTerms()
}

// byExplanation orders terms by when their values arise, except that the state before a step comes
// before its arguments. Among equals, a constant, such as a capacity, comes first.
func (p *point) byExplanation(a, b *term) int {
	return cmp.Or(
		cmp.Compare(max(a.source, Before), max(b.source, Before)),
		trueFirst(a.source != Arg, b.source != Arg),
		cmp.Compare(a.role, b.role),
		trueFirst(p.isConstant(a), p.isConstant(b)),
	)
}

// trueFirst is a comparison that sorts true before false.
func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// linkOldTerms numbers the sorted terms, and sets old in those about the state after a step.
func (p *point) linkOldTerms() {
	before := map[string]*term{}
	for i, t := range p.terms {
		t.index = i
		switch t.source {
		case Before:
			before[t.display(omitOld)] = t
		case After:
			t.old = before[t.display(omitOld)]
		}
	}
}
