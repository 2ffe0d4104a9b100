package value

import (
	"reflect"
	"unsafe"
)

// A copier makes deep copies that keep the original's cycles and aliasing. A copy shares two
// kinds of pointer with the original, because programs compare them by address: errors, and
// pointers in the keys of maps.
type copier struct {
	// Most values have few references, and first spares them a map.
	first [4]struct {
		reference
		dup reflect.Value
	}
	count  int
	copies map[reference]reflect.Value
	// onError, if set, is given each error pointer, and returns what the copy has in its place.
	onError func(p reflect.Value, inInterface bool) reflect.Value
	// onKey, if set, is given each pointer in a key.
	onKey func(p reflect.Value)
	// skipConcurrent makes the copy share what other goroutines may be using, without reading it.
	skipConcurrent bool
}

// A reference identifies a pointer, a slice or a map.
type reference struct {
	to  unsafe.Pointer
	len int
	typ reflect.Type
}

// copyInPlace replaces everything that the addressable v refers to by copies.
func (c *copier) copyInPlace(v reflect.Value) {
	switch f := factsOf(v.Type()); {
	case f.shallow:
		return
	case f.errorPointer:
		v.Set(c.errorFor(v, false))
		return
	case c.skipConcurrent && reachesConcurrent(v.Type()):
		return
	case f.conceals:
		c.copyContents(v)
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			c.copyInPlace(field(v, i))
		}
	case reflect.Array:
		c.copyElements(v)
	case reflect.Interface:
		switch {
		case v.IsNil():
		case factsOf(v.Elem().Type()).errorPointer:
			v.Set(c.errorFor(v.Elem(), true))
		default:
			held := Addressable(v.Elem())
			c.copyInPlace(held)
			v.Set(held)
		}
	default:
		if !v.IsNil() {
			v.Set(c.duplicate(v))
		}
	}
}

// errorFor returns what the copy has in place of the error pointer p.
func (c *copier) errorFor(p reflect.Value, inInterface bool) reflect.Value {
	if c.onError == nil || p.IsNil() {
		return p
	}
	return c.onError(p, inInterface)
}

// visitKey passes the pointers in a key to onKey.
func (c *copier) visitKey(key reflect.Value) {
	if c.onKey == nil || !key.IsValid() || factsOf(key.Type()).shallow {
		return
	}
	switch key.Kind() {
	case reflect.Interface:
		c.visitKey(key.Elem())
	case reflect.Struct:
		key = Addressable(key)
		for i := range key.NumField() {
			c.visitKey(field(key, i))
		}
	case reflect.Array:
		for i := range key.Len() {
			c.visitKey(key.Index(i))
		}
	default: // Slices and maps cannot be keys, so this is a pointer.
		if !key.IsNil() {
			c.onKey(key)
		}
	}
}

func (c *copier) copyElements(v reflect.Value) {
	if !factsOf(v.Type().Elem()).shallow {
		for i := range v.Len() {
			c.copyInPlace(v.Index(i))
		}
	}
}

// duplicate returns the copy of a pointer, slice or map.
func (c *copier) duplicate(v reflect.Value) reflect.Value {
	if dup, ok := c.copyOf(referenceOf(v)); ok {
		return dup
	}
	var dup reflect.Value
	switch v.Kind() {
	case reflect.Pointer:
		dup = reflect.New(v.Type().Elem())
		dup.Elem().Set(v.Elem())
		c.remember(v, dup)
		c.rememberFields(v.Elem(), dup.Elem())
		c.copyInPlace(dup.Elem())
	case reflect.Slice:
		dup = reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		reflect.Copy(dup, v)
		c.remember(v, dup)
		c.copyElements(dup)
	default:
		dup = reflect.MakeMapWithSize(v.Type(), v.Len())
		c.remember(v, dup)
		for key, elem := range v.Seq2() {
			c.visitKey(key)
			elem = Addressable(elem)
			c.copyInPlace(elem)
			dup.SetMapIndex(key, elem)
		}
	}
	return dup
}

func (c *copier) remember(v, dup reflect.Value) {
	if c.count < len(c.first) {
		c.first[c.count].reference, c.first[c.count].dup = referenceOf(v), dup
		c.count++
		return
	}
	if c.copies == nil {
		c.copies = map[reference]reflect.Value{}
	}
	c.copies[referenceOf(v)] = dup
}

// copyOf returns the latest copy that has been remembered for a reference.
func (c *copier) copyOf(r reference) (dup reflect.Value, found bool) {
	if c.copies != nil {
		dup, found = c.copies[r]
	}
	for i := c.count - 1; i >= 0 && !found; i-- {
		if c.first[i].reference == r {
			return c.first[i].dup, true
		}
	}
	return dup, found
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
