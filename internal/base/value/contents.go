package value

import (
	"reflect"
	"strings"
	"sync"
)

// An atomic.Pointer and a sync.Map hold their contents behind unsafe pointers, which
// reflection cannot follow. They are copied, compared and shown by those contents.

var syncMapType = reflect.TypeFor[sync.Map]()

// Conceals reports whether a type is an atomic.Pointer or a sync.Map.
func Conceals(t reflect.Type) bool { return factsOf(t).conceals }

func isConcealing(t reflect.Type) bool {
	return t.ConvertibleTo(syncMapType) || t.PkgPath() == "sync/atomic" && strings.HasPrefix(t.Name(), "Pointer[")
}

// Contents returns what an addressable atomic.Pointer or sync.Map holds. For the first, that is
// the pointer itself, which can be set. For the second, it is a new map with the entries.
func Contents(v reflect.Value) reflect.Value {
	if t := v.Type(); !t.ConvertibleTo(syncMapType) {
		// In an atomic.Pointer[T], the first field has the type [0]*T, and the last holds the pointer.
		return reflect.NewAt(t.Field(0).Type.Elem(), v.Field(t.NumField()-1).Addr().UnsafePointer()).Elem()
	}
	entries := map[any]any{}
	for key, elem := range syncMapAt(v).Range {
		entries[key] = elem
	}
	return reflected(entries)
}

func syncMapAt(v reflect.Value) *sync.Map { return (*sync.Map)(v.Addr().UnsafePointer()) }

// copyContents is copyInPlace for an atomic.Pointer or a sync.Map.
func (c *copier) copyContents(v reflect.Value) {
	contents := Contents(v)
	c.copyInPlace(contents)
	if entries, isMap := contents.Interface().(map[any]any); isMap {
		v.SetZero() // It shared its internal nodes with the original.
		for key, elem := range entries {
			syncMapAt(v).Store(key, elem)
		}
	}
}
