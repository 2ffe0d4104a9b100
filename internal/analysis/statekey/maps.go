package statekey

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"reflect"
	"slices"
	"unsafe"

	"github.com/gombat/gombat/internal/base/value"
)

// A map's entries are written in the order of their sketches: short sequences of their own.
// A key that holds a reference may be known only by the number that its object gets
// elsewhere, so a map with such keys is unruly, and waits until all else is written. Keys
// that still look alike are told apart by the unruly maps that hold them. If even that
// fails, their order is arbitrary: one state may then count as two, but never two as one.

// sketchSize is the most values in a sketch.
const sketchSize = 64

type entry struct {
	key, elem reflect.Value
	sketch    []byte
}

func (s *Sequence) entries(m reflect.Value) {
	switch s.number(uint64(m.Len())); {
	case s.outer != nil && refers(m.Type().Key()), !s.room(2 * m.Len()):
	case refers(m.Type().Key()):
		s.unruly = append(s.unruly, m)
	default:
		s.writeSorted(s.sketched(entriesOf(m), false), nil)
	}
}

func entriesOf(m reflect.Value) []entry {
	entries := make([]entry, 0, m.Len())
	for key, elem := range m.Seq2() {
		entries = append(entries, entry{key: value.Addressable(key), elem: value.Addressable(elem)})
	}
	return entries
}

// sketched gives each entry the sketch of its key and, if need be, of its element.
func (s *Sequence) sketched(entries []entry, whole bool) []entry {
	sketch := &Sequence{FakeTime: s.FakeTime, outer: cmp.Or(s.outer, s)}
	for i := range entries {
		e := &entries[i]
		if e.key.Kind() == reflect.String {
			e.sketch = []byte(e.key.String())
			continue
		}
		sketch.Reset()
		if sketch.value(e.key); whole || !e.key.Equal(e.key) { // NaN can be a key many times
			sketch.value(e.elem)
		}
		sketch.drain()
		e.sketch = slices.Clone(sketch.out)
		if s.outer == nil && whole {
			s.Size += sketch.Size / 8 // the work counts, though less than what is written
		}
	}
	return entries
}

func (s *Sequence) writeSorted(entries []entry, colours map[unsafe.Pointer]uint64) {
	slices.SortFunc(entries, func(a, b entry) int {
		if order := bytes.Compare(a.sketch, b.sketch); order != 0 {
			return order
		}
		return cmp.Compare(colours[pointerIn(a.key)], colours[pointerIn(b.key)])
	})
	for _, e := range entries {
		s.value(e.key)
		s.value(e.elem)
	}
}

// writeUnruly writes the maps that have waited.
func (s *Sequence) writeUnruly() {
	waiting := make([][]entry, len(s.unruly))
	colours := map[unsafe.Pointer]uint64{}
	for i, m := range s.unruly {
		if !s.room(2 * m.Len()) {
			return
		}
		waiting[i] = s.sketched(entriesOf(m), true)
		for _, e := range waiting[i] {
			sum := sha256.Sum256(binary.AppendUvarint(slices.Clip(e.sketch), uint64(i)))
			colours[pointerIn(e.key)] += binary.LittleEndian.Uint64(sum[:])
		}
	}
	s.unruly = nil
	for i, entries := range waiting {
		if i > 0 { // the maps before it have numbered more objects
			s.sketched(entries, true)
		}
		s.writeSorted(entries, colours)
	}
}

// pointerIn returns the address that a key is, or nil.
func pointerIn(key reflect.Value) unsafe.Pointer {
	if key.Kind() == reflect.Interface {
		key = key.Elem()
	}
	if key.Kind() == reflect.Pointer || key.Kind() == reflect.Chan {
		return key.UnsafePointer()
	}
	return nil
}

// refers reports whether a type of keys can hold an address.
func refers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return refers(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if refers(field.Type) {
				return true
			}
		}
		return false
	}
	return t.Kind() > reflect.Complex128 && t.Kind() != reflect.String || t.Kind() == reflect.Uintptr
}
