// Package value copies, compares, hashes and renders the values that users
// hand to the engine, unexported fields and cycles included.
package value

import (
	"reflect"
	"sync"
	"time"
)

// facts is what the algorithms need to know about a type.
type facts struct {
	// shallow: assignment makes an independent copy.
	shallow bool
	// bitwise: two values are equal exactly when their memory is.
	bitwise bool
	// conceals: see Contents.
	conceals bool
	// equal is the type's Equal method, if it has one. With byPointer its
	// receiver is a pointer to the type; with pointerArg so is its argument.
	equal                 reflect.Value
	byPointer, pointerArg bool
}

// known caches facts by type. Looking a method up costs microseconds.
var known sync.Map

var errorType = reflect.TypeFor[error]()

func factsOf(t reflect.Type) *facts {
	if f, ok := known.Load(t); ok {
		return f.(*facts)
	}
	f := &facts{}
	switch kind := t.Kind(); {
	case kind >= reflect.Bool && kind <= reflect.Uintptr:
		f.shallow, f.bitwise = true, true
	case kind == reflect.Array:
		elem := factsOf(t.Elem())
		f.shallow, f.bitwise = elem.shallow, elem.bitwise
	case kind == reflect.Struct:
		f.shallow, f.bitwise = true, true
		var size uintptr
		for field := range t.Fields() {
			ff := factsOf(field.Type)
			f.shallow = f.shallow && ff.shallow
			f.bitwise = f.bitwise && ff.bitwise && field.Name != "_"
			size += field.Type.Size()
		}
		f.bitwise = f.bitwise && size == t.Size() // padding holds garbage
		f.conceals = conceals(t)
	default:
		f.shallow = kind != reflect.Pointer && kind != reflect.Slice && kind != reflect.Map && kind != reflect.Interface
	}
	f.shallow = f.shallow || meansItsAddress(t)
	f.findEqual(t)
	f.bitwise = f.bitwise && !f.equal.IsValid()
	known.Store(t, f)
	return f
}

// meansItsAddress reports whether a value would lose its meaning if what it
// points to were duplicated: sentinel errors, time zones, interned values.
func meansItsAddress(t reflect.Type) bool {
	if t == reflect.TypeFor[*time.Location]() || t.PkgPath() == "unique" {
		return true
	}
	return t.Kind() == reflect.Pointer && (t.Implements(errorType) || t.Implements(reflect.TypeFor[reflect.Type]()))
}

func (f *facts) findEqual(t reflect.Type) {
	if t.Kind() == reflect.Interface {
		return
	}
	for _, receiver := range []reflect.Type{t, reflect.PointerTo(t)} {
		m, ok := receiver.MethodByName("Equal")
		if !ok || m.Type.NumIn() != 2 || m.Type.NumOut() != 1 || m.Type.Out(0).Kind() != reflect.Bool {
			continue
		}
		if arg := m.Type.In(1); receiver.AssignableTo(arg) || t.AssignableTo(arg) {
			f.equal, f.byPointer = m.Func, receiver != t
			f.pointerArg = f.byPointer && receiver.AssignableTo(arg)
			return
		}
	}
}

// Exposed makes a field of an addressable struct usable, even if it is unexported.
func Exposed(f reflect.Value) reflect.Value {
	if f.CanInterface() {
		return f
	}
	return reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem()
}

func field(v reflect.Value, i int) reflect.Value { return Exposed(v.Field(i)) }

// Addressable returns v, or a copy of it that has an address. Every algorithm
// here keeps its values addressable, so that field works.
func Addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

// reflected moves v to the heap. Callers keep it off their fast paths.
func reflected[V any](v V) reflect.Value { return reflect.ValueOf(&v).Elem() }
