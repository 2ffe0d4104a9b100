package infer

import (
	"cmp"
	"reflect"
	"slices"
)

// maxTerms bounds the terms of a point, since hypotheses grow with their square. Those that
// are derived from two values come last, and are the first to be left out.
const maxTerms = 250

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
	// nullable marks a named term that was nil in some sample, and splits a boolean one
	// under whose two values properties are inferred apart.
	nullable, splits bool
	// stale marks a buffer of which only a part is in use.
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

// root returns the first named value that the term is made of.
func (t *term) root() *leaf { return t.leaves(nil)[0] }

// as returns the term's expr, converted in Go so that it can be compared with another.
func (t *term) as(other *term) *expr {
	switch {
	case t.typ == other.typ:
		return t.expr
	case t.kind == integer && other.kind == integer && t.typ == intType:
		return t.expr
	case t.kind == integer && other.kind == integer:
		return phrase("%[1]s", "int(%[1]s)", t.expr)
	}
	return phrase("%[1]s", "float64(%[1]s)", t.expr)
}

// derive adds a term that is made from others.
func (p *point) derive(r role, typ reflect.Type, text, code, guard string, eval func(*frame) datum, from ...*term) *term {
	t := &term{expr: &expr{text: text, code: code, guard: guard}, role: r, typ: typ, kind: kindOf(typ), from: from, eval: eval}
	for _, o := range from {
		t.operands, t.source = append(t.operands, o.expr), max(t.source, o.source)
	}
	p.add(t)
	return t
}

func (p *point) add(t *term) {
	if t.kind == boolean {
		t.negation = phrase("!%[1]s", "", t.expr)
	}
	if len(p.terms) < maxTerms {
		p.terms = append(p.terms, t)
	}
}

// makeTerms derives the terms from the leaves, and puts them in the order in which they are
// explained: each by earlier ones.
func (p *point) makeTerms() {
	for _, l := range p.leaves {
		p.addNamed(&expr{leaf: l}, l.Source, l.example, l.nulls > 0, l.read, nil)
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
	rank := func(t *term) int { return int(max(t.source, Before)) } // before a step, the state explains the arguments
	slices.SortStableFunc(p.terms, func(a, b *term) int {
		return cmp.Or(rank(a)-rank(b), bit(a.source == Arg)-bit(b.source == Arg), int(a.role)-int(b.role), bit(p.fixed(b))-bit(p.fixed(a)))
	})
	before := map[string]*term{}
	for i, t := range p.terms {
		if t.index = i; t.source == Before {
			before[t.spell(always)] = t
		} else if t.source == After {
			t.twin = before[t.spell(always)]
		}
	}
}

func bit(b bool) int { return int(truth(b).n) }

// addNamed adds the terms for a leaf or a field: the value, whether it is nil, and its fields.
func (p *point) addNamed(e *expr, source Source, example datum, nullable bool, read func(*frame) datum, from []*term) {
	if nullable || example.present() && example.kind == opaque && example.typ.Kind() != reflect.Struct {
		q := &term{question: isNil, expr: phrase("%[1]s == nil", "", e), kind: boolean, typ: boolType, role: predicate, source: source, from: from, splits: true}
		q.eval = func(f *frame) datum {
			if d := read(f); d.kind != absent {
				return truth(d.kind == null)
			}
			return datum{}
		}
		p.add(q)
		q.negation = phrase("%[1]s != nil", "", e)
	}
	if !example.present() || example.typ == errorType {
		return
	}
	t := &term{expr: e, kind: example.kind, typ: example.typ, source: source, from: from, nullable: nullable, splits: example.kind == boolean}
	t.eval = func(f *frame) datum {
		if d := read(f); d.present() && d.typ == example.typ {
			return d
		}
		return datum{}
	}
	t.unwrap()
	p.add(t)
	for i, field := range example.fields {
		p.addNamed(phrase("%[1]s."+t.typ.Field(i).Name, "", t.expr), source, field, field.kind == null, func(f *frame) datum {
			if d := t.eval(f); d.present() {
				return d.fields[i]
			}
			return datum{}
		}, []*term{t})
	}
}

// unwrap writes a named term so that Go can use it as the kind that it is taken for.
func (t *term) unwrap() {
	wrap := func(code, guard string) {
		t.expr = &expr{text: "%[1]s", code: code, guard: guard, operands: []*expr{t.expr}}
	}
	if boxed(t.typ, t.nullable) {
		wrap("%[1]s.("+t.typ.String()+")", "%[1]s != nil")
	} else if t.typ.Kind() == reflect.Pointer && t.kind != opaque {
		wrap("(*%[1]s)", "%[1]s != nil")
		t.typ = t.typ.Elem()
	}
	if t.typ.Kind() == reflect.Array {
		wrap("%[1]s[:]", "")
	} else if t.kind == text && t.typ.Kind() == reflect.Slice {
		wrap("string(%[1]s)", "")
		t.typ = stringType
	}
}
