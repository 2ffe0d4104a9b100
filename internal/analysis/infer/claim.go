package infer

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A verdict is the result of checking a claim against one sample. All verdicts from violated on
// mean that the claim is false.
type verdict uint8

const (
	inapplicable  verdict = iota // a term is absent, or the condition is false
	heldTrivially                // it holds, but could hardly have failed
	held
	heldAtBound // it holds, and the value equals the bound
	violated
	violatedByInput // it is violated by a value that the test itself passed in
)

func heldIf(ok bool) verdict {
	if ok {
		return held
	}
	return violated
}

// A confidence decides whether a claim is dropped when generated tests violate it.
type confidence uint8

const (
	wellSupported confidence = iota // many samples support it, so a violation is always suspicious
	tentative                       // it may be a coincidence, so violations are suspicious only if they are rare
	observedRange                   // it is a bound, so violations are suspicious only if the code usually enforces it
)

// A claim is a statement about a point's values, with a function that checks it against a sample.
type claim struct {
	*expr
	subject    *term
	confidence confidence
	test       func(*valueTuple) verdict
}

// rangeClaim returns a claim about the values of one term.
func rangeClaim(t *term, conf confidence, e *expr, test func(scalar) verdict) claim {
	return claim{e, t, conf, func(vt *valueTuple) verdict {
		d := t.eval(vt)
		if !d.present() {
			return inapplicable
		}
		v := test(d.scalar)
		if v == violated && t.kind != boolean && containsScalar(vt.inputs, d.scalar) {
			return violatedByInput
		}
		return v
	}}
}

// comparison returns the expression that compares a term with a constant.
func comparison(t *term, operator string, c scalar) *expr {
	return newExpr("%[1]s "+operator+" %[2]s", "", t.expr, verbatim(c.literal(t.kind)))
}

func constantClaim(t *term, conf confidence, c scalar) claim {
	e := comparison(t, "==", c)
	if t.kind == boolean {
		e = t.exprFor(c.n != 0)
	}
	return rangeClaim(t, conf, e, func(x scalar) verdict { return heldIf(x.equal(c)) })
}

// exprFor returns the expression that says that a boolean term has the given value.
func (t *term) exprFor(value bool) *expr {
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
	n := observedRange
	if t.kind == text {
		n = tentative
	}
	e := newExpr("%[1]s in {"+strings.Join(texts, ", ")+"}", strings.Join(codes, " || "), operands...)
	return rangeClaim(t, n, e, func(x scalar) verdict { return heldIf(containsScalar(values, x)) })
}

// boundClaim says that a term is at least c, for a side of 1, or at most c, for -1.
func boundClaim(t *term, side int, c scalar) claim {
	operator, n := "<=", observedRange
	if side > 0 {
		operator = ">="
	}
	// Larger tests raise the suite's upper bounds, but a count or an amount below zero is a fault.
	if side > 0 && c.f == 0 {
		n = wellSupported
	}
	return rangeClaim(t, n, comparison(t, operator, c), func(x scalar) verdict {
		if x.isNaN() {
			return violated
		}
		return heldIfNonNegative(side * x.compare(c))
	})
}

// heldIfNonNegative returns the verdict on the claim that difference >= 0.
func heldIfNonNegative(difference int) verdict {
	if difference == 0 {
		return heldAtBound
	}
	return heldIf(difference > 0)
}

func positiveClaim(t *term) claim {
	return rangeClaim(t, observedRange, comparison(t, ">", scalar{}), func(x scalar) verdict { return heldIf(x.f > 0) })
}

func nonZeroClaim(t *term) claim {
	return rangeClaim(t, tentative, comparison(t, "!=", scalar{}), func(x scalar) verdict { return heldIf(x.f != 0) })
}

// pairClaim returns a claim about two terms.
func pairClaim(y, x *term, e *expr, test func(y, x datum) verdict) claim {
	return claim{expr: e, subject: y, test: func(vt *valueTuple) verdict {
		a := y.eval(vt)
		if !a.present() {
			return inapplicable
		}
		if b := x.eval(vt); b.present() {
			return test(a, b)
		}
		return inapplicable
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
	return pairClaim(y, x, newExpr("%[1]s == "+product, "", a, b), func(y, x datum) verdict {
		if math.Abs(x.f) > maxExact {
			return inapplicable
		}
		return heldIf(l.passes(x.f, y.f))
	})
}

// onlyIf returns the implication that the claim holds whenever a boolean term has the given value.
func (c claim) onlyIf(condition *term, value bool) claim {
	test := c.test
	c.test = func(vt *valueTuple) verdict {
		if !condition.is(value, vt) {
			return inapplicable
		}
		return test(vt)
	}
	c.expr = newExpr("%[1]s ==> %[2]s", "%[3]s || %[2]s", condition.exprFor(value), c.expr, condition.exprFor(!value))
	return c
}
