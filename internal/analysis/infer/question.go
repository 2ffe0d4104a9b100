package infer

import (
	"math"
	"slices"
)

// A question is a sort of predicate.
type question uint8

// The zero question is that of a term which is no predicate.
const (
	isNil      question = iota + 1
	isValue             // a result is its sentinel, or the state has a name
	membership          // a collection has a value
	atLimit             // a number is 0, or has reached another
	within              // an argument is below a number
)

// addQuestions adds the predicates that code commonly branches on, and those that show
// which branch it took.
func (p *point) addQuestions(terms []*term) {
	// Where a flag or an error says how a call went, no value of another result does.
	flagged := slices.ContainsFunc(terms, func(t *term) bool { return t.source >= Result && t.splits })
	for _, t := range terms {
		state := t.source == Before || p.transition == anyTime && t.source == After
		switch {
		case t.source == State:
			for _, s := range p.graph.States {
				p.addIs(t, scalar{s: s.Name}).splits = true
			}
		case t.role > length:
		case t.source == Result && t.leaf != nil && !flagged:
			p.addSentinel(t)
		case state && t.kind == integer:
			if !p.fixed(t) {
				empty := p.addIs(t, scalar{})
				empty.question, empty.splits = atLimit, p.transition != anyTime && (p.counts(t) || t.root().least.f == 0)
			}
			p.addLimits(t, terms)
		}
	}
}

// addSentinel asks whether a result has its extreme value, if that may stand for "none".
func (p *point) addSentinel(t *term) {
	switch l := t.leaf; {
	case t.kind.ordered() && len(l.distinct) > 1 && sentinel(l.least, t.kind):
		p.addIs(t, l.least).splits = true
	case t.kind.numeric() && l.most.f >= math.MaxInt32 && l.most.quotable():
		p.addIs(t, l.most).splits = true
	}
}

// sentinel reports whether the least value of a result may stand for "none".
func sentinel(least scalar, k kind) bool {
	if k == text {
		return least.s == ""
	}
	return k.numeric() && least.quotable() && (least.f == 0 || least.f == -1 || least.f <= math.MinInt32)
}

func (p *point) addIs(t *term, c scalar) *term {
	is := p.derive(predicate, boolType, "%[1]s == %[2]s", "", "", func(f *frame) datum {
		if d := t.eval(f); d.present() {
			return truth(d.scalar.equal(c))
		}
		return datum{}
	}, t)
	is.operands = append(is.operands, verbatim(c.literal(t.kind)))
	is.question, is.negation = isValue, phrase("%[1]s != %[2]s", "", is.operands...)
	return is
}

// addLimits asks of a number in the state whether it has reached another, as a size does a
// capacity, and whether an argument is within it, as an index or an amount has to be.
func (p *point) addLimits(n *term, terms []*term) {
	ask := func(x, n *term, yes, no string, holds func(order int) bool) *term {
		q := p.derive(predicate, boolType, "%[1]s "+yes+" %[2]s", "", "", func(f *frame) datum {
			if a, b := x.eval(f), n.eval(f); a.present() && b.present() {
				return truth(holds(a.compare(b.scalar)))
			}
			return datum{}
		}, x, n)
		q.operands = []*expr{x.as(n), n.as(x)}
		q.question, q.negation = within, phrase("%[1]s "+no+" %[2]s", "", q.operands...)
		return q
	}
	for _, x := range terms {
		switch {
		case x.kind != integer || x.role > length || !p.comparable(x, n):
		case x.source == Arg:
			ask(x, n, "<", ">=", func(order int) bool { return order < 0 })
			ask(x, n, "<=", ">", func(order int) bool { return order <= 0 })
		case p.mayLimit(x, n):
			full := ask(n, x, "==", "!=", func(order int) bool { return order == 0 })
			full.question, full.splits = atLimit, p.transition != anyTime
		}
	}
}
