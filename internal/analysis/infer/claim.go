package infer

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A verdict is what one sample says of a claim.
type verdict uint8

const (
	silent  verdict = iota // a term is absent, or the condition is false
	trivial                // it holds, but could hardly have failed
	held
	grazed // it holds, and is at its bound
	broken
	echoed // it is broken by something that the test itself put in
)

func heldIf(ok bool) verdict {
	if ok {
		return held
	}
	return broken
}

// A nature says how readily a claim is given up when generated tests break it.
type nature uint8

const (
	law   nature = iota // the suite has tried it well: breaking it is always suspicious
	guess               // it may be a coincidence: breaking it is suspicious if that is rare
	span                // a range: leaving it is suspicious if the code commonly stops at its bound
)

// A claim is something that may be true of a point's samples.
type claim struct {
	*expr
	subject *term
	nature  nature
	test    func(*frame) verdict
}

// rangeClaim returns a claim about the values of one term.
func rangeClaim(t *term, n nature, e *expr, test func(scalar) verdict) claim {
	return claim{e, t, n, func(f *frame) verdict {
		d := t.eval(f)
		if !d.present() {
			return silent
		}
		v := test(d.scalar)
		if v == broken && t.kind != boolean && has(f.inputs, d.scalar) {
			return echoed
		}
		return v
	}}
}

// comparison writes a term against a constant.
func comparison(t *term, operator string, c scalar) *expr {
	return phrase("%[1]s "+operator+" %[2]s", "", t.expr, verbatim(c.literal(t.kind)))
}

func constantClaim(t *term, n nature, c scalar) claim {
	e := comparison(t, "==", c)
	if t.kind == boolean {
		e = t.answer(c.n != 0)
	}
	return rangeClaim(t, n, e, func(x scalar) verdict { return heldIf(x.equal(c)) })
}

// answer writes that a boolean term has a value.
func (t *term) answer(value bool) *expr {
	if value {
		return t.expr
	}
	return t.negation
}

func oneOfClaim(t *term, values []scalar) claim {
	var texts, codes []string
	operands := []*expr{t.expr}
	for i, v := range values {
		operands = append(operands, verbatim(v.literal(t.kind)))
		verb := fmt.Sprintf("%%[%d]s", i+2)
		texts, codes = append(texts, verb), append(codes, "%[1]s == "+verb)
	}
	n := span
	if t.kind == text {
		n = guess
	}
	e := phrase("%[1]s in {"+strings.Join(texts, ", ")+"}", strings.Join(codes, " || "), operands...)
	return rangeClaim(t, n, e, func(x scalar) verdict { return heldIf(has(values, x)) })
}

// boundClaim says that a term is at least c, for a side of 1, or at most c, for -1.
func boundClaim(t *term, side int, c scalar) claim {
	operator, n := "<=", span
	if side > 0 {
		operator = ">="
	}
	// No test leaves the suite's sizes downwards: below zero, a count or an amount is wrong.
	if side > 0 && c.f == 0 {
		n = law
	}
	return rangeClaim(t, n, comparison(t, operator, c), func(x scalar) verdict {
		if x.isNaN() {
			return broken
		}
		return ordering(side * x.compare(c))
	})
}

// ordering is the verdict on a difference that is claimed not to be negative.
func ordering(difference int) verdict {
	if difference == 0 {
		return grazed
	}
	return heldIf(difference > 0)
}

func positiveClaim(t *term) claim {
	return rangeClaim(t, span, comparison(t, ">", scalar{}), func(x scalar) verdict { return heldIf(x.f > 0) })
}

func nonZeroClaim(t *term) claim {
	return rangeClaim(t, guess, comparison(t, "!=", scalar{}), func(x scalar) verdict { return heldIf(x.f != 0) })
}

// pairClaim returns a claim about two terms.
func pairClaim(y, x *term, e *expr, test func(y, x datum) verdict) claim {
	return claim{expr: e, subject: y, test: func(f *frame) verdict {
		a := y.eval(f)
		if !a.present() {
			return silent
		}
		if b := x.eval(f); b.present() {
			return test(a, b)
		}
		return silent
	}}
}

// lineClaim says that y is a linear function of x.
func lineClaim(y, x *term, l line) claim {
	number := func(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) }
	product := number(l.slope) + "*%[2]s"
	if math.Abs(l.slope) == 1 {
		product = strings.Replace(product, "1*", "", 1)
	}
	switch {
	case l.offset > 0 && l.slope < 0:
		product = number(l.offset) + " - " + product[1:]
	case l.offset > 0:
		product += " + " + number(l.offset)
	case l.offset < 0:
		product += " - " + number(-l.offset)
	}
	// A narrower type might not hold the constants, or the product.
	a, b := y.converted("float64"), x.converted("float64")
	if y.kind == integer && x.kind == integer && l.slope == math.Trunc(l.slope) && l.offset == math.Trunc(l.offset) {
		a, b = y.converted("int"), x.converted("int")
	}
	return pairClaim(y, x, phrase("%[1]s == "+product, "", a, b), func(y, x datum) verdict {
		if math.Abs(x.f) > exact {
			return silent
		}
		return heldIf(l.passes(x.f, y.f))
	})
}

// given returns the claim as one that is made only where a boolean term has a value.
func (c claim) given(condition *term, value bool) claim {
	test := c.test
	c.test = func(f *frame) verdict {
		if !condition.is(value, f) {
			return silent
		}
		return test(f)
	}
	c.expr = phrase("%[1]s ==> %[2]s", "%[3]s || %[2]s", condition.answer(value), c.expr, condition.answer(!value))
	return c
}
