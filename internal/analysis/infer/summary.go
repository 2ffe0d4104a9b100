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
	maxOneOf         = 3
)

// A summary describes the values of a term in constant space.
type summary struct {
	samples          int
	minimum, maximum scalar
	minHits, maxHits int
	zero             bool
	// distinct has the first distinct values, up to maxOneOf+1 of them.
	distinct []scalar
}

func (s *summary) add(d datum) {
	if !d.present() {
		return
	}
	x := d.scalar
	s.samples++
	if s.samples == 1 || x.compare(s.minimum) < 0 {
		s.minimum, s.minHits = x, 0
	}
	if s.samples == 1 || x.compare(s.maximum) > 0 {
		s.maximum, s.maxHits = x, 0
	}
	if x.equal(s.minimum) {
		s.minHits++
	}
	if x.equal(s.maximum) {
		s.maxHits++
	}
	s.zero = s.zero || x.f == 0
	if len(s.distinct) <= maxOneOf && !containsScalar(s.distinct, x) {
		s.distinct = append(s.distinct, x)
	}
}

// oneOf returns the term's values in order, if there are few and each was seen often enough that
// more are unlikely. Otherwise it returns nil.
func (s *summary) oneOf() []scalar {
	if n := len(s.distinct); n > 1 && n <= maxOneOf && s.samples >= hitsForBound*n && s.printable() {
		return slices.SortedFunc(slices.Values(s.distinct), scalar.compare)
	}
	return nil
}

// printable reports whether the first values can all be written.
func (s *summary) printable() bool {
	return !slices.ContainsFunc(s.distinct, func(x scalar) bool { return !x.printable() })
}

// avoidsZero reports whether the values lie on both sides of zero, and are unlikely to have missed
// it by chance.
func (s *summary) avoidsZero() bool {
	return !s.zero && s.minimum.f < 0 && s.maximum.f > 0 && math.Pow(1-1/(s.maximum.f-s.minimum.f+1), float64(s.samples)) < 0.01
}

// overlaps reports whether two terms' ranges meet. If not, their order says nothing new.
func (s *summary) overlaps(o *summary) bool {
	return s.minimum.compare(o.maximum) <= 0 && o.minimum.compare(s.maximum) <= 0
}

// A line fits y = slope·x + offset to pairs of numbers, in constant space.
type line struct {
	xs            []float64 // the first that are distinct
	slope, offset float64
	samples       int
	falsified     bool
}

// maxExact is the magnitude up to which float64 arithmetic is exact enough to fit a line to integers.
const maxExact = 1 << 50

func (l *line) add(x, y float64) {
	l.samples++
	switch {
	case math.Abs(x) > maxExact || math.Abs(y) > maxExact:
		l.falsified = true
	case len(l.xs) == 0: // until a second point says otherwise, y is x plus a constant
		l.slope, l.offset = 1, y-x
	case len(l.xs) == 1 && x != l.xs[0]:
		l.slope = (y - l.xs[0] - l.offset) / (x - l.xs[0])
		l.offset = y - l.slope*x
	}
	l.falsified = l.falsified || l.slope == 0 || !l.passes(x, y)
	if len(l.xs) < pointsForLine && !slices.Contains(l.xs, x) {
		l.xs = append(l.xs, x)
	}
}

// passes reports whether the line goes exactly through a point, as the generated Go code will
// check. The conversion keeps the compiler from using a fused multiply-add.
func (l *line) passes(x, y float64) bool { return y == float64(l.slope*x)+l.offset }
