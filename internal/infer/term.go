package infer

import (
	"cmp"
	"math"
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
	eval             func(*frame) datum
}

var intType, boolType = reflect.TypeFor[int](), reflect.TypeFor[bool]()

// fresh reports whether the step made the term's value.
func (t *term) fresh() bool { return t.source >= After }

// elementType returns the type of a list's elements, or of a table's keys.
func (t *term) elementType() reflect.Type {
	if t.kind == table {
		return t.typ.Key()
	}
	return t.typ.Elem()
}

// holds reports whether a term is a collection that another could be an element of.
func (t *term) holds(x *term) bool {
	return t.kind.collection() && t.elementType() == x.typ && x.kind != boolean
}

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
		return cmp.Or(rank(a)-rank(b), bit(a.source == Arg)-bit(b.source == Arg), int(a.role)-int(b.role))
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
		isNil := &term{expr: phrase("%[1]s == nil", "", e), kind: boolean, typ: boolType, role: predicate, source: source, from: from, splits: true}
		isNil.eval = func(f *frame) datum {
			d := read(f)
			return datum{scalar: truth(d.kind == null).scalar, kind: min(d.kind, 1) * boolean}
		}
		p.add(isNil)
		isNil.negation = phrase("%[1]s != nil", "", e)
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
		t.typ = stringType.typ
	}
}

// addParts adds a collection's or a text's length, and a list's outstanding elements.
func (p *point) addParts(c *term) {
	if c.kind != text && !c.kind.collection() || c.source == State {
		return
	}
	p.derive(length, intType, "len(%[1]s)", "", "", func(f *frame) datum {
		d := c.eval(f)
		return datum{scalar: whole(int(d.f) + len(d.s)), kind: min(d.kind, 1) * integer}
	}, c)
	if c.kind != list {
		return
	}
	k := kindOf(c.typ.Elem())
	part := func(text, code string, of func([]scalar) scalar) {
		p.derive(element, c.typ.Elem(), text, code, "len(%[1]s) > 0", func(f *frame) datum {
			if d := c.eval(f); d.listed() && len(d.elements) > 0 {
				return datum{scalar: of(d.elements), kind: k}
			}
			return datum{}
		}, c)
	}
	part("%[1]s[0]", "", func(e []scalar) scalar { return e[0] })
	part("last(%[1]s)", "%[1]s[len(%[1]s)-1]", func(e []scalar) scalar { return e[len(e)-1] })
	if k.ordered() && c.typ.Elem().Kind() != reflect.Slice {
		part("min(%[1]s)", "slices.Min(%[1]s)", func(e []scalar) scalar { return slices.MinFunc(e, scalar.compare) })
		part("max(%[1]s)", "slices.Max(%[1]s)", func(e []scalar) scalar { return slices.MaxFunc(e, scalar.compare) })
	}
	if k == integer {
		part("sum(%[1]s)", noCode, func(e []scalar) scalar {
			total := 0
			for _, x := range e {
				total += int(x.n)
			}
			return whole(total)
		})
	}
}

// addLookups adds what a collection says about a value: whether it has it, and what is there.
func (p *point) addLookups(c, x *term) {
	// A result is explained by the state, never the other way round.
	key := x.source != Result
	switch {
	case c.kind == table && c.holds(x) && key:
		p.derive(element, c.typ.Elem(), "%[1]s[%[2]s]", "", hasKey, func(f *frame) datum {
			if d, k := c.eval(f), x.eval(f); d.listed() && k.present() {
				if i, found := slices.BinarySearchFunc(d.elements, k.scalar, scalar.compare); found {
					return datum{scalar: d.values[i], kind: kindOf(c.typ.Elem())}
				}
			}
			return datum{}
		}, c, x)
	case c.kind == list && x.kind == integer && x.source == Arg:
		p.addIndex(c, x, 0, "%[1]s[%[2]s]", "%[2]s >= 0 && int(%[2]s) < len(%[1]s)")
	case c.kind == list && x.kind == integer && key: // a count of the places in use
		p.addIndex(c, x, -1, "%[1]s[%[2]s-1]", "%[2]s > 0 && int(%[2]s) <= len(%[1]s)")
	}
	if !c.holds(x) || x.source == c.source {
		return
	}
	code := "slices.Contains(%[1]s, %[2]s)"
	if c.kind == table {
		code = hasKey
	} else if x.kind == opaque || c.elementType().Kind() == reflect.Slice {
		code = noCode
	}
	in := p.derive(predicate, boolType, "%[2]s in %[1]s", code, "", func(f *frame) datum {
		if d, e := c.eval(f), x.eval(f); d.listed() && e.present() {
			return truth(has(d.elements, e.scalar))
		}
		return datum{}
	}, c, x)
	in.negation, in.splits = phrase("%[2]s not in %[1]s", "!%[3]s", c.expr, x.expr, in.expr), !in.fresh()
}

