package infer

import (
	"math"
	"slices"
)

// A predicateKind says what a predicate tests.
type predicateKind uint8

// The zero predicateKind marks a term that is not a predicate.
const (
	isNil      predicateKind = iota + 1
	isValue                  // a result is its sentinel, or the state has a name
	membership               // a collection has a value
	atLimit                  // a number is 0, or has reached another
	belowLimit               // an argument is below a number
)

// addPredicates adds the predicates that code commonly branches on, and those that show
// which branch it took.
func (p *point) addPredicates(terms []*term) {
	// Where a flag or an error says how a call went, no value of another result does.
	flagged := slices.ContainsFunc(terms, func(t *term) bool { return t.source >= Result && t.splitter })
	for _, t := range terms {
		state := t.source == Before || p.transition == betweenSteps && t.source == After
		switch {
		case t.source == State:
			for _, s := range p.graph.States {
				p.addIs(t, scalar{s: s.Name}).splitter = true
			}
		case t.role > length:
		case t.source == Result && t.leaf != nil && !flagged:
			p.addSentinel(t)
		case state && t.kind == integer:
			if !p.isConstant(t) {
				empty := p.addIs(t, scalar{})
				empty.predicateKind, empty.splitter = atLimit, p.transition != betweenSteps && (p.isCount(t) || t.firstLeaf().minimum.f == 0)
			}
			p.addLimits(t, terms)
		}
	}
}

// addSentinel adds the predicate that a result has its extreme value, if that value may mean "none".
func (p *point) addSentinel(t *term) {
	switch l := t.leaf; {
	case t.kind.ordered() && len(l.distinct) > 1 && sentinel(l.minimum, t.kind):
		p.addIs(t, l.minimum).splitter = true
	case t.kind.numeric() && l.maximum.f >= math.MaxInt32 && l.maximum.printable():
		p.addIs(t, l.maximum).splitter = true
	}
}

// sentinel reports whether the least value of a result may stand for "none".
func sentinel(least scalar, k kind) bool {
	if k == text {
		return least.s == ""
	}
	return k.numeric() && least.printable() && (least.f == 0 || least.f == -1 || least.f <= math.MinInt32)
}

func (p *point) addIs(t *term, c scalar) *term {
	is := p.derive(predicate, boolType, "%[1]s == %[2]s", "", "", func(vt *valueTuple) datum {
		if d := t.eval(vt); d.present() {
			return boolDatum(d.scalar.equal(c))
		}
		return datum{}
	}, t)
	is.operands = append(is.operands, verbatim(c.literal(t.kind)))
	is.predicateKind, is.negation = isValue, newExpr("%[1]s != %[2]s", "", is.operands...)
	return is
}

// addLimits adds two kinds of predicate about a number in the state: that it has reached another
// number, as a size reaches a capacity, and that an argument is below it, as an index must be.
func (p *point) addLimits(n *term, terms []*term) {
	addComparison := func(x, n *term, yes, no string, holds func(order int) bool) *term {
		q := p.derive(predicate, boolType, "%[1]s "+yes+" %[2]s", "", "", func(vt *valueTuple) datum {
			if a, b := x.eval(vt), n.eval(vt); a.present() && b.present() {
				return boolDatum(holds(a.compare(b.scalar)))
			}
			return datum{}
		}, x, n)
		q.operands = []*expr{x.as(n), n.as(x)}
		q.predicateKind, q.negation = belowLimit, newExpr("%[1]s "+no+" %[2]s", "", q.operands...)
		return q
	}
	for _, x := range terms {
		switch {
		case x.kind != integer || x.role > length || !p.comparable(x, n):
		case x.source == Arg:
			addComparison(x, n, "<", ">=", func(order int) bool { return order < 0 })
			addComparison(x, n, "<=", ">", func(order int) bool { return order <= 0 })
		case p.mayLimit(x, n):
			full := addComparison(n, x, "==", "!=", func(order int) bool { return order == 0 })
			full.predicateKind, full.splitter = atLimit, p.transition != betweenSteps
		}
	}
}
