package infer

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/gombat/gombat/internal/value"
	"github.com/gombat/gombat/internal/walk"
)

const (
	// maxElements is the length above which only the length of a collection is looked at.
	maxElements = 1000
	// A struct's first maxFields fields are values of their own, maxDepth structs deep.
	maxFields, maxDepth = 12, 2
)

// A kind says which properties a value can have.
type kind uint8

const (
	absent kind = iota // there is no value in this sample
	null
	boolean
	integer
	float
	text   // a string or []byte
	opaque // it can only be equal to another
	list
	table // a map
)

func (k kind) numeric() bool    { return k == integer || k == float }
func (k kind) ordered() bool    { return k.numeric() || k == text }
func (k kind) collection() bool { return k == list || k == table }

// A scalar is a value that is no collection. An integer is in both f and n, so that integers
// of all types and floats compare with each other, exactly. A collection's f is its length.
type scalar struct {
	f float64
	n int64 // also the hash of an opaque value
	s string
}

func whole(n int) scalar { return scalar{f: float64(n), n: int64(n)} }

func (a scalar) compare(b scalar) int {
	if a.f != b.f {
		return cmp.Compare(a.f, b.f)
	}
	if a.n != b.n && (a.f == 0 || a.f >= 1<<53 || a.f <= -1<<53) {
		return cmp.Compare(a.n-b.n, 0) // the difference is right even across the sign bit
	}
	return strings.Compare(a.s, b.s)
}

func (a scalar) equal(b scalar) bool {
	if a.f < b.f || a.f > b.f { // the common case, kept short enough to be inlined
		return false
	}
	return a.compare(b) == 0
}

// literal writes a scalar as Go does.
func (a scalar) literal(k kind) string {
	switch {
	case k == boolean:
		return strconv.FormatBool(a.n != 0)
	case k == text:
		return strconv.Quote(a.s)
	case k == float:
		return strconv.FormatFloat(a.f, 'g', -1, 64)
	case a.f > 0:
		return strconv.FormatUint(uint64(a.n), 10)
	}
	return strconv.FormatInt(a.n, 10)
}

// A datum is what inference keeps of a user's value. It shares no memory with that.
type datum struct {
	scalar
	kind kind
	*parts
}

// parts is what only a datum that came straight from a user's value has.
type parts struct {
	typ reflect.Type
	// elements are a list's, or a table's keys in order, with values beside them. They
	// are nil for one of more than maxElements.
	elements, values []scalar
	fields           []datum
}

func truth(b bool) datum {
	if b {
		return datum{scalar: whole(1), kind: boolean}
	}
	return datum{kind: boolean}
}

func (d datum) present() bool { return d.kind > null }

// listed reports whether the datum is a collection whose elements are known.
func (d datum) listed() bool { return d.kind.collection() && len(d.elements) == int(d.f) }

func (d datum) equal(e datum) bool {
	if d.kind.collection() && e.kind == d.kind {
		return d.scalar == e.scalar && same(d.elements, e.elements) && same(d.values, e.values)
	}
	return (d.kind == e.kind || d.kind.numeric() && e.kind.numeric()) && d.scalar.equal(e.scalar)
}

func same(a, b []scalar) bool { return slices.EqualFunc(a, b, scalar.equal) }

func has(elements []scalar, x scalar) bool { return slices.ContainsFunc(elements, x.equal) }

// kindOf returns the kind of a type's values, as elements of a collection.
func kindOf(t reflect.Type) kind {
	switch k := t.Kind(); {
	case k == reflect.Bool:
		return boolean
	case reflect.Int <= k && k <= reflect.Uintptr:
		return integer
	case k == reflect.Float32 || k == reflect.Float64:
		return float
	case k == reflect.String || k == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return text
	}
	return opaque
}

func scalarOf(v reflect.Value, k kind) scalar {
	switch {
	case k == opaque:
		return scalar{n: int64(value.HashOf(v))}
	case k == boolean:
		return truth(v.Bool()).scalar
	case k == float:
		return scalar{f: v.Float()}
	case v.Kind() == reflect.String:
		return scalar{s: v.String()}
	case k == text:
		return scalar{s: string(v.Bytes())}
	case v.CanInt():
		return scalar{f: float64(v.Int()), n: v.Int()}
	}
	return scalar{f: float64(v.Uint()), n: int64(v.Uint())}
}

var (
	intType, boolType, stringType = reflect.TypeFor[int](), reflect.TypeFor[bool](), reflect.TypeFor[string]()
	errorType, stringerType       = reflect.TypeFor[error](), reflect.TypeFor[fmt.Stringer]()

	intParts, boolParts, stringParts, errorParts = &parts{typ: intType}, &parts{typ: boolType}, &parts{typ: stringType}, &parts{typ: errorType}
)

func convert(v any) datum {
	switch v := v.(type) {
	case int: // the commonest values need neither reflection nor memory
		return datum{whole(v), integer, intParts}
	case bool:
		return datum{truth(v).scalar, boolean, boolParts}
	case string:
		return datum{scalar{s: v}, text, stringParts}
	case walk.Panic: // the engine fails the test for it
		return datum{}
	case error:
		return datum{kind: opaque, parts: errorParts}
	}
	return datumOf(reflect.ValueOf(v), maxDepth)
}

func datumOf(v reflect.Value, depth int) datum {
	switch v.Kind() {
	case reflect.Invalid:
		return datum{kind: null}
	case reflect.Interface:
		return datumOf(v.Elem(), depth)
	case reflect.Pointer, reflect.Func, reflect.Chan:
		if v.IsNil() {
			return datum{kind: null}
		}
	}
	t := v.Type()
	d := datum{kind: kindOf(t), parts: &parts{typ: t}}
	switch k := t.Kind(); {
	case d.kind != opaque:
	case k == reflect.Pointer: // to a number or a text, it is an optional one
		d.kind, v = kindOf(t.Elem()), v.Elem()
	case k == reflect.Slice || k == reflect.Array || k == reflect.Map:
		d.collect(v)
		return d
	case k == reflect.Struct && depth > 0 && !reflect.PointerTo(t).Implements(stringerType):
		for i := range min(v.NumField(), maxFields) {
			d.fields = append(d.fields, datumOf(v.Field(i), depth-1))
		}
	}
	d.scalar = scalarOf(v, d.kind)
	return d
}

func (d *datum) collect(v reflect.Value) {
	if d.kind, d.f = list, float64(v.Len()); v.Kind() == reflect.Map {
		d.kind = table
	}
	if v.Len() > maxElements {
		return
	}
	d.elements = make([]scalar, v.Len())
	elementKind := kindOf(d.typ.Elem())
	if d.kind == list {
		for i := range d.elements {
			d.elements[i] = scalarOf(v.Index(i), elementKind)
		}
		return
	}
	entries := make([][2]scalar, 0, v.Len())
	for key, element := range v.Seq2() {
		entries = append(entries, [2]scalar{scalarOf(key, kindOf(key.Type())), scalarOf(element, elementKind)})
	}
	slices.SortFunc(entries, func(a, b [2]scalar) int { return cmp.Or(a[0].compare(b[0]), a[1].compare(b[1])) })
	d.values = make([]scalar, len(entries))
	for i, entry := range entries {
		d.elements[i], d.values[i] = entry[0], entry[1]
	}
}
