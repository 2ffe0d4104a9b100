// Package statekey computes a key for a concrete state. It serialises everything reachable from
// some root values, unexported fields included, and replaces addresses by numbers, so that the
// result still shows which references share memory. Two states have the same key if one is a deep
// copy of the other. This is the WholeState technique of Xie, Marinov and Notkin.
package statekey

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/gombat/gombat/internal/base/value"
)

// MaxSize is the most values that a sequence holds; bytesPerValue bytes of text or numbers count as
// one value. Values are written breadth first, so those farthest from the roots are left out.
const (
	MaxSize       = 100_000
	bytesPerValue = 64
)

// A Sequence is the serialised form of a state. The zero value is empty and ready to use.
type Sequence struct {
	// FakeTime says that the clock is that of a synctest bubble, and so the same in every replay.
	FakeTime bool
	// ByValue leaves out the capacities of slices, and how they overlap.
	ByValue bool
	// Size is the number of values written so far. Truncated says that some were left out.
	Size      int
	Truncated bool

	out          []byte
	queue        []reflect.Value // references whose targets are still to be written
	objectIDs    map[object]int
	regions      []region
	deferredMaps []reflect.Value // maps whose keys hold addresses; see maps.go
	outer        *Sequence       // for a sort key, the sequence whose object IDs it uses
}

// An object is what a pointer, a slice or a map refers to.
type object struct {
	address unsafe.Pointer
	typ     reflect.Type
	len     int
}

// A region is the memory that one pointer or slice can reach directly.
type region struct {
	start, end uintptr
	number     int
}

// Reset empties the sequence, and keeps its memory for reuse.
func (s *Sequence) Reset() {
	clear(s.objectIDs)
	s.out, s.regions, s.Size, s.Truncated = s.out[:0], s.regions[:0], 0, false
}

// Exclude leaves out the contents of the object that a pointer points to. References to the object
// are still written.
func (s *Sequence) Exclude(pointer reflect.Value) {
	s.writeObjectID(object{address: pointer.UnsafePointer(), typ: pointer.Type().Elem()})
}

// Add adds a root value, and everything reachable from it.
func (s *Sequence) Add(v reflect.Value) { s.writeValue(value.Addressable(v)) }

// AddText adds a string.
func (s *Sequence) AddText(text string) {
	s.writeNumber(uint64(len(text)))
	if room := (s.limit() - s.Size) * bytesPerValue; len(text) > room {
		text, s.Truncated = text[:max(0, room)], true
	}
	s.out, s.Size = append(s.out, text...), s.Size+len(text)/bytesPerValue
}

// Sum completes the sequence, and returns its digest.
func (s *Sequence) Sum() [sha256.Size]byte {
	s.writeQueued()
	for len(s.deferredMaps) > 0 && !s.Truncated {
		s.writeDeferredMaps()
		s.writeQueued()
	}
	s.deferredMaps = nil
	if !s.ByValue {
		s.writeOverlaps()
	}
	return sha256.Sum256(s.out)
}

func (s *Sequence) limit() int {
	if s.outer != nil {
		return maxSortKeySize
	}
	return MaxSize
}

// hasRoom reports whether n more values may be written.
func (s *Sequence) hasRoom(n int) bool {
	s.Truncated = s.Truncated || s.Size+n > s.limit()
	return !s.Truncated
}

func (s *Sequence) writeQueued() {
	for i := 0; i < len(s.queue) && !s.Truncated; i++ {
		switch v := s.queue[i]; v.Kind() {
		case reflect.Slice:
			s.writeElements(v)
		case reflect.Map:
			s.writeMap(v)
		default:
			s.writeValue(v.Elem())
		}
	}
	clear(s.queue)
	s.queue = s.queue[:0]
}

func (s *Sequence) writeNumber(n uint64) { s.out = binary.AppendUvarint(s.out, n) }

// writeBool writes b and returns it, so that the caller can branch on what was written.
func (s *Sequence) writeBool(b bool) bool {
	s.out = append(s.out, 0)
	if b {
		s.out[len(s.out)-1] = 1
	}
	return b
}

// writeObjectID writes an object's ID, and reports whether this is the first reference to it.
func (s *Sequence) writeObjectID(o object) bool {
	if s.outer != nil {
		if n, known := s.outer.objectIDs[o]; s.writeBool(known) {
			s.writeNumber(uint64(n))
			return false
		}
	}
	n, known := s.objectIDs[o]
	if !known {
		if s.objectIDs == nil {
			s.objectIDs = map[object]int{}
		}
		n = len(s.objectIDs)
		s.objectIDs[o] = n
	}
	s.writeNumber(uint64(n))
	return !known
}

