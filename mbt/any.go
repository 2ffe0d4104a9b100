package mbt

import (
	"fmt"
	"math"
	"reflect"
	"sync"
	"time"
	"unsafe"

	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
)

// Any draws a value of any type that is made of booleans, numbers, strings, [time.Time],
// pointers, slices, arrays, maps and structs. It may be recursive.
//
// Integers take their type's whole range, and floats include NaN, the infinities and -0. Strings
// are those of [T.Text]. A pointer, slice or map may be nil, and a slice or map also empty. Of a
// struct, only the exported fields are drawn. The value shrinks toward the zero value.
//
// The test fails if the type has a part that cannot be made: a channel, a function, an interface,
// or a struct whose fields are all unexported. The message names the field.
func Any[V any](t *T, name string) V {
	g, err := generatorOf(reflect.TypeFor[V]())
	if err != nil {
		t.engine().Abort(tb.Misuse, "Any(%q): %v; write a generator for that type", name, err)
	}
	var v V
	first := t.drawing().NextValue()
	g.fill(t, name, reflect.ValueOf(&v).Elem())
	if g.hasParts {
		return built(t, first, v)
	}
	return v
}

// anyLength is the greatest length of a slice, map or string that Any draws.
const anyLength = 256

// A generator draws the values of one type.
type generator struct {
	// fill sets v, which is the zero value.
	fill     func(t *T, name string, v reflect.Value)
	hasParts bool
}

// id identifies the generator to the search.
func (g *generator) id() uintptr { return uintptr(unsafe.Pointer(g)) }

// generators caches what depends only on a type.
var generators sync.Map

func generatorOf(typ reflect.Type) (*generator, error) {
	if g, known := generators.Load(typ); known {
		return g.(*generator), nil
	}
	g, err := generatorMaker{}.make(typ, typ.String())
	if err == nil {
		generators.Store(typ, g)
	}
	return g, err
}

// A generatorMaker has the generators that are made or begun, so that a recursive type ends.
type generatorMaker map[reflect.Type]*generator

// make returns the generator of a type. path names the place of that type, for an error.
func (m generatorMaker) make(typ reflect.Type, path string) (g *generator, err error) {
	if known := m[typ]; known != nil {
		return known, nil
	}
	g = &generator{fill: singleFill(typ)}
	m[typ] = g
	if g.fill != nil {
		return g, nil
	}
	g.hasParts = true
	switch typ.Kind() {
	case reflect.Complex64, reflect.Complex128:
		g.fill = g.complexFill(typ)
	case reflect.Struct:
		g.fill, err = m.structFill(g, typ, path)
	case reflect.Array:
		g.fill, err = m.listFill(g, typ, path)
	case reflect.Pointer, reflect.Slice, reflect.Map:
		g.fill, err = m.optionalFill(g, typ, path)
	default:
		err = fmt.Errorf("%s is of type %v, which cannot be drawn", path, typ)
	}
	return g, err
}

type fill = func(t *T, name string, v reflect.Value)

// singleFill returns the fill of a type that is drawn as one choice, or nil.
func singleFill(typ reflect.Type) fill {
	zero := reflect.Zero(typ)
	switch {
	case typ == reflect.TypeFor[time.Duration]():
		return func(t *T, name string, v reflect.Value) {
			v.SetInt(int64(t.Duration(name, math.MinInt64, math.MaxInt64)))
		}
	case typ.Kind() == reflect.Struct && typ.ConvertibleTo(reflect.TypeFor[time.Time]()):
		return func(t *T, name string, v reflect.Value) {
			*(*time.Time)(v.Addr().UnsafePointer()) = t.single(name, trace.Time, 0, 0).Time()
		}
	case typ.Kind() == reflect.Bool:
		return func(t *T, name string, v reflect.Value) { v.SetBool(t.Bool(name)) }
	case typ.Kind() == reflect.String:
		return func(t *T, name string, v reflect.Value) { v.SetString(t.Text(name, 0, anyLength)) }
	case zero.CanInt():
		greatest := uint64(math.MaxInt64) >> (64 - typ.Bits())
		return func(t *T, name string, v reflect.Value) {
			v.SetInt(int64(t.single(name, trace.Int, ^greatest, greatest).Num))
		}
	case zero.CanUint():
		greatest := uint64(math.MaxUint64) >> (64 - typ.Bits())
		return func(t *T, name string, v reflect.Value) { v.SetUint(t.Uint64(name, 0, greatest)) }
	case zero.CanFloat():
		return func(t *T, name string, v reflect.Value) { v.SetFloat(t.anyFloat(name, typ.Bits())) }
	}
	return nil
}

func (t *T) single(name string, kind trace.Kind, lo, hi uint64) *trace.Choice {
	c := t.drawing().Ask(name, kind, lo, hi)
	t.engine().Answer(c)
	return c
}

func (t *T) anyFloat(name string, bits int) float64 {
	kind := trace.Float
	if bits == 32 {
		kind = trace.Float32
	}
	return math.Float64frombits(t.single(name, kind, math.Float64bits(math.Inf(-1)), math.Float64bits(math.Inf(1))).Num)
}

