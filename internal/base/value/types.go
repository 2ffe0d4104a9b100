// Package value copies, compares, hashes and renders the values that users
// hand to the engine, unexported fields and cycles included.
package value

import (
	"context"
	"io"
	"reflect"
	"slices"
	"sync"
	"time"
)

// facts is what the algorithms need to know about a type.
type facts struct {
	// shallow is true if assignment makes an independent copy.
	shallow bool
	// bitwise is true if two values are equal exactly when their memory is.
	bitwise bool
	// conceals is true for an atomic.Pointer and a sync.Map. See Contents.
	conceals bool
	// errorPointer is true for a pointer type that implements error.
	errorPointer bool
	// concurrent is true if other goroutines may be using a value of the type. See isConcurrent.
	concurrent bool
	// equal is the type's Equal method, if it has one. With byPointer its
	// receiver is a pointer to the type; with pointerArg so is its argument.
	equal                 reflect.Value
	byPointer, pointerArg bool
}

// factsByType caches facts by type. Looking a method up costs microseconds.
var factsByType sync.Map

var errorType = reflect.TypeFor[error]()

func factsOf(t reflect.Type) *facts {
	if f, ok := factsByType.Load(t); ok {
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
		f.bitwise = f.bitwise && size == t.Size() // Padding may hold any bytes.
		f.conceals = isConcealing(t)
	default:
		f.shallow = kind != reflect.Pointer && kind != reflect.Slice && kind != reflect.Map && kind != reflect.Interface
	}
	f.shallow = f.shallow || isComparedByAddress(t)
	f.errorPointer = t.Kind() == reflect.Pointer && t.Implements(errorType)
	f.concurrent = isConcurrent(t)
	f.findEqual(t)
	f.bitwise = f.bitwise && !f.equal.IsValid()
	factsByType.Store(t, f)
	return f
}

// isComparedByAddress reports whether a value would lose its meaning if what it
// points to were duplicated: time zones, interned values and types.
func isComparedByAddress(t reflect.Type) bool {
	if t == reflect.TypeFor[*time.Location]() || t.PkgPath() == "unique" {
		return true
	}
	return t.Kind() == reflect.Pointer && t.Implements(reflect.TypeFor[reflect.Type]())
}

// isConcurrent reports whether a type is, or has among its own fields, a lock, an atomic, a channel,
// a context, or an interface such as net.Conn that can be closed.
func isConcurrent(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Chan:
		return true
	case reflect.Interface:
		return t.Implements(reflect.TypeFor[io.Closer]()) || t.Implements(reflect.TypeFor[context.Context]())
	case reflect.Pointer:
		return synchronizes(t.Elem())
	case reflect.Array:
		return factsOf(t.Elem()).concurrent
	case reflect.Struct:
		for field := range t.Fields() {
			if factsOf(field.Type).concurrent {
				return true
			}
		}
	}
	return synchronizes(t)
}

// synchronizes reports whether a type is one of the standard library's means of synchronization.
// Package internal/poll has the lock of every file and socket.
func synchronizes(t reflect.Type) bool {
	return slices.Contains([]string{"sync", "sync/atomic", "internal/sync", "internal/poll"}, t.PkgPath())
}

// reachesConcurrent reports whether a value is a struct that other goroutines may be using, or
// refers directly to such structs.
func reachesConcurrent(t reflect.Type) bool {
	if kind := t.Kind(); kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map {
		t = t.Elem()
	}
	return t.Kind() == reflect.Struct && factsOf(t).concurrent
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

// reflected returns an addressable copy of v. It allocates, so fast paths must not call it.
func reflected[V any](v V) reflect.Value { return reflect.ValueOf(&v).Elem() }
