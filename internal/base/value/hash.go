package value

import (
	"encoding/binary"
	"math"
	"math/bits"
	"reflect"
	"unsafe"
)

// Hashing stops at these bounds, which also end it on cyclic values.
const (
	maxHashDepth    = 4 // references followed
	maxHashElements = 32
	maxHashBytes    = 512
)

// Mix folds x into the hash h.
func Mix(h, x uint64) uint64 {
	hi, lo := bits.Mul64(h^0x9e3779b97f4a7c15, x^0xd1b54a32d192ed03)
	return hi ^ lo + h + x
}

// HashString hashes a string, to the same number in every process.
func HashString(s string) uint64 { return hashBytes(unsafe.Slice(unsafe.StringData(s), len(s))) }

// HashOf is Ops.Hash for a value that may have come from an unexported field.
func HashOf(v reflect.Value) uint64 { return hash(v, maxHashDepth, false) }

func hashBytes(b []byte) uint64 {
	h := uint64(len(b))
	for b = b[:min(len(b), maxHashBytes)]; len(b) >= 8; b = b[8:] {
		h = Mix(h, binary.LittleEndian.Uint64(b))
	}
	for _, x := range b {
		h = Mix(h, uint64(x))
	}
	return h
}

// hash follows at most depth references. With shared, v is in a key or behind an error, where
// what other goroutines may be using must not be read.
func hash(v reflect.Value, depth int, shared bool) uint64 {
	var h uint64
	shared = shared || v.Kind() == reflect.Pointer && factsOf(v.Type()).errorPointer
	switch kind := v.Kind(); {
	case v.CanInt():
		return uint64(v.Int())
	case v.CanUint():
		return v.Uint()
	case v.CanFloat():
		return math.Float64bits(v.Float())
	case kind == reflect.Bool && v.Bool():
		return 1
	case kind == reflect.String:
		return HashString(v.String())
	case shared && reachesConcurrent(v.Type()):
	case kind == reflect.Struct && v.Type() != syncMapType: // A sync.Map holds a random seed.
		for i := range v.NumField() {
			h = Mix(h, hash(v.Field(i), depth, shared))
		}
	case depth == 0:
	case kind == reflect.Pointer, kind == reflect.Interface:
		if !v.IsNil() {
			h = Mix(1, hash(v.Elem(), depth-1, shared))
		}
	case kind == reflect.Slice, kind == reflect.Array:
		h = uint64(v.Len())
		for i := range min(v.Len(), maxHashElements) {
			h = Mix(h, hash(v.Index(i), depth-1, shared))
		}
	case kind == reflect.Map:
		// A map has no order in which to take a few entries, so only the length of a large one is hashed.
		h = uint64(v.Len())
		if h <= maxHashElements {
			for entry := v.MapRange(); entry.Next(); {
				h += Mix(hash(entry.Key(), depth-1, true), hash(entry.Value(), depth-1, shared))
			}
		}
	}
	return h
}
