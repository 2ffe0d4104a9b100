package infer

import (
	"reflect"
	"slices"

	"github.com/gombat/gombat/internal/analysis/sample"
)

// This file has the hypotheses that a list is sorted, or has no duplicates. A list that only holds
// the test's inputs as they came is no evidence for or against either, so such samples count as
// heldTrivially or violatedByInput.

// proposeArrangement adds the hypotheses that a list is sorted, starts with its extreme element, or
// has no duplicates.
func (p *point) proposeArrangement(t *term) {
	if e := t.typ.Elem(); kindOf(e) == boolean || e.Kind() == reflect.Interface {
		return
	}
	propose := func(f form, text, code string, holds func([]scalar) bool, fromInputs func(vt *valueTuple, elements []scalar, ok bool) bool) {
		if !t.sortable() {
			code = noCode
		}
		p.addHypothesis(f, nil, claim{expr: newExpr(text, code, t.expr), subject: t, test: func(vt *valueTuple) verdict {
			d := t.eval(vt)
			if !d.elementsKnown() || len(d.elements) < 2 {
				return inapplicable
			}
			ok := holds(d.elements)
			switch explained := fromInputs(vt, d.elements, ok); {
			case explained && ok:
				return heldTrivially
			case explained:
				return violatedByInput
			}
			return heldIf(ok)
		}})
	}
	downwards := func(a, b scalar) int { return b.compare(a) }
	if kindOf(t.typ.Elem()).ordered() {
		propose(sortedness, "%[1]s is sorted", "slices.IsSorted(%[1]s)", func(e []scalar) bool { return slices.IsSortedFunc(e, scalar.compare) }, inInputOrder)
		propose(sortedness, "%[1]s is sorted downwards", "slices.IsSortedFunc(%[1]s, func(a, b "+t.typ.Elem().String()+") int { return cmp.Compare(b, a) })",
			func(e []scalar) bool { return slices.IsSortedFunc(e, downwards) }, inInputOrder)
		propose(extremeFirst, "%[1]s[0] == min(%[1]s)", "len(%[1]s) == 0 || %[1]s[0] == slices.Min(%[1]s)",
			func(e []scalar) bool { return e[0].equal(slices.MinFunc(e, scalar.compare)) }, inInputOrder)
		propose(extremeFirst, "%[1]s[0] == max(%[1]s)", "len(%[1]s) == 0 || %[1]s[0] == slices.Max(%[1]s)",
			func(e []scalar) bool { return e[0].equal(slices.MaxFunc(e, scalar.compare)) }, inInputOrder)
	}
	propose(uniqueness, "%[1]s has no duplicates", "len(slices.Compact(slices.Sorted(slices.Values(%[1]s)))) == len(%[1]s)", distinct, p.duplicatesFollowInputs(t))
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

// inInputOrder reports whether the elements are in the order of the test's inputs, or in the reverse.
func inInputOrder(vt *valueTuple, elements []scalar, _ bool) bool {
	forward, backward, n := 0, 0, len(elements)
	for _, x := range vt.inputs {
		if forward < n && x.equal(elements[forward]) {
			forward++
		}
		if backward < n && x.equal(elements[n-1-backward]) {
			backward++
		}
	}
	return forward == n || backward == n
}

// duplicatesFollowInputs returns a function that reports whether a step's arguments explain why a
// list has duplicates or has none: the step gave the list an element that it already had, or did
// not.
func (p *point) duplicatesFollowInputs(t *term) func(vt *valueTuple, elements []scalar, unique bool) bool {
	l := t.firstLeaf()
	u := p.usages[l.Name]
	return func(vt *valueTuple, _ []scalar, unique bool) bool {
		if l.Source != After || vt.before == nil {
			return false
		}
		earlier := *vt
		earlier.after = vt.before
		old := t.eval(&earlier)
		if !old.elementsKnown() {
			return unique
		}
		again := slices.ContainsFunc(vt.args, func(a sample.Named[datum]) bool {
			return containsScalar(old.elements, a.Value.scalar) && u.hasFlow(func(k flow) bool { return k == flow{vt.step, a.Name, false} })
		})
		if unique {
			return !again
		}
		return again || !distinct(old.elements)
	}
}