const hasKey = "slices.Contains(slices.Collect(maps.Keys(%[1]s)), %[2]s)"

func (p *point) addIndex(c, x *term, offset float64, text, guard string) {
	p.derive(element, c.typ.Elem(), text, "", guard, func(f *frame) datum {
		if d, i := c.eval(f), x.eval(f); d.listed() && i.present() && 0 <= i.f+offset && i.f+offset < d.f {
			return datum{scalar: d.elements[int(i.f+offset)], kind: kindOf(c.typ.Elem())}
		}
		return datum{}
	}, c, x)
}

// addQuestions adds the predicates that code commonly branches on, and those that show
// which branch it took.
func (p *point) addQuestions(terms []*term) {
	// Where a flag or an error says how a call went, no value of another result does.
	flagged := slices.ContainsFunc(terms, func(t *term) bool { return t.source >= Result && t.splits })
	for _, t := range terms {
		l := t.leaves(nil)[0]
		state := t.source == Before || p.transition == anyTime && t.source == After
		switch {
		case t.source == State:
			for _, s := range p.graph.States {
				p.addIs(t, scalar{s: s.Name}).splits = true
			}
		case t.role > length:
		case t.source == Result && t.leaf != nil && !flagged && t.kind.ordered() && sentinel(l.least, t.kind):
			p.addIs(t, l.least).splits = true
		case t.source == Result && t.leaf != nil && !flagged && t.kind.numeric() && l.most.f >= math.MaxInt32:
			p.addIs(t, l.most).splits = true
		case state && t.kind == integer:
			p.addIs(t, scalar{}).splits = p.transition != anyTime
			p.addLimits(t, terms)
		}
	}
}

// sentinel reports whether the least value of a result may stand for "none".
func sentinel(least scalar, k kind) bool {
	return k == text && least.s == "" || k.numeric() && (least.f == 0 || least.f == -1 || least.f <= math.MinInt32)
}

func (p *point) addIs(t *term, c scalar) *term {
	is := p.derive(predicate, boolType, "%[1]s == %[2]s", "", "", func(f *frame) datum {
		if d := t.eval(f); d.present() {
			return truth(d.scalar.equal(c))
		}
		return datum{}
	}, t)
	is.operands = append(is.operands, verbatim(c.literal(t.kind)))
	is.negation = phrase("%[1]s != %[2]s", "", is.operands...)
	return is
}

// addLimits asks of a number in the state whether it has reached another, as a size does a
// capacity, and whether an argument is within it, as an index or an amount has to be.
func (p *point) addLimits(n *term, terms []*term) {
	ask := func(x *term, yes, no string, holds func(order int) bool) *term {
		q := p.derive(predicate, boolType, "%[1]s "+yes+" %[2]s", "", "", func(f *frame) datum {
			if a, b := x.eval(f), n.eval(f); a.present() && b.present() {
				return truth(holds(a.compare(b.scalar)))
			}
			return datum{}
		}, x, n)
		q.operands = []*expr{x.as(n), n.as(x)}
		q.negation = phrase("%[1]s "+no+" %[2]s", "", q.operands...)
		return q
	}
	for _, x := range terms {
		switch {
		case x.kind != integer || x.role != named:
		case x.source == Arg:
			ask(x, "<", ">=", func(order int) bool { return order < 0 })
			ask(x, "<=", ">", func(order int) bool { return order <= 0 })
		case x.source == SetupArg || x.source == n.source && slices.Index(terms, x) < slices.Index(terms, n):
			ask(x, "==", "!=", func(order int) bool { return order == 0 }).splits = p.transition != anyTime
		}
	}
}