func (g *generator) complexFill(typ reflect.Type) fill {
	return func(t *T, name string, v reflect.Value) {
		defer t.engine().EndValue(t.drawing().BeginValue(name, trace.Group, 0, 0, g.id()))
		v.SetComplex(complex(t.anyFloat("real", typ.Bits()/2), t.anyFloat("imag", typ.Bits()/2)))
	}
}

// A drawnField is an exported field of a struct, or of a struct that is embedded in it.
type drawnField struct {
	name  string
	index []int
	*generator
}

func (m generatorMaker) structFill(g *generator, typ reflect.Type, path string) (fill, error) {
	fields, err := m.fieldsOf(typ, nil, path)
	// Such a type would always be zero, and so would seem to be tested when it is not.
	if err == nil && fields == nil && typ.Size() > 0 && typ.PkgPath() != "sync" {
		err = fmt.Errorf("%s is of type %v, which has no exported fields", path, typ)
	}
	return func(t *T, name string, v reflect.Value) {
		defer t.engine().EndValue(t.drawing().BeginValue(name, trace.Group, 0, 0, g.id()))
		for _, f := range fields {
			f.fill(t, f.name, v.FieldByIndex(f.index))
		}
	}, err
}

func (m generatorMaker) fieldsOf(typ reflect.Type, outer []int, path string) (fields []drawnField, err error) {
	for f := range typ.Fields() {
		index := append(outer[:len(outer):len(outer)], f.Index...)
		var more []drawnField
		switch {
		case f.IsExported():
			more = []drawnField{{name: f.Name, index: index}}
			more[0].generator, err = m.make(f.Type, path+"."+f.Name)
		case f.Anonymous && f.Type.Kind() == reflect.Struct:
			more, err = m.fieldsOf(f.Type, index, path)
		}
		if err != nil {
			return nil, err
		}
		fields = append(fields, more...)
	}
	return fields, nil
}

// optionalFill returns the fill of a type that may be nil.
func (m generatorMaker) optionalFill(g *generator, typ reflect.Type, path string) (fill, error) {
	var present fill
	var err error
	switch {
	case typ.Kind() == reflect.Pointer:
		present, err = m.pointerFill(g, typ, path)
	case typ.Kind() == reflect.Map:
		present, err = m.mapFill(g, typ, path)
	case typ.Elem().Kind() == reflect.Uint8:
		present = func(t *T, name string, v reflect.Value) { v.SetBytes(t.Bytes(name, 0, anyLength)) }
	default:
		present, err = m.listFill(g, typ, path)
	}
	return func(t *T, name string, v reflect.Value) {
		optional := t.drawing().BeginValue(name, trace.Optional, 0, 1, g.id())
		defer t.engine().EndValue(optional)
		if optional.Len > 0 {
			present(t, name, v)
		}
	}, err
}

func (m generatorMaker) pointerFill(g *generator, typ reflect.Type, path string) (fill, error) {
	target, err := m.make(typ.Elem(), path)
	kind := typ.Elem().Kind()
	return func(t *T, name string, v reflect.Value) {
		v.Set(reflect.New(typ.Elem()))
		// Without a level in between, a file could not say which of the two is nil.
		if kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map {
			defer t.engine().EndValue(t.drawing().BeginValue(name, trace.Group, 0, 0, g.id()))
			name = "target"
		}
		target.fill(t, name, v.Elem())
	}, err
}

// listFill returns the fill of an array, or of a slice that is not nil.
func (m generatorMaker) listFill(g *generator, typ reflect.Type, path string) (fill, error) {
	element, err := m.make(typ.Elem(), path+"[]")
	minLen, maxLen := 0, anyLength
	if typ.Kind() == reflect.Array {
		minLen, maxLen = typ.Len(), typ.Len()
	}
	return func(t *T, name string, v reflect.Value) {
		list := t.drawing().BeginValue(name, trace.List, minLen, maxLen, g.id())
		defer t.engine().EndValue(list)
		if typ.Kind() == reflect.Slice {
			v.Set(reflect.MakeSlice(typ, list.Len, list.Len))
		}
		for i := range list.Len {
			element.fill(t, "element", v.Index(i))
		}
	}, err
}

func (m generatorMaker) mapFill(g *generator, typ reflect.Type, path string) (fill, error) {
	key, err := m.make(typ.Key(), path+"[key]")
	if err != nil {
		return nil, err
	}
	element, err := m.make(typ.Elem(), path+"[]")
	return func(t *T, name string, v reflect.Value) {
		entries := t.drawing().BeginValue(name, trace.Map, 0, anyLength, g.id())
		defer t.engine().EndValue(entries)
		v.Set(reflect.MakeMap(typ))
		k, e := reflect.New(typ.Key()).Elem(), reflect.New(typ.Elem()).Elem()
		add := func() {
			defer t.engine().EndValue(t.drawing().BeginValue("", trace.Group, 0, 0, g.id()))
			k.SetZero()
			e.SetZero()
			key.fill(t, "key", k)
			element.fill(t, "value", e)
			v.SetMapIndex(k, e)
		}
		for i := 0; i < entries.Len && v.Len() < anyLength; i++ {
			add()
		}
	}, err
}
