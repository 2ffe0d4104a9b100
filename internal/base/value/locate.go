package value

import (
	"fmt"
	"reflect"
	"slices"
)

// A pair is the parts that two values have at one place. One side of a map's entry
// may be missing, and is then not valid.
type pair struct {
	via   string // how it is reached from the pair that holds it, as in ".next"
	index int    // of the first difference, in a sequence
	a, b  reflect.Value
}

// locate returns the pairs that lead from two values down to their first difference.
// It enters each reference once, so that a cycle does not lead it astray.
func locate(a, b reflect.Value, r rules) []pair {
	l := locator{rules: r, entered: comparer{followed: untracked}}
	if !l.differs(a, b) {
		return []pair{{a: a, b: b}}
	}
	slices.Reverse(l.way)
	return l.way
}

type locator struct {
	rules
	entered comparer
	way     []pair // the innermost first
}

func (l *locator) differs(a, b reflect.Value) bool {
	p := pair{a: a, b: b}
	var differs bool
	switch kind := a.Kind(); {
	case !a.IsValid() || !b.IsValid():
		differs = true
	case l.isLeaf(a, b):
		differs = !l.same(a, b)
	case Conceals(a.Type()):
		differs = l.differs(Contents(a), Contents(b))
	case kind == reflect.Interface:
		differs = l.differs(Addressable(a.Elem()), Addressable(b.Elem()))
	case kind == reflect.Pointer:
		differs = !l.entered.revisits(a, b, 0) && l.differs(a.Elem(), b.Elem())
	case kind == reflect.Map:
		differs = !l.entered.revisits(a, b, 0) && l.entriesDiffer(a, b)
	case kind == reflect.Struct:
		for i := 0; i < a.NumField() && !differs; i++ {
			if differs = l.differs(field(a, i), field(b, i)); differs {
				l.name("." + a.Type().Field(i).Name)
			}
		}
	case kind == reflect.Array || !l.entered.revisits(a, b, a.Len()):
		p.index = l.commonPrefix(a, b)
		differs = p.index < max(a.Len(), b.Len())
	}
	if differs {
		l.way = append(l.way, p)
	}
	return differs
}

// isLeaf reports whether two values are compared as wholes.
func (l *locator) isLeaf(a, b reflect.Value) bool {
	if factsOf(a.Type()).equal.IsValid() || isBytes(a) {
		return true
	}
	switch a.Kind() {
	case reflect.Pointer:
		return a.IsNil() || b.IsNil() || a.Pointer() == b.Pointer()
	case reflect.Interface:
		return a.IsNil() || b.IsNil() || a.Elem().Type() != b.Elem().Type() || l.wraps(a, b)
	case reflect.Struct, reflect.Slice, reflect.Array, reflect.Map:
		return false
	}
	return true
}

// name says how the pair that was found last is reached.
func (l *locator) name(via string) { l.way[len(l.way)-1].via = via }

func (l *locator) commonPrefix(a, b reflect.Value) int {
	n := min(a.Len(), b.Len())
	for i := range n {
		if l.differs(a.Index(i), b.Index(i)) {
			l.name(fmt.Sprintf("[%d]", i))
			return i
		}
	}
	return n
}

func (l *locator) entriesDiffer(a, b reflect.Value) bool {
	if l.same(a, b) { // perhaps by keys that a look-up does not find
		return false
	}
	lookUp := func(m, key reflect.Value) reflect.Value {
		if elem := m.MapIndex(key); elem.IsValid() {
			return Addressable(elem)
		}
		return reflect.Value{}
	}
	differ := func(key, x, y reflect.Value) bool {
		if !l.differs(x, y) {
			return false
		}
		label, _ := render(key)
		l.name("[" + label + "]")
		return true
	}
	return slices.ContainsFunc(sortedEntries(a), func(e entry) bool { return differ(e.key, e.elem, lookUp(b, e.key)) }) ||
		slices.ContainsFunc(sortedEntries(b), func(e entry) bool {
			return !a.MapIndex(e.key).IsValid() && differ(e.key, reflect.Value{}, e.elem)
		})
}
