package infer

import (
	"reflect"
	"slices"
)

// equalCode returns the format of the Go code that compares two terms of this type. "" stands for ==.
func (t *term) equalCode() string {
	switch {
	case t.origin != nil && t.origin.holdsNaN() || holdsFunc(t.typ, nil):
		return noCode
	case t.kind == list && t.simpleElements():
		return "slices.Equal(%[1]s, %[2]s)"
	case t.kind.collection():
		return "len(%[1]s)+len(%[2]s) == 0 || " + deepEqual
	case t.kind == opaque:
		return deepEqual
	}
	return ""
}

const deepEqual = "reflect.DeepEqual(%[1]s, %[2]s)"

// holdsFunc reports whether a type can hold a function, which DeepEqual finds unequal to itself.
func holdsFunc(t reflect.Type, within []reflect.Type) bool {
	if slices.Contains(within, t) || len(within) > maxTypeDepth {
		return false
	}
	within = append(within, t)
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return holdsFunc(t.Elem(), within)
	case reflect.Struct:
		for field := range t.Fields() {
			if holdsFunc(field.Type, within) {
				return true
			}
		}
	}
	return t.Kind() == reflect.Func
}

// maxTypeDepth keeps holdsFunc quick for a type from which much of a library can be reached.
const maxTypeDepth = 5

// unchangedClaim says that a step does not change a term. For a named term, that includes whether
// it is nil.
func unchangedClaim(t *term) claim {
	now, old := t.origin, t.old.origin
	if now == nil || !now.nullable && !old.nullable && now.declared.Kind() != reflect.Interface {
		return equalClaim(t, t.old)
	}
	code := deepEqual
	if t.equalCode() == noCode {
		code = noCode
	}
	return claim{expr: newExpr("%[1]s == %[2]s", code, now.expr, old.expr), subject: t, test: func(vt *valueTuple) verdict {
		a, b := now.read(vt), old.read(vt)
		if a.kind == absent || b.kind == absent {
			return inapplicable
		}
		return heldIf(a.identical(b))
	}}
}

// equalClaim says that two terms are equal.
func equalClaim(t, o *term) claim {
	a, b, code := t.expr, o.expr, t.equalCode()
	if t.kind.ordered() {
		a, b = t.as(o), o.as(t)
	}
	if t.role != named && o.role == named && o.source == t.source { // size == len(items) reads better
		a, b = b, a
	}
	return pairClaim(t, o, newExpr("%[1]s == %[2]s", code, a, b), func(a, b datum) verdict {
		if a.kind.collection() && a.f == 0 && b.f == 0 {
			return heldTrivially
		}
		return heldIf(a.equal(b))
	})
}
