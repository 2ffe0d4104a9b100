package infer

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"

	"github.com/gombat/gombat/internal/analysis/statekey"
	"github.com/gombat/gombat/internal/base/value"
	"github.com/gombat/gombat/internal/engine/walk"
)

const (
	// maxElements is the length above which only the length of a collection is looked at.
	maxElements = 1000
	// The first maxFields fields of a struct count as separate values, down to maxDepth nested structs.
	maxFields, maxDepth = 12, 2
)

var (
	intType      = reflect.TypeFor[int]()
	boolType     = reflect.TypeFor[bool]()
	stringType   = reflect.TypeFor[string]()
	anyType      = reflect.TypeFor[any]()
	errorType    = reflect.TypeFor[error]()
	stringerType = reflect.TypeFor[fmt.Stringer]()

	intDetails    = &details{typ: intType}
	boolDetails   = &details{typ: boolType}
	stringDetails = &details{typ: stringType}

	// someError stands for every error, since properties only ask whether an error is nil.
	someError = datum{kind: opaque, details: &details{typ: errorType}}
)

// convert makes a datum of a user's value.
func convert(v any) datum {
	switch v := v.(type) {
	case nil:
		return datum{kind: null}
	case int: // the commonest values need neither reflection nor memory
		return datum{intScalar(v), integer, intDetails}
	case bool:
		return datum{boolDatum(v).scalar, boolean, boolDetails}
	case string:
		return datum{scalar{s: v}, text, stringDetails}
	case walk.Panic: // the engine fails the test for it
		return datum{}
	}
	return datumOf(reflect.ValueOf(v), maxDepth)
}

// datumOf converts a value, and the fields of depth levels of structs.
func datumOf(v reflect.Value, depth int) datum {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if !v.IsValid() || nilable(v.Type()) && v.IsNil() {
		return datum{kind: null}
	}
	t := v.Type()
	d := datum{kind: kindOf(t), details: &details{typ: t}}
	switch k := t.Kind(); {
	case d.kind != opaque:
	case t.Implements(errorType):
		return someError
	case k == reflect.Pointer && kindOf(t.Elem()) != opaque: // an optional number or text
		d.kind, v = kindOf(t.Elem()), v.Elem()
	case k == reflect.Slice || k == reflect.Array || k == reflect.Map:
		d.setElements(v)
		return d
	case k == reflect.Struct && depth > 0 && !reflect.PointerTo(t).Implements(stringerType):
		d.fields = fieldsOf(v, depth-1)
	}
	d.scalar = scalarOf(v, d.kind)
	return d
}

func fieldsOf(v reflect.Value, depth int) []datum {
	v = value.Addressable(v)
	fields := make([]datum, min(v.NumField(), maxFields))
	for i := range fields {
		fields[i] = datumOf(value.Exposed(v.Field(i)), depth)
	}
	return fields
}

// nilable reports whether a type can be nil. Slices and maps do not count: nil is just an empty one.
func nilable(t reflect.Type) bool {
	k := t.Kind()
	return k == reflect.Pointer || k == reflect.Interface || k == reflect.Func || k == reflect.Chan
}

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
		return scalar{n: int64(hashOf(v))}
	case k == boolean:
		return boolDatum(v.Bool()).scalar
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

// hashOf combines two hashes, since each misses changes that the other sees: value.HashOf stops at
// a small depth, and a statekey.Sequence leaves out readings of the clock.
func hashOf(v reflect.Value) uint64 {
	sequence := statekey.Sequence{ByValue: true}
	sequence.Add(v)
	sum := sequence.Sum()
	return value.Mix(value.HashOf(v), binary.LittleEndian.Uint64(sum[:]))
}

// setElements fills in the datum from a slice, an array or a map.
func (d *datum) setElements(v reflect.Value) {
	d.kind, d.f = list, float64(v.Len())
	if v.Kind() == reflect.Map {
		d.kind = mapping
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
	type entry struct{ key, value scalar }
	entries := make([]entry, 0, v.Len())
	for key, element := range v.Seq2() {
		entries = append(entries, entry{scalarOf(key, kindOf(key.Type())), scalarOf(element, elementKind)})
	}
	// NaN can be a key many times.
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(a.key.compare(b.key), a.value.compare(b.value)) })
	d.values = make([]scalar, len(entries))
	for i, e := range entries {
		d.elements[i], d.values[i] = e.key, e.value
	}
}
