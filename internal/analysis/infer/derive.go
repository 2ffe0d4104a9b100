package infer

import "slices"

const (
	minText, maxText, sumText = "min(%[1]s)", "max(%[1]s)", "sum(%[1]s)"
	hasKey                    = "slices.Contains(slices.Collect(maps.Keys(%[1]s)), %[2]s)"
)

// addUsedPart adds the part of a buffer that is in use. What lies beyond it is stale, so
// nothing more is said of the whole than whether it changes.
func (p *point) addUsedPart(c, n *term) *term {
	used := p.derive(named, c.typ, "%[1]s[:%[2]s]", "", "0 <= %[2]s && int(%[2]s) <= len(%[1]s)", func(f *frame) datum {
		d, count := c.eval(f), n.eval(f)
		if !d.listed() || !count.present() || count.f < 0 || count.f > d.f {
			return datum{}
		}
		return datum{scalar{f: count.f}, list, &parts{typ: d.typ, elements: d.elements[:count.n]}}
	}, c, n)
	used.kind, c.stale = list, true
	return used
}

// addParts adds a collection's or a text's length, and a list's outstanding elements.
func (p *point) addParts(c *term) {
	if c.kind != text && !c.kind.collection() || c.source == State {
		return
	}
	if !c.paired() { // a used part's length has a name
		p.derive(length, intType, "len(%[1]s)", "", "", func(f *frame) datum {
			if d := c.eval(f); d.present() {
				return datum{scalar: whole(int(d.f) + len(d.s)), kind: integer}
			}
			return datum{}
		}, c)
	}
	if c.kind != list || c.stale {
		return
	}
	k := kindOf(c.typ.Elem())
	part := func(text, code string, of func([]scalar) scalar) {
		p.derive(element, c.typ.Elem(), text, code, "len(%[1]s) > 0", func(f *frame) datum {
			if d := c.eval(f); d.listed() && (len(d.elements) > 0 || text == sumText) {
				return datum{scalar: of(d.elements), kind: k}
			}
			return datum{}
		}, c)
	}
	part("%[1]s[0]", "", func(e []scalar) scalar { return e[0] })
	part("last(%[1]s)", "%[1]s[len(%[1]s)-1]", func(e []scalar) scalar { return e[len(e)-1] })
	if c.sortable() {
		part(minText, "slices.Min(%[1]s)", func(e []scalar) scalar { return slices.MinFunc(e, scalar.compare) })
		part(maxText, "slices.Max(%[1]s)", func(e []scalar) scalar { return slices.MaxFunc(e, scalar.compare) })
	}
	if k == integer {
		part(sumText, noCode, func(e []scalar) scalar {
			total := 0
			for _, x := range e {
				total += int(x.n)
			}
			return whole(total)
		})
	}
}

// addLookups adds what a collection says about a value: whether it has it, and what is there.
func (p *point) addLookups(c, x *term) {
	// A result is explained by the state, never the other way round.
	key := x.source != Result
	switch {
	case c.stale:
		return
	case c.kind == table && key && p.mayHold(c, x):
		code := ""
		if !c.keyedByValue() {
			code = noCode
		}
		p.derive(element, c.typ.Elem(), "%[1]s[%[2]s]", code, hasKey, func(f *frame) datum {
			if d, k := c.eval(f), x.eval(f); d.listed() && k.present() {
				if i, found := slices.BinarySearchFunc(d.elements, k.scalar, scalar.compare); found {
					return datum{scalar: d.values[i], kind: kindOf(c.typ.Elem())}
				}
			}
			return datum{}
		}, c, x)
	case c.kind == list && key && p.mayIndex(x):
		p.derive(element, c.typ.Elem(), "%[1]s[%[2]s]", "", "0 <= %[2]s && int(%[2]s) < len(%[1]s)", func(f *frame) datum {
			if d, i := c.eval(f), x.eval(f); d.listed() && i.present() && 0 <= i.f && i.f < d.f {
				return datum{scalar: d.elements[i.n], kind: kindOf(c.typ.Elem())}
			}
			return datum{}
		}, c, x)
	}
	// Whether one variable is in another is a question for the model's invariants.
	apart := x.source != c.source || p.transition == anyTime
	if p.mayHold(c, x) && apart && (key || c.source == Before) {
		p.addMembership(c, x)
	}
}

// keyedByValue reports whether a table's keys are found in a deep copy of it, as pointers are not.
func (t *term) keyedByValue() bool { return !nilable(t.typ.Key()) }

func (p *point) addMembership(c, x *term) {
	code := noCode
	switch {
	case c.kind == table && c.keyedByValue():
		code = hasKey
	case c.kind == list && c.simpleElements():
		code = "slices.Contains(%[1]s, %[2]s)"
	}
	in := p.derive(predicate, boolType, "%[2]s in %[1]s", code, "", func(f *frame) datum {
		if d, e := c.eval(f), x.eval(f); d.listed() && e.present() {
			return truth(has(d.elements, e.scalar))
		}
		return datum{}
	}, c, x)
	in.negation, in.question, in.splits = phrase("%[2]s not in %[1]s", "!%[3]s", c.expr, x.expr, in.expr), membership, !in.fresh()
}
