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

func conceals(t reflect.Type) bool {
	return t.ConvertibleTo(syncMapType) || t.PkgPath() == "sync/atomic" && strings.HasPrefix(t.Name(), "Pointer[")
}

// Contents returns what an addressable value conceals: the pointer itself, which can be
// set, or the entries in a new map.
func Contents(v reflect.Value) reflect.Value {
	if t := v.Type(); !t.ConvertibleTo(syncMapType) {
		// The first field is an empty array of the pointer that the last field is.
		return reflect.NewAt(t.Field(0).Type.Elem(), v.Field(t.NumField()-1).Addr().UnsafePointer()).Elem()
	}
	entries := map[any]any{}
	for key, elem := range syncMapAt(v).Range {
		entries[key] = elem
	}
	return reflected(entries)
}

func syncMapAt(v reflect.Value) *sync.Map { return (*sync.Map)(v.Addr().UnsafePointer()) }

// detachContents is detach for a value that conceals them.
func (c *copier) detachContents(v reflect.Value) {
	contents := Contents(v)
	c.detach(contents)
	if entries, isMap := contents.Interface().(map[any]any); isMap {
		v.SetZero() // it shared its tree with the original
		for key, elem := range entries {
			syncMapAt(v).Store(key, elem)
		}
	}
}
