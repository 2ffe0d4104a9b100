package godslist

import "slices"

// A slice does what a list is documented to do. An index out of range does nothing,
// except that insert and set append at the length.
type slice []any

func (s slice) has(i int) bool { return 0 <= i && i < len(s) }

func (s slice) get(i int) (any, bool) {
	if !s.has(i) {
		return nil, false
	}
	return s[i], true
}

func (s *slice) insert(i int, values ...any) {
	if s.has(i) || i == len(*s) {
		*s = slices.Insert(*s, i, values...)
	}
}

func (s *slice) set(i int, value any) {
	s.remove(i)
	s.insert(i, value)
}

func (s *slice) remove(i int) {
	if s.has(i) {
		*s = slices.Delete(*s, i, i+1)
	}
}

func (s slice) swap(i, j int) {
	if s.has(i) && s.has(j) {
		s[i], s[j] = s[j], s[i]
	}
}

func (s slice) sort() { slices.SortFunc(s, func(a, b any) int { return a.(int) - b.(int) }) }
