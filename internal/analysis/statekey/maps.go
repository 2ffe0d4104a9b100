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

// Go's maps have no order, so entries are sorted by a sort key: a short sequence of the entry
// alone. A key that holds an address may differ from others only in the ID that its object gets
// elsewhere in the state, so a map with such keys is deferred until everything else is written.
// Ties are then broken by which deferred maps hold the key. If a tie remains, the order is
// arbitrary: one state may then count as two, but two states never count as one.

// maxSortKeySize is the most values in a sort key.
const maxSortKeySize = 64

type entry struct {
	key, elem reflect.Value
	sortKey   []byte
}

func (s *Sequence) writeMap(m reflect.Value) {
	s.writeNumber(uint64(m.Len()))
	switch {
	case s.outer != nil && value.HoldsAddress(m.Type().Key()), !s.hasRoom(2 * m.Len()):
	case value.HoldsAddress(m.Type().Key()):
		s.deferredMaps = append(s.deferredMaps, m)
	default:
		s.writeSorted(s.withSortKeys(entriesOf(m), false), nil)
	}
}

func entriesOf(m reflect.Value) []entry {
	entries := make([]entry, 0, m.Len())
	for key, elem := range m.Seq2() {
		entries = append(entries, entry{key: value.Addressable(key), elem: value.Addressable(elem)})
	}
	return entries
}

// withSortKeys computes each entry's sort key from its map key and, if withElem is set, its element.
func (s *Sequence) withSortKeys(entries []entry, withElem bool) []entry {
	seq := &Sequence{FakeTime: s.FakeTime, outer: cmp.Or(s.outer, s)}
	for i := range entries {
		e := &entries[i]
		if e.key.Kind() == reflect.String {
			e.sortKey = []byte(e.key.String())
			continue
		}
		seq.Reset()
		seq.writeValue(e.key)
		if withElem || !e.key.Equal(e.key) { // NaN can be a key many times
			seq.writeValue(e.elem)
		}
		seq.writeQueued()
		e.sortKey = slices.Clone(seq.out)
		if s.outer == nil && withElem {
			s.Size += seq.Size / 8 // the work counts, though less than what is written
		}
	}
	return entries
}

func (s *Sequence) writeSorted(entries []entry, tieBreakers map[unsafe.Pointer]uint64) {
	slices.SortFunc(entries, func(a, b entry) int {
		if order := bytes.Compare(a.sortKey, b.sortKey); order != 0 {
			return order
		}
		return cmp.Compare(tieBreakers[pointerIn(a.key)], tieBreakers[pointerIn(b.key)])
	})
	for _, e := range entries {
		s.writeValue(e.key)
		s.writeValue(e.elem)
	}
}

// writeDeferredMaps writes the maps whose keys hold addresses.
func (s *Sequence) writeDeferredMaps() {
	waiting := make([][]entry, len(s.deferredMaps))
	tieBreakers := map[unsafe.Pointer]uint64{}
	for i, m := range s.deferredMaps {
		if !s.hasRoom(2 * m.Len()) {
			return
		}
		waiting[i] = s.withSortKeys(entriesOf(m), true)
		for _, e := range waiting[i] {
			sum := sha256.Sum256(binary.AppendUvarint(slices.Clip(e.sortKey), uint64(i)))
			tieBreakers[pointerIn(e.key)] += binary.LittleEndian.Uint64(sum[:])
		}
	}
	s.deferredMaps = nil
	for i, entries := range waiting {
		if i > 0 { // the maps before this one have given IDs to more objects
			s.withSortKeys(entries, true)
		}
		s.writeSorted(entries, tieBreakers)
	}
}

// pointerIn returns the address in a key that is a pointer or a channel, or else nil.
func pointerIn(key reflect.Value) unsafe.Pointer {
	if key.Kind() == reflect.Interface {
		key = key.Elem()
	}
	if key.Kind() == reflect.Pointer || key.Kind() == reflect.Chan {
		return key.UnsafePointer()
	}
	return nil
}
