package infer

import (
	"cmp"
	"hash/crc32"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/gombat/gombat/internal/base/value"
)

// A kind says which properties a value can have.
type kind uint8

const (
	absent kind = iota // there is no value in this sample
	null
	boolean
	integer
	float
	text   // a string or []byte
	opaque // it can only be equal to another
	list
	mapping
)

func (k kind) numeric() bool    { return k == integer || k == float }
func (k kind) ordered() bool    { return k.numeric() || k == text }
func (k kind) collection() bool { return k == list || k == mapping }

// A scalar is a single value. An integer is stored in both f and n, so that integers of all types
// and floats compare exactly with each other. For a collection, f is the length.
type scalar struct {
	f float64
	n int64 // also the hash of an opaque value
	s string
}

func intScalar(n int) scalar { return scalar{f: float64(n), n: int64(n)} }

func (a scalar) compare(b scalar) int {
	if a.f != b.f {
		return cmp.Compare(a.f, b.f)
	}
	switch {
	case a.n == b.n:
	case a.f == 0: // two hashes
		return cmp.Compare(a.n, b.n)
	case math.Abs(a.f) >= 1<<53: // two integers that round to one float
		return cmp.Compare(a.n-b.n, 0) // the difference is right even across the sign bit
	}
	return strings.Compare(a.s, b.s)
}

func (a scalar) equal(b scalar) bool {
	if a.f < b.f || a.f > b.f { // the common case, kept short enough to be inlined
		return false
	}
	return a.compare(b) == 0
}

func (a scalar) isNaN() bool { return math.IsNaN(a.f) }

// maxLiteral is the length of the longest text that a property may quote.
const maxLiteral = 60

// printable reports whether a scalar has a Go literal that is short enough to show.
func (a scalar) printable() bool { return !a.isNaN() && !math.IsInf(a.f, 0) && len(a.s) <= maxLiteral }

// literal writes a scalar as Go does.
func (a scalar) literal(k kind) string {
	switch {
	case k == boolean:
		return strconv.FormatBool(a.n != 0)
	case k == text:
		return strconv.Quote(a.s)
	case k == float:
		return strconv.FormatFloat(a.f, 'g', -1, 64)
	case a.f > 0:
		return strconv.FormatUint(uint64(a.n), 10)
	}
	return strconv.FormatInt(a.n, 10)
}

// A datum is a copy of a user's value, in the form that inference works on. It shares no memory
// with the original.
type datum struct {
	scalar
	kind kind
	*details
}

// details holds the type and contents of a datum. It is nil for a derived number or boolean.
type details struct {
	typ reflect.Type
	// elements has a list's elements, or a map's sorted keys; values has the map's values in the
	// same order. Both are nil if there are more than maxElements.
	elements, values []scalar
	fields           []datum
}

func boolDatum(b bool) datum {
	if b {
		return datum{scalar: intScalar(1), kind: boolean}
	}
	return datum{kind: boolean}
}

func (d datum) present() bool { return d.kind > null }

// elementsKnown reports whether the datum is a collection whose elements are known.
func (d datum) elementsKnown() bool { return d.kind.collection() && len(d.elements) == int(d.f) }

func (d datum) equal(e datum) bool {
	if d.kind.collection() && e.kind == d.kind {
		return d.scalar == e.scalar && equalScalars(d.elements, e.elements) && equalScalars(d.values, e.values)
	}
	return (d.kind == e.kind || d.kind.numeric() && e.kind.numeric()) && d.scalar.equal(e.scalar)
}

// identical is like equal, but also compares nil-ness and dynamic types.
func (d datum) identical(e datum) bool {
	if !d.present() || !e.present() {
		return d.kind == e.kind
	}
	return d.typ == e.typ && d.equal(e)
}

// digest returns an opaque datum that holds a hash of d's type and value.
func (d datum) digest() datum {
	h := value.HashString(d.typ.String())
	for _, x := range slices.Concat([]scalar{d.scalar}, d.elements, d.values) {
		h = value.Mix(value.Mix(h, math.Float64bits(x.f)), uint64(x.n))
		h = value.Mix(h, uint64(crc32.ChecksumIEEE([]byte(x.s))))
	}
	return datum{scalar{n: int64(h)}, opaque, d.details}
}

func equalScalars(a, b []scalar) bool { return slices.EqualFunc(a, b, scalar.equal) }

func containsScalar(elements []scalar, x scalar) bool { return slices.ContainsFunc(elements, x.equal) }
