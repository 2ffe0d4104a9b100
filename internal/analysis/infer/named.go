package infer

import (
	"path"
	"reflect"
	"slices"
	"strings"
)

// A shape is what all the suite's values of a leaf, or of a field, have in common.
type shape struct {
	// example is the first value that was not nil.
	example  datum
	nullable bool
	// mixed says that the values had several types, and nan that one was or held a NaN. In either
	// case they are only compared for equality.
	mixed, nan bool
	// oversize says that one was a collection of more than maxElements.
	oversize bool
	fields   []shape
}

func (s *shape) include(d datum) {
	if !d.present() {
		s.nullable = s.nullable || d.kind == null
		return
	}
	if !s.example.present() {
		s.example, s.fields = d, make([]shape, len(d.fields))
	}
	s.nan = s.nan || d.isNaN() || slices.ContainsFunc(d.elements, scalar.isNaN) || slices.ContainsFunc(d.values, scalar.isNaN)
	s.oversize = s.oversize || d.kind.collection() && !d.elementsKnown()
	if d.typ != s.example.typ {
		s.mixed = true
		return
	}
	for i, field := range d.fields {
		s.fields[i].include(field)
	}
}

// holdsNaN reports whether Go would find one of the values to differ from itself.
func (s *shape) holdsNaN() bool {
	return s.nan || slices.ContainsFunc(s.fields, func(field shape) bool { return field.holdsNaN() })
}

// likelyType returns the type that a choice or a result was declared with, as far as its values tell.
func (s *shape) likelyType() reflect.Type {
	if !s.example.present() || s.mixed || s.nullable && !nilable(s.example.typ) {
		return anyType
	}
	return s.example.typ
}

// An origin says where a named term's value is read from: a leaf, or a field of another term.
type origin struct {
	*expr
	*shape
	// declared is its type in the source, which may be an interface.
	declared reflect.Type
	source   Source
	from     []*term
	read     func(*valueTuple) datum
}

// addNamed adds the terms for a leaf or a field: whether it is nil, the value, and its fields.
func (p *point) addNamed(o *origin) {
	t := &term{expr: o.expr, origin: o, kind: o.example.kind, source: o.source, from: o.from, ignoreElements: o.oversize}
	if o.nullable || o.example.kind == opaque && nilable(o.example.typ) && nilable(o.declared) {
		p.addIsNil(t)
	}
	if !o.example.present() || o.example.typ == errorType || o.oversize && (o.mixed || o.nan) {
		return
	}
	if o.mixed || o.nan {
		t.kind, t.typ, t.eval = opaque, o.declared, o.digest
	} else {
		t.typ, t.splitter, t.eval = o.example.typ, t.kind == boolean, o.typed
		t.unwrap()
	}
	if o.nullable {
		t.wrap("", t.nilGuard())
		t.optional = true
	}
	p.add(t)
	// An interface may hold a struct of a type that the model cannot name.
	if o.declared.Kind() == reflect.Struct {
		p.addFields(t)
	}
}

// typed reads the value, unless it is nil or of a type that the suite has not shown.
func (o *origin) typed(vt *valueTuple) datum {
	if d := o.read(vt); d.present() && d.typ == o.example.typ {
		return d
	}
	return datum{}
}

func (o *origin) digest(vt *valueTuple) datum {
	if d := o.read(vt); d.present() {
		return d.digest()
	}
	return datum{}
}

func (p *point) addIsNil(t *term) {
	o := t.origin
	q := &term{predicateKind: isNil, nilOf: t, expr: newExpr("%[1]s == nil", "", o.expr), kind: boolean, typ: boolType, role: predicate, source: o.source, from: o.from, splitter: true}
	q.eval = func(vt *valueTuple) datum {
		if d := o.read(vt); d.kind != absent {
			return boolDatum(d.kind == null)
		}
		return datum{}
	}
	p.add(q)
	q.negation = newExpr("%[1]s != nil", "", o.expr)
}

func (p *point) addFields(t *term) {
	for i := range t.origin.fields {
		field := t.typ.Field(i)
		if field.Name == "_" {
			continue
		}
		e := newExpr("%[1]s."+field.Name, "", t.expr)
		if !field.IsExported() {
			e.private = packageName(t.typ, field)
		}
		p.addNamed(&origin{e, &t.origin.fields[i], field.Type, t.source, []*term{t}, func(vt *valueTuple) datum {
			if d := t.eval(vt); d.present() {
				return d.fields[i]
			}
			return datum{}
		}})
	}
}

// packageName returns the name of the package that declares an unexported field.
func packageName(owner reflect.Type, field reflect.StructField) string {
	if owner.PkgPath() != field.PkgPath {
		return path.Base(field.PkgPath)
	}
	name, _, _ := strings.Cut(owner.String(), ".")
	return name
}

// unwrap adds to a named term's Go code the type assertion, dereference or conversion that its kind needs.
func (t *term) unwrap() {
	if t.origin.declared.Kind() == reflect.Interface && t.kind != opaque {
		name := strings.ReplaceAll(t.typ.String(), "%", "%%")
		t.wrap("%[1]s.("+name+")", "reflect.TypeOf(%[1]s) == reflect.TypeFor["+name+"]()")
		if t.typ.Kind() == reflect.Array { // it has no address to be sliced by
			t.code = noCode
		}
	}
	if t.typ.Kind() == reflect.Pointer && t.kind != opaque {
		t.wrap("(*%[1]s)", "%[1]s != nil")
		t.typ = t.typ.Elem()
	}
	if t.typ.Kind() == reflect.Array {
		t.wrap("%[1]s[:]", "")
	}
	t.unwrapBytes()
}

// nilGuard returns the guard that a term which may be nil still needs once it is unwrapped.
func (t *term) nilGuard() string {
	if t.kind == opaque {
		return "%[1]s != nil"
	}
	return ""
}

// unwrapBytes lets Go compare a []byte as a text.
func (t *term) unwrapBytes() {
	if t.kind == text && t.typ.Kind() == reflect.Slice {
		t.wrap("string(%[1]s)", "")
	}
}

// wrap changes a term's Go form, and not its text.
func (t *term) wrap(code, guard string) {
	t.expr = &expr{text: "%[1]s", code: code, guard: guard, operands: []*expr{t.expr}}
}
