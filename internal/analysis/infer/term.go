package infer

import (
	"cmp"
	"reflect"
	"slices"
)

// maxTerms bounds the terms of a point, since hypotheses grow with their square. Those that
// are derived from two values stop at maxPairedTerms, to leave room for the simpler questions.
const maxTerms, maxPairedTerms = 300, 250

// A role says how a term came about.
type role uint8

const (
	named     role = iota // a leaf, or a field of one
	length                // of a collection or a text
	element               // of a collection, or its sum: often equal to something by chance
	predicate             // a question about other terms
)

// A term is a value that properties speak of.
type term struct {
	*expr
	index int // in its point
	kind  kind
	typ   reflect.Type
	role  role
	// source is the latest of its leaves'.
	source Source
	// from lists the terms that it is derived from.
	from []*term
	// twin is, for a term about the variables after a step, the same term before it.
	twin *term
	// negation is how the opposite of a boolean term is written.
	negation *expr
	// origin is that of a leaf or a field.
	origin *origin
	// nilOf is the term of which this one asks whether it is nil.
	nilOf *term
	// splits marks a boolean term under whose two values properties are inferred apart.
	splits bool
	// stale marks a collection of whose elements nothing is said: a buffer of which only a
	// part is in use, or one that is too large.
	stale    bool
	question question
	eval     func(*frame) datum
}

// fresh reports whether the step made the term's value.
func (t *term) fresh() bool { return t.source >= After }

// elementType returns the type of a list's elements, or of a table's keys.
func (t *term) elementType() reflect.Type {
	if t.kind == table {
		return t.typ.Key()
	}
	return t.typ.Elem()
}

// simpleElements reports whether Go's == compares a collection's elements as inference does.
func (t *term) simpleElements() bool {
	return kindOf(t.elementType()) != opaque && t.elementType().Comparable()
}

func (t *term) oversize() bool { return t.origin != nil && t.origin.oversize }

// paired reports whether a term is made of two values, as items[i] and i < n are.
func (t *term) paired() bool { return len(t.from) > 1 }

// is reports whether a boolean term has a value in a frame.
func (t *term) is(value bool, f *frame) bool {
	d := t.eval(f)
	return d.present() && (d.n != 0) == value
}

// root returns the first named value that the term is made of.
func (t *term) root() *leaf { return t.leaves(nil)[0] }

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
	return phrase("%[1]s", to+"(%[1]s)", t.expr)
}

// fitsInt reports whether a term is an integer whose every value is an int.
func (t *term) fitsInt() bool {
	k := t.typ.Kind()
	return t.kind == integer && k != reflect.Uint && k != reflect.Uint64 && k != reflect.Uintptr
}

// derive adds a term that is made from others.
func (p *point) derive(r role, typ reflect.Type, text, code, guard string, eval func(*frame) datum, from ...*term) *term {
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
		t.negation = phrase("!%[1]s", "", t.expr)
	}
	if len(p.terms) < maxPairedTerms || len(p.terms) < maxTerms && !t.paired() {
		p.terms = append(p.terms, t)
	}
}

// makeTerms derives the terms from the leaves, and puts them in the order in which they are
// explained: each by earlier ones.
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
	p.addQuestions(slices.Clone(p.terms))
	slices.SortStableFunc(p.terms, p.byExplanation)
	p.pairTwins()
}

// byExplanation orders terms by when their values arise, except that before a step the state
// explains the arguments. Among equals, a limit comes before what it limits.
func (p *point) byExplanation(a, b *term) int {
	return cmp.Or(
		cmp.Compare(max(a.source, Before), max(b.source, Before)),
		trueFirst(a.source != Arg, b.source != Arg),
		cmp.Compare(a.role, b.role),
		trueFirst(p.fixed(a), p.fixed(b)),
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

// pairTwins numbers the sorted terms, and gives those about the state after a step their twins.
func (p *point) pairTwins() {
	before := map[string]*term{}
	for i, t := range p.terms {
		t.index = i
		switch t.source {
		case Before:
			before[t.spell(always)] = t
		case After:
			t.twin = before[t.spell(always)]
		}
	}
}
