package value

import (
	"reflect"
	"unsafe"
)

// A copier makes deep copies that keep the original's cycles and aliasing.
type copier struct {
	copies map[reference]reflect.Value
}

type reference struct {
	to  unsafe.Pointer
	len int
	typ reflect.Type
}

// detach replaces everything that the addressable v refers to by copies.
func (c *copier) detach(v reflect.Value) {
	if f := factsOf(v.Type()); f.shallow {
		return
	} else if f.conceals {
		c.detachContents(v)
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			c.detach(field(v, i))
		}
	case reflect.Array:
		c.detachElements(v)
	case reflect.Interface:
		if !v.IsNil() {
			held := Addressable(v.Elem())
			c.detach(held)
			v.Set(held)
		}
	default:
		if !v.IsNil() {
			v.Set(c.duplicate(v))
		}
	}
}

func (c *copier) detachElements(v reflect.Value) {
	if !factsOf(v.Type().Elem()).shallow {
		for i := range v.Len() {
			c.detach(v.Index(i))
		}
	}
}

// duplicate returns the copy of a pointer, slice or map.
func (c *copier) duplicate(v reflect.Value) reflect.Value {
	if dup, ok := c.copies[referenceOf(v)]; ok {
		return dup
	}
	var dup reflect.Value
	switch v.Kind() {
	case reflect.Pointer:
		dup = reflect.New(v.Type().Elem())
		dup.Elem().Set(v.Elem())
		c.remember(v, dup)
		c.rememberFields(v.Elem(), dup.Elem())
		c.detach(dup.Elem())
	case reflect.Slice:
		dup = reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		reflect.Copy(dup, v)
		c.remember(v, dup)
		c.detachElements(dup)
	default:
		dup = reflect.MakeMapWithSize(v.Type(), v.Len())
		c.remember(v, dup)
		// Keys stay as they are: a pointer used as a key means its address.
		for key, elem := range v.Seq2() {
			elem = Addressable(elem)
			c.detach(elem)
			dup.SetMapIndex(key, elem)
		}
	}
	return dup
}

func (c *copier) remember(v, dup reflect.Value) {
	if c.copies == nil {
		c.copies = map[reference]reflect.Value{}
	}
	c.copies[referenceOf(v)] = dup
}

// rememberFields makes pointers into a struct, such as those to the sentinel of
// a linked list, point into its copy.
func (c *copier) rememberFields(v, dup reflect.Value) {
	if v.Kind() != reflect.Struct {
		return
	}
	for i := range v.NumField() {
		if v.Field(i).Kind() == reflect.Struct {
			c.remember(field(v, i).Addr(), field(dup, i).Addr())
			c.rememberFields(field(v, i), field(dup, i))
		}
	}
}

func referenceOf(v reflect.Value) reference {
	r := reference{to: v.UnsafePointer(), typ: v.Type()}
	if v.Kind() == reflect.Slice {
		r.len = v.Len()
	}
	return r
}
