// Package statekey reduces all that some values refer to, unexported fields included, to a
// sequence without addresses, which says which references share memory. Two states have
// the same sequence if one is a copy of the other. This is the WholeState technique of Xie,
// Marinov and Notkin.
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

// MaxSize bounds a sequence, in values; bytesPerValue bytes of text or numbers count as
// one. The values nearest to the roots come first, and the rest is left out.
const (
	MaxSize       = 100_000
	bytesPerValue = 64
)

// A Sequence is a state under way. The zero value is empty, and Reset reuses its memory.
type Sequence struct {
	// FakeTime says that the clock is a bubble's, and so the same in every replay.
	FakeTime bool
	// ByValue leaves out the capacities of slices, and how they overlap.
	ByValue bool
	// Size is the number of values so far, and Cut says that some were left out.
	Size int
	Cut  bool

	out     []byte
	queue   []reflect.Value // what is referred to, and not yet written; no recursion follows a reference
	numbers map[object]int
	regions []region
	unruly  []reflect.Value // maps whose keys hold references; see maps.go
	outer   *Sequence       // of a sketch: the sequence whose numbers it goes by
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

// Reset empties the sequence.
func (s *Sequence) Reset() {
	clear(s.numbers)
	s.out, s.regions, s.Size, s.Cut = s.out[:0], s.regions[:0], 0, false
}

// Exclude leaves out what a pointer points to. References to it still count.
func (s *Sequence) Exclude(pointer reflect.Value) {
	s.first(object{address: pointer.UnsafePointer(), typ: pointer.Type().Elem()})
}

// Add adds a root.
func (s *Sequence) Add(v reflect.Value) { s.value(value.Addressable(v)) }

// Text adds a text.
func (s *Sequence) Text(text string) {
	s.number(uint64(len(text)))
	if room := (s.limit() - s.Size) * bytesPerValue; len(text) > room {
		text, s.Cut = text[:max(0, room)], true
	}
	s.out, s.Size = append(s.out, text...), s.Size+len(text)/bytesPerValue
}

// Sum completes the sequence, and returns its digest.
func (s *Sequence) Sum() [sha256.Size]byte {
	for s.drain(); len(s.unruly) > 0 && !s.Cut; s.drain() {
		s.writeUnruly()
	}
	s.unruly = nil
	if !s.ByValue {
		s.writeOverlaps()
	}
	return sha256.Sum256(s.out)
}

func (s *Sequence) limit() int {
	if s.outer != nil {
		return sketchSize
	}
	return MaxSize
}

// room reports whether n more values may be written.
func (s *Sequence) room(n int) bool {
	s.Cut = s.Cut || s.Size+n > s.limit()
	return !s.Cut
}

func (s *Sequence) drain() {
	for i := 0; i < len(s.queue) && !s.Cut; i++ {
		switch v := s.queue[i]; v.Kind() {
		case reflect.Slice:
			s.elements(v)
		case reflect.Map:
			s.entries(v)
		default:
			s.value(v.Elem())
		}
	}
	clear(s.queue)
	s.queue = s.queue[:0]
}

func (s *Sequence) number(n uint64) { s.out = binary.AppendUvarint(s.out, n) }

// flag writes a truth value, and returns it.
func (s *Sequence) flag(b bool) bool {
	if s.out = append(s.out, 0); b {
		s.out[len(s.out)-1] = 1
	}
	return b
}

// first writes an object's number, and reports whether this is the first reference to it.
func (s *Sequence) first(o object) bool {
	if s.outer != nil {
		if n, known := s.outer.numbers[o]; s.flag(known) {
			s.number(uint64(n))
			return false
		}
	}
	n, known := s.numbers[o]
	if !known {
		if s.numbers == nil {
			s.numbers = map[object]int{}
		}
		n = len(s.numbers)
		s.numbers[o] = n
	}
	s.number(uint64(n))
	return !known
}

// value writes an addressable value, and queues what it refers to.
func (s *Sequence) value(v reflect.Value) {
	if !s.room(1) {
		return
	}
	switch s.Size++; v.Kind() {
	case reflect.Bool:
		s.flag(v.Bool())
	case reflect.Uintptr, reflect.UnsafePointer:
		s.flag(v.IsZero())
	case reflect.Float32, reflect.Float64:
		s.number(math.Float64bits(v.Float()))
	case reflect.Complex64, reflect.Complex128:
		s.number(math.Float64bits(real(v.Complex())))
		s.number(math.Float64bits(imag(v.Complex())))
	case reflect.String:
		s.Text(v.String())
	case reflect.Array:
		s.elements(v)
	case reflect.Struct:
		s.fields(v)
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface, reflect.Chan, reflect.Func:
		if !s.flag(v.IsNil()) {
			s.reference(v)
		}
	default:
		if v.CanInt() {
			s.number(uint64(v.Int()))
		} else {
			s.number(v.Uint())
		}
	}
}

func (s *Sequence) reference(v reflect.Value) {
	switch t := v.Type(); v.Kind() {
	case reflect.Func:
		s.Text(functionName(v))
	case reflect.Chan:
		s.first(object{address: v.UnsafePointer()})
		s.number(uint64(v.Len()))
		s.number(uint64(v.Cap()))
	case reflect.Interface:
		s.Text(v.Elem().Type().String())
		s.queue = append(s.queue, value.Addressable(v.Elem()).Addr())
	case reflect.Map:
		if s.first(object{address: v.UnsafePointer()}) {
			s.queue = append(s.queue, v)
		}
	case reflect.Slice:
		size := v.Cap()
		if s.ByValue {
			size = v.Len()
		}
		s.number(uint64(v.Len()))
		s.number(uint64(size))
		s.memory(v, object{v.UnsafePointer(), t, v.Len()}, uintptr(size)*t.Elem().Size())
	default:
		if !s.handle(v) {
			s.memory(v, object{address: v.UnsafePointer(), typ: t.Elem()}, t.Elem().Size())
		}
	}
}

// memory writes a reference to some bytes. Where there are none, the address means nothing.
func (s *Sequence) memory(v reflect.Value, o object, size uintptr) {
	if size > 0 && s.first(o) {
		s.queue = append(s.queue, v)
		s.regions = append(s.regions, region{uintptr(o.address), uintptr(o.address) + size, len(s.regions)})
	}
}

func (s *Sequence) elements(v reflect.Value) {
	elem := v.Type().Elem()
	if kind := elem.Kind(); kind <= reflect.Complex128 && kind != reflect.Uintptr && v.Len() > 0 {
		s.Text(unsafe.String((*byte)(v.Index(0).Addr().UnsafePointer()), v.Len()*int(elem.Size())))
		return
	}
	for i := 0; i < v.Len() && !s.Cut && elem.Size() > 0; i++ {
		s.value(v.Index(i))
	}
}

// writeOverlaps keeps the aliasing that numbers miss: a pointer to a field or an element,
// and slices of one array. Each region that overlaps others is placed relative to the
// first of them that was met.
func (s *Sequence) writeOverlaps() {
	slices.SortFunc(s.regions, func(a, b region) int { return cmp.Compare(a.start, b.start) })
	var places [][3]uint64
	for rest := s.regions; len(rest) > 0; {
		n, end, base := 1, rest[0].end, rest[0]
		for ; n < len(rest) && rest[n].start < end; n++ {
			if end = max(end, rest[n].end); rest[n].number < base.number {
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
			s.number(n)
		}
	}
}
