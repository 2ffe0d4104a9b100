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
	table // a map
)

func (k kind) numeric() bool    { return k == integer || k == float }
func (k kind) ordered() bool    { return k.numeric() || k == text }
func (k kind) collection() bool { return k == list || k == table }

// A scalar is a value that is no collection. An integer is in both f and n, so that integers
// of all types and floats compare with each other, exactly. A collection's f is its length.
type scalar struct {
	f float64
	n int64 // also the hash of an opaque value
	s string
}

func whole(n int) scalar { return scalar{f: float64(n), n: int64(n)} }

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

// quotable reports whether a scalar has a literal that can be read at a glance.
func (a scalar) quotable() bool { return !a.isNaN() && !math.IsInf(a.f, 0) && len(a.s) <= maxLiteral }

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

// A datum is what inference keeps of a user's value. It shares no memory with that.
type datum struct {
	scalar
	kind kind
	*parts
}

// parts is what a derived number or truth value does without.
type parts struct {
	typ reflect.Type
	// elements are a list's, or a table's keys in order, with values beside them. They
	// are nil for one of more than maxElements.
	elements, values []scalar
	fields           []datum
}

func truth(b bool) datum {
	if b {
		return datum{scalar: whole(1), kind: boolean}
	}
	return datum{kind: boolean}
}

func (d datum) present() bool { return d.kind > null }

// listed reports whether the datum is a collection whose elements are known.
func (d datum) listed() bool { return d.kind.collection() && len(d.elements) == int(d.f) }

func (d datum) equal(e datum) bool {
	if d.kind.collection() && e.kind == d.kind {
		return d.scalar == e.scalar && same(d.elements, e.elements) && same(d.values, e.values)
	}
	return (d.kind == e.kind || d.kind.numeric() && e.kind.numeric()) && d.scalar.equal(e.scalar)
}

// identical is equal for two values of a variable, which may be nil or of several types.
func (d datum) identical(e datum) bool {
	if !d.present() || !e.present() {
		return d.kind == e.kind
	}
	return d.typ == e.typ && d.equal(e)
}

// digest returns a datum that is equal to another's digest if the two have one type and value.
func (d datum) digest() datum {
	h := value.HashString(d.typ.String())
	for _, x := range slices.Concat([]scalar{d.scalar}, d.elements, d.values) {
		h = value.Mix(value.Mix(h, math.Float64bits(x.f)), uint64(x.n))
		h = value.Mix(h, uint64(crc32.ChecksumIEEE([]byte(x.s))))
	}
	return datum{scalar{n: int64(h)}, opaque, d.parts}
}

func same(a, b []scalar) bool { return slices.EqualFunc(a, b, scalar.equal) }

func has(elements []scalar, x scalar) bool { return slices.ContainsFunc(elements, x.equal) }
