package infer

import "slices"

const hasKey = "slices.Contains(slices.Collect(maps.Keys(%[1]s)), %[2]s)"

// addUsedPart adds the term c[:n], for a buffer c of which n elements are in use. The other
// elements are leftovers, so all that is inferred about the whole buffer is whether it changes.
func (p *point) addUsedPart(c, n *term) *term {
	used := p.derive(named, c.typ, "%[1]s[:%[2]s]", "", "0 <= %[2]s && int(%[2]s) <= len(%[1]s)", func(vt *valueTuple) datum {
		d, count := c.eval(vt), n.eval(vt)
		if !d.elementsKnown() || !count.present() || count.f < 0 || count.f > d.f {
			return datum{}
		}
		return datum{scalar{f: count.f}, list, &details{typ: d.typ, elements: d.elements[:count.n]}}
	}, c, n)
	used.kind, c.ignoreElements = list, true
	return used
}

// addParts adds the length of a collection or a text, and a list's first, last, minimum, maximum and sum.
func (p *point) addParts(c *term) {
	if c.kind != text && !c.kind.collection() || c.source == State {
		return
	}
	if !c.isBinary() { // the length of c[:n] is already the term n
		p.derive(length, intType, "len(%[1]s)", "", "", func(vt *valueTuple) datum {
			if d := c.eval(vt); d.present() {
				return datum{scalar: intScalar(int(d.f) + len(d.s)), kind: integer}
			}
			return datum{}
		}, c)
	}
	if c.kind != list || c.ignoreElements {
		return
	}
	k := kindOf(c.typ.Elem())
	part := func(a aggregate, text, code string, of func([]scalar) scalar) {
		t := p.derive(element, c.typ.Elem(), text, code, "len(%[1]s) > 0", func(vt *valueTuple) datum {
			if d := c.eval(vt); d.elementsKnown() && (len(d.elements) > 0 || a == sumOfList) {
				return datum{scalar: of(d.elements), kind: k}
			}
			return datum{}
		}, c)
		t.aggregate = a
	}
	part(noAggregate, "%[1]s[0]", "", func(e []scalar) scalar { return e[0] })
	part(noAggregate, "last(%[1]s)", "%[1]s[len(%[1]s)-1]", func(e []scalar) scalar { return e[len(e)-1] })
	if c.sortable() {
		part(minOfList, "min(%[1]s)", "slices.Min(%[1]s)", func(e []scalar) scalar { return slices.MinFunc(e, scalar.compare) })
		part(maxOfList, "max(%[1]s)", "slices.Max(%[1]s)", func(e []scalar) scalar { return slices.MaxFunc(e, scalar.compare) })
	}
	if k == integer {
		part(sumOfList, "sum(%[1]s)", noCode, func(e []scalar) scalar {
			total := 0
			for _, x := range e {
				total += int(x.n)
			}
			return intScalar(total)
		})
	}
}

// addLookups adds the terms c[x] and "x in c", where they make sense.
func (p *point) addLookups(c, x *term) {
	// A result is never used as a key: results are explained by the state, not the other way round.
	key := x.source != Result
	switch {
	case c.ignoreElements:
		return
	case c.kind == mapping && key && p.mayHold(c, x):
		code := ""
		if !c.keyedByValue() {
			code = noCode
		}
		p.derive(element, c.typ.Elem(), "%[1]s[%[2]s]", code, hasKey, func(vt *valueTuple) datum {
			if d, k := c.eval(vt), x.eval(vt); d.elementsKnown() && k.present() {
				if i, found := slices.BinarySearchFunc(d.elements, k.scalar, scalar.compare); found {
					return datum{scalar: d.values[i], kind: kindOf(c.typ.Elem())}
				}
			}
			return datum{}
		}, c, x)
	case c.kind == list && key && p.mayIndex(x):
		p.derive(element, c.typ.Elem(), "%[1]s[%[2]s]", "", "0 <= %[2]s && int(%[2]s) < len(%[1]s)", func(vt *valueTuple) datum {
			if d, i := c.eval(vt), x.eval(vt); d.elementsKnown() && i.present() && 0 <= i.f && i.f < d.f {
				return datum{scalar: d.elements[i.n], kind: kindOf(c.typ.Elem())}
			}
			return datum{}
		}, c, x)
	}
	// Whether one variable contains another is checked only among the model's invariants.
	apart := x.source != c.source || p.transition == betweenSteps
	if p.mayHold(c, x) && apart && (key || c.source == Before) {
		p.addMembership(c, x)
	}
}

// keyedByValue reports whether a map's keys can be looked up in a deep copy of it. Pointers cannot.
func (t *term) keyedByValue() bool { return !nilable(t.typ.Key()) }

func (p *point) addMembership(c, x *term) {
	code := noCode
	switch {
	case c.kind == mapping && c.keyedByValue():
		code = hasKey
	case c.kind == list && c.simpleElements():
		code = "slices.Contains(%[1]s, %[2]s)"
	}
	in := p.derive(predicate, boolType, "%[2]s in %[1]s", code, "", func(vt *valueTuple) datum {
		if d, e := c.eval(vt), x.eval(vt); d.elementsKnown() && e.present() {
			return boolDatum(containsScalar(d.elements, e.scalar))
		}
		return datum{}
	}, c, x)
	in.negation, in.predicateKind, in.splitter = newExpr("%[2]s not in %[1]s", "!%[3]s", c.expr, x.expr, in.expr), membership, !in.isOutput()
}
