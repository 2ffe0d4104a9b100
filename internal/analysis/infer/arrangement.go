package infer

import (
	"reflect"
	"slices"

	"github.com/gombat/gombat/internal/analysis/sample"
)

// A list that merely has its elements as they were given says nothing for its being sorted
// or free of duplicates, and nothing against it. The verdicts here tell those samples apart.

// supposeArrangement adds how a list's elements are ordered, and that none is there twice.
func (p *point) supposeArrangement(t *term) {
	if e := t.typ.Elem(); kindOf(e) == boolean || e.Kind() == reflect.Interface {
		return
	}
	suppose := func(f form, text, code string, holds func([]scalar) bool, asGiven func(f *frame, elements []scalar, ok bool) bool) {
		if !t.sortable() {
			code = noCode
		}
		p.propose(f, nil, claim{expr: phrase(text, code, t.expr), subject: t, test: func(f *frame) verdict {
			d := t.eval(f)
			if !d.listed() || len(d.elements) < 2 {
				return silent
			}
			ok := holds(d.elements)
			switch explained := asGiven(f, d.elements, ok); {
			case explained && ok:
				return trivial
			case explained:
				return echoed
			}
			return heldIf(ok)
		}})
	}
	downwards := func(a, b scalar) int { return b.compare(a) }
	if kindOf(t.typ.Elem()).ordered() {
		suppose(sorting, "%[1]s is sorted", "slices.IsSorted(%[1]s)", func(e []scalar) bool { return slices.IsSortedFunc(e, scalar.compare) }, inOrderGiven)
		suppose(sorting, "%[1]s is sorted downwards", "slices.IsSortedFunc(%[1]s, func(a, b "+t.typ.Elem().String()+") int { return cmp.Compare(b, a) })",
			func(e []scalar) bool { return slices.IsSortedFunc(e, downwards) }, inOrderGiven)
		suppose(heading, "%[1]s[0] == min(%[1]s)", "len(%[1]s) == 0 || %[1]s[0] == slices.Min(%[1]s)",
			func(e []scalar) bool { return e[0].equal(slices.MinFunc(e, scalar.compare)) }, inOrderGiven)
		suppose(heading, "%[1]s[0] == max(%[1]s)", "len(%[1]s) == 0 || %[1]s[0] == slices.Max(%[1]s)",
			func(e []scalar) bool { return e[0].equal(slices.MaxFunc(e, scalar.compare)) }, inOrderGiven)
	}
	suppose(uniqueness, "%[1]s has no duplicates", "len(slices.Compact(slices.Sorted(slices.Values(%[1]s)))) == len(%[1]s)", distinct, p.asOftenAsGiven(t))
}

// sortable reports whether Go can sort a list's elements as they are.
func (t *term) sortable() bool {
	return kindOf(t.typ.Elem()).ordered() && t.typ.Elem().Kind() != reflect.Slice
}

func sorted(elements []scalar) []scalar {
	elements = slices.Clone(elements)
	slices.SortFunc(elements, scalar.compare)
	return elements
}

func distinct(elements []scalar) bool {
	return len(slices.CompactFunc(sorted(elements), scalar.equal)) == len(elements)
}

// inOrderGiven reports whether the elements came as inputs in their order, or in the reverse.
func inOrderGiven(f *frame, elements []scalar, _ bool) bool {
	forward, backward, n := 0, 0, len(elements)
	for _, x := range f.inputs {
		if forward < n && x.equal(elements[forward]) {
			forward++
		}
		if backward < n && x.equal(elements[n-1-backward]) {
			backward++
		}
	}
	return forward == n || backward == n
}

// asOftenAsGiven returns a test of whether a step explains that a list has duplicates, or that
// it has none: by giving it an element that it had, or by not doing so.
func (p *point) asOftenAsGiven(t *term) func(f *frame, elements []scalar, unique bool) bool {
	l := t.root()
	tr := p.traits[l.Name]
	return func(f *frame, _ []scalar, unique bool) bool {
		if l.Source != After || f.before == nil {
			return false
		}
		earlier := *f
		earlier.after = f.before
		old := t.eval(&earlier)
		if !old.listed() {
			return unique
		}
		again := slices.ContainsFunc(f.args, func(a sample.Named[datum]) bool {
			return has(old.elements, a.Value.scalar) && tr.feeds(func(k feed) bool { return k == feed{f.step, a.Name, false} })
		})
		if unique {
			return !again
		}
		return again || !distinct(old.elements)
	}
}
