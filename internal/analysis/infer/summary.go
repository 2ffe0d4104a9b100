package infer

import (
	"math"
	"slices"
)

// Daikon's thresholds, which make a property of random data less likely than one in a hundred.
const (
	samplesForOrder  = 7  // for an inequality, or sortedness
	samplesForNonNil = 12 // for a value that was never nil
	pointsForLine    = 4
	hitsForBound     = 3
	mostOneOf        = 3
)

// A summary describes the values of a term in constant space.
type summary struct {
	samples             int
	least, most         scalar
	leastHits, mostHits int
	zero                bool
	// distinct has the first values, and one more than a one-of may list.
	distinct []scalar
}

func (s *summary) see(d datum) {
	if !d.present() {
		return
	}
	x := d.scalar
	s.samples++
	if s.samples == 1 || x.compare(s.least) < 0 {
		s.least, s.leastHits = x, 0
	}
	if s.samples == 1 || x.compare(s.most) > 0 {
		s.most, s.mostHits = x, 0
	}
	if x.equal(s.least) {
		s.leastHits++
	}
	if x.equal(s.most) {
		s.mostHits++
	}
	s.zero = s.zero || x.f == 0
	if len(s.distinct) <= mostOneOf && !has(s.distinct, x) {
		s.distinct = append(s.distinct, x)
	}
}

// oneOf returns the few values that the term had, in order, if it had them often enough
// that there are hardly more.
func (s *summary) oneOf() []scalar {
	if n := len(s.distinct); n > 1 && n <= mostOneOf && s.samples >= hitsForBound*n && s.quotable() {
		return slices.SortedFunc(slices.Values(s.distinct), scalar.compare)
	}
	return nil
}

// quotable reports whether the first values can all be written.
func (s *summary) quotable() bool {
	return !slices.ContainsFunc(s.distinct, func(x scalar) bool { return !x.quotable() })
}

// avoidsZero reports whether integers on both sides of zero would hardly have missed it by chance.
func (s *summary) avoidsZero() bool {
	return !s.zero && s.least.f < 0 && s.most.f > 0 && math.Pow(1-1/(s.most.f-s.least.f+1), float64(s.samples)) < 0.01
}

// overlaps reports whether two terms' ranges meet. If not, their order says nothing new.
func (s *summary) overlaps(o *summary) bool {
	return s.least.compare(o.most) <= 0 && o.least.compare(s.most) <= 0
}

// A line fits y = slope·x + offset to pairs of numbers, in constant space.
type line struct {
	xs            []float64 // the first that are distinct
	slope, offset float64
	samples       int
	dead          bool
}

// exact is the magnitude below which a float64 has integers and their products exactly enough.
const exact = 1 << 50

func (l *line) see(x, y float64) {
	l.samples++
	switch {
	case math.Abs(x) > exact || math.Abs(y) > exact:
		l.dead = true
	case len(l.xs) == 0: // until a second point says otherwise, y is x plus a constant
		l.slope, l.offset = 1, y-x
	case len(l.xs) == 1 && x != l.xs[0]:
		l.slope = (y - l.xs[0] - l.offset) / (x - l.xs[0])
		l.offset = y - l.slope*x
	}
	l.dead = l.dead || l.slope == 0 || !l.passes(x, y)
	if len(l.xs) < pointsForLine && !slices.Contains(l.xs, x) {
		l.xs = append(l.xs, x)
	}
}

// passes is exact, as the Go form is. The conversion keeps a compiler from fusing the two operations.
func (l *line) passes(x, y float64) bool { return y == float64(l.slope*x)+l.offset }
