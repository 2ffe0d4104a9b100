package value

import (
	"bytes"
	"reflect"
	"unsafe"
)

// A layout selects a way to handle a type without reflection or allocation.
type layout uint8

const (
	generalLayout   layout = iota
	bitwiseLayout          // see facts.bitwise
	stringLayout           // a string
	float32Layout          // a float32
	float64Layout          // a float64
	flatSliceLayout        // a slice of bitwise elements
)

// Ops holds the operations on values of one type.
type Ops[V any] struct {
	layout   layout
	shallow  bool
	elemSize int // of a flat slice
}

// For returns the operations on V. Keep the result where speed matters.
func For[V any]() Ops[V] {
	t := reflect.TypeFor[V]()
	f := factsOf(t)
	o := Ops[V]{shallow: f.shallow}
	switch {
	case f.equal.IsValid():
	case f.bitwise:
		o.layout = bitwiseLayout
	case t.Kind() == reflect.String:
		o.layout = stringLayout
	case t.Kind() == reflect.Float32:
		o.layout = float32Layout
	case t.Kind() == reflect.Float64:
		o.layout = float64Layout
	case t.Kind() == reflect.Slice && factsOf(t.Elem()).bitwise && t.Elem().Size() > 0:
		o.layout, o.elemSize = flatSliceLayout, int(t.Elem().Size())
	}
	return o
}

// Flat reports whether V is a scalar, a string, or a struct or slice that is compared as plain
// memory. CopyTo, Copy and Equal are then all that a snapshot needs; other types need [Shared].
func (o Ops[V]) Flat() bool { return o.layout != generalLayout }

// Equal reports whether two values are deeply equal. Nil equals empty, NaN
// equals NaN, an Equal method decides for its type, and an error equals one
// that it wraps.
func (o Ops[V]) Equal(a, b V) bool {
	switch o.layout {
	case bitwiseLayout, flatSliceLayout:
		return bytes.Equal(o.memory(&a), o.memory(&b))
	case stringLayout:
		return as[string](&a) == as[string](&b)
	case float32Layout:
		return sameFloat(float64(as[float32](&a)), float64(as[float32](&b)))
	case float64Layout:
		return sameFloat(as[float64](&a), as[float64](&b))
	}
	return new(comparer).equal(reflected(a), reflected(b))
}

// A Block is an arena for copies of small slices, which saves each an allocation of its own.
// Its memory is never reused, so a copy may be kept. The zero value is ready.
type Block struct {
	free []uint64
	size int // of the last allocation, in words; it doubles, so that little use wastes little
}

const maxBlockWords = 512

func (b *Block) take(words int) unsafe.Pointer {
	if len(b.free) < words {
		b.size = min(2*b.size+words, maxBlockWords)
		b.free = make([]uint64, max(b.size, words))
	}
	p := unsafe.Pointer(&b.free[0])
	b.free = b.free[words:]
	return p
}

// Copy returns a deep copy of v. A slice has room for one more element, since
// oracles so often append to it.
func (o Ops[V]) Copy(v V, spare *Block) V {
	var c V
	if o.layout == flatSliceLayout {
		n := as[sliceHeader](&v).len + 1
		*(*sliceHeader)(unsafe.Pointer(&c)) = sliceHeader{data: spare.take((n*o.elemSize + 7) / 8), cap: n}
	}
	o.CopyTo(&c, v)
	return c
}

// CopyTo makes *dst a deep copy of v. It may reuse the memory of an earlier
// copy in *dst.
func (o Ops[V]) CopyTo(dst *V, v V) {
	switch {
	case o.shallow:
		*dst = v
	case o.layout == flatSliceLayout:
		from, to := as[sliceHeader](&v), (*sliceHeader)(unsafe.Pointer(dst))
		if from.data == nil {
			*to = sliceHeader{}
			return
		}
		if to.data == nil || to.cap < from.len {
			// The elements hold no pointers, so any aligned memory will do.
			to.cap = max(from.len+1, 2*to.cap)
			to.data = unsafe.Pointer(unsafe.SliceData(make([]uint64, (to.cap*o.elemSize+7)/8)))
		}
		to.len = from.len
		copy(o.memory(dst), o.memory(&v))
	default:
		*dst = deepCopy(new(copier), v)
	}
}

func deepCopy[V any](c *copier, v V) V {
	c.copyInPlace(reflect.ValueOf(&v).Elem())
	return v
}

// Hash returns a number that tells most unequal values apart, and is the same
// in every process. It looks at a bounded part of a large value.
func (o Ops[V]) Hash(v V) uint64 {
	switch o.layout {
	case bitwiseLayout, float32Layout, float64Layout, flatSliceLayout:
		return hashBytes(o.memory(&v))
	case stringLayout:
		return HashString(as[string](&v))
	}
	return HashOf(reflected(v))
}

// Size returns a number's value or a collection's length, and 0 for anything else.
func (o Ops[V]) Size(v V) float64 {
	if o.layout == flatSliceLayout {
		return float64(as[sliceHeader](&v).len)
	}
	switch r := reflect.ValueOf(&v).Elem(); {
	case r.CanInt():
		return float64(r.Int())
	case r.CanUint():
		return float64(r.Uint())
	case r.CanFloat():
		return r.Float()
	case r.Kind() == reflect.Slice, r.Kind() == reflect.Map, r.Kind() == reflect.String:
		return float64(r.Len())
	}
	return 0
}

type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

// memory returns the bytes of a pointer-free value, or of a flat slice's elements.
func (o Ops[V]) memory(v *V) []byte {
	if o.layout == flatSliceLayout {
		s := as[sliceHeader](v)
		return unsafe.Slice((*byte)(s.data), s.len*o.elemSize)
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(v)), unsafe.Sizeof(*v))
}

// as reads *v as a T. The caller must know from the layout that both are the same in memory.
func as[T, V any](v *V) T { return *(*T)(unsafe.Pointer(v)) }