// writeValue writes an addressable value, and queues what it refers to.
func (s *Sequence) writeValue(v reflect.Value) {
	if !s.hasRoom(1) {
		return
	}
	s.Size++
	switch v.Kind() {
	case reflect.Bool:
		s.writeBool(v.Bool())
	case reflect.Uintptr, reflect.UnsafePointer:
		s.writeBool(v.IsZero())
	case reflect.Float32, reflect.Float64:
		s.writeNumber(math.Float64bits(v.Float()))
	case reflect.Complex64, reflect.Complex128:
		s.writeNumber(math.Float64bits(real(v.Complex())))
		s.writeNumber(math.Float64bits(imag(v.Complex())))
	case reflect.String:
		s.AddText(v.String())
	case reflect.Array:
		s.writeElements(v)
	case reflect.Struct:
		s.writeStruct(v)
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface, reflect.Chan, reflect.Func:
		if !s.writeBool(v.IsNil()) {
			s.writeReference(v)
		}
	default:
		if v.CanInt() {
			s.writeNumber(uint64(v.Int()))
		} else {
			s.writeNumber(v.Uint())
		}
	}
}

func (s *Sequence) writeReference(v reflect.Value) {
	switch t := v.Type(); v.Kind() {
	case reflect.Func:
		s.AddText(functionName(v))
	case reflect.Chan:
		s.writeObjectID(object{address: v.UnsafePointer()})
		s.writeNumber(uint64(v.Len()))
		s.writeNumber(uint64(v.Cap()))
	case reflect.Interface:
		s.AddText(v.Elem().Type().String())
		s.queue = append(s.queue, value.Addressable(v.Elem()).Addr())
	case reflect.Map:
		if s.writeObjectID(object{address: v.UnsafePointer()}) {
			s.queue = append(s.queue, v)
		}
	case reflect.Slice:
		size := v.Cap()
		if s.ByValue {
			size = v.Len()
		}
		s.writeNumber(uint64(v.Len()))
		s.writeNumber(uint64(size))
		s.writeMemory(v, object{v.UnsafePointer(), t, v.Len()}, uintptr(size)*t.Elem().Size())
	default:
		if !s.writeHandle(v) {
			s.writeMemory(v, object{address: v.UnsafePointer(), typ: t.Elem()}, t.Elem().Size())
		}
	}
}

// writeMemory writes a reference to size bytes, and queues them. It writes nothing for size 0,
// since Go may give any address to an empty object.
func (s *Sequence) writeMemory(v reflect.Value, o object, size uintptr) {
	if size > 0 && s.writeObjectID(o) {
		s.queue = append(s.queue, v)
		s.regions = append(s.regions, region{uintptr(o.address), uintptr(o.address) + size, len(s.regions)})
	}
}

func (s *Sequence) writeElements(v reflect.Value) {
	elem := v.Type().Elem()
	if kind := elem.Kind(); kind <= reflect.Complex128 && kind != reflect.Uintptr && v.Len() > 0 {
		s.AddText(unsafe.String((*byte)(v.Index(0).Addr().UnsafePointer()), v.Len()*int(elem.Size())))
		return
	}
	for i := 0; i < v.Len() && !s.Truncated && elem.Size() > 0; i++ {
		s.writeValue(v.Index(i))
	}
}

// writeOverlaps writes the aliasing that object IDs do not show: a pointer to a field or an
// element, and slices of one array. For each group of overlapping regions, it writes their offsets
// from the region that was reached first.
func (s *Sequence) writeOverlaps() {
	slices.SortFunc(s.regions, func(a, b region) int { return cmp.Compare(a.start, b.start) })
	var places [][3]uint64
	for rest := s.regions; len(rest) > 0; {
		n, end, base := 1, rest[0].end, rest[0]
		for ; n < len(rest) && rest[n].start < end; n++ {
			end = max(end, rest[n].end)
			if rest[n].number < base.number {
				base = rest[n]
			}
		}
		for _, r := range rest[:n] {
			if r != base {
				places = append(places, [3]uint64{uint64(r.number), uint64(base.number), uint64(r.start - base.start)})
			}
		}
		rest = rest[n:]
	}
	slices.SortFunc(places, func(a, b [3]uint64) int { return cmp.Compare(a[0], b[0]) })
	for _, place := range places {
		for _, n := range place {
			s.writeNumber(n)
		}
	}
}
