package value

import (
	"fmt"
	"reflect"
	"slices"
)

// A pair is the parts that two values have at one place.
type pair struct {
	a, b     reflect.Value
	selector string // how it is reached from the pair that holds it, as in ".next"
	index    int    // of the first difference, in a list
	leaf     bool   // the parts differ as wholes, and not in a part of theirs
	absent   string // what stands for a side that is not valid, because its list or map has no such part
}

// locate returns the nested pairs that lead from two values down to their first difference.
// It enters each reference once, so that it ends on a cycle.
func locate(a, b reflect.Value, r rules) []pair {
	l := locator{rules: r, entered: comparer{followed: referencesBeforeCycleCheck}}
	if !l.differs(a, b) {
		return []pair{{a: a, b: b}}
	}
	slices.Reverse(l.pairs)
	return l.pairs
}

type locator struct {
	rules
	entered comparer
	pairs   []pair // the innermost first
}

// differs compares two values, and if they differ, adds the pairs from the difference up to them.
func (l *locator) differs(a, b reflect.Value) bool {
	p := pair{a: a, b: b}
	var differs bool
	switch {
	case l.isLeaf(a, b):
		differs, p.leaf = !l.same(a, b), true
	case factsOf(a.Type()).equal.IsValid():
		// The Equal method decides. The parts are searched only if the wholes would not show a difference.
		differs = !l.same(a, b)
		p.leaf = !differs || renderedApart(a, b) || !l.partsDiffer(&p)
	default:
		differs = l.partsDiffer(&p)
	}
	if differs {
		l.pairs = append(l.pairs, p)
	}
	return differs
}

// renderedApart reports whether two values are rendered whole, and differently.
func renderedApart(a, b reflect.Value) bool {
	x, wholeA := render(a)
	y, wholeB := render(b)
	return wholeA && wholeB && x != y
}

// isLeaf reports whether two values have no parts to compare.
func (l *locator) isLeaf(a, b reflect.Value) bool {
	switch a.Kind() {
	case reflect.Pointer:
		return a.IsNil() || b.IsNil() || a.Pointer() == b.Pointer()
	case reflect.Interface:
		return a.IsNil() || b.IsNil() || a.Elem().Type() != b.Elem().Type() || l.wraps(a, b)
	case reflect.Struct, reflect.Slice, reflect.Array, reflect.Map:
		return isBytes(a)
	}
	return true
}

// partsDiffer is differs for the parts of a pair. For a list it sets the pair's index.
func (l *locator) partsDiffer(p *pair) bool {
	a, b := p.a, p.b
	switch kind := a.Kind(); {
	case Conceals(a.Type()):
		return l.differs(Contents(a), Contents(b))
	case kind == reflect.Interface:
		return l.differs(Addressable(a.Elem()), Addressable(b.Elem()))
	case kind == reflect.Struct:
		for i := range a.NumField() {
			if l.differs(field(a, i), field(b, i)) {
				l.setSelector("." + a.Type().Field(i).Name)
				return true
			}
		}
		return false
	case kind == reflect.Pointer:
		return !l.entered.revisits(a, b, 0) && l.differs(a.Elem(), b.Elem())
	case kind == reflect.Map:
		return !l.entered.revisits(a, b, 0) && l.entriesDiffer(a, b)
	case kind == reflect.Slice && l.entered.revisits(a, b, min(a.Len(), b.Len())):
		if a.Len() == b.Len() {
			return false
		}
		p.index = min(a.Len(), b.Len()) // The common elements have been entered before.
	}
	return l.elementsDiffer(p)
}

// setSelector says how the pair that was added last is reached.
func (l *locator) setSelector(selector string) { l.pairs[len(l.pairs)-1].selector = selector }

func (l *locator) elementsDiffer(p *pair) bool {
	a, b := p.a, p.b
	common := min(a.Len(), b.Len())
	for p.index < common && !l.differs(a.Index(p.index), b.Index(p.index)) {
		p.index++
	}
	switch {
	case p.index < common:
	case a.Len() > common:
		l.pairs = append(l.pairs, pair{a: a.Index(common), leaf: true, absent: "no element"})
	case b.Len() > common:
		l.pairs = append(l.pairs, pair{b: b.Index(common), leaf: true, absent: "no element"})
	default:
		return false
	}
	l.setSelector(fmt.Sprintf("[%d]", p.index))
	return true
}

func (l *locator) entriesDiffer(a, b reflect.Value) bool {
	if l.same(a, b) {
		return false
	}
	found := func(key reflect.Value) bool {
		l.setSelector("[" + renderLone(key) + "]")
		return true
	}
	onlyB := slices.DeleteFunc(sortedEntries(b), func(e entry) bool { return a.MapIndex(e.key).IsValid() })
	c := comparer{rules: l.rules}
	for _, e := range sortedEntries(a) {
		if elem := b.MapIndex(e.key); elem.IsValid() {
			if l.differs(e.elem, Addressable(elem)) {
				return found(e.key)
			}
			continue
		}
		// Keys that a look-up does not find may still be deeply equal, as in comparer.equalEntries.
		if !foundByLookUp(e.key.Type()) {
			if i := slices.IndexFunc(onlyB, func(other entry) bool { return c.sameEntry(e, other) }); i >= 0 {
				onlyB = slices.Delete(onlyB, i, i+1)
				continue
			}
			i := slices.IndexFunc(onlyB, func(other entry) bool { return l.same(e.key, other.key) })
			if i >= 0 && l.differs(e.elem, onlyB[i].elem) {
				return found(e.key)
			}
		}
		l.pairs = append(l.pairs, pair{a: e.elem, leaf: true, absent: "no entry"})
		return found(e.key)
	}
	if len(onlyB) == 0 {
		return false
	}
	l.pairs = append(l.pairs, pair{b: onlyB[0].elem, leaf: true, absent: "no entry"})
	return found(onlyB[0].key)
}
