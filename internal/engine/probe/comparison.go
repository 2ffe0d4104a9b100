package probe

import (
	"math"
	"reflect"
	"unsafe"
)

const maxComparisons = 256

// A Kind says what a comparison has compared.
type Kind uint8

// The kinds of operands. Text is a string, or a slice or an array of bytes.
const (
	Integer Kind = iota
	Float
	Text
)

// A Comparison has the operands of an operator, of a case of a switch, or of a function such as strings.HasPrefix.
type Comparison struct {
	Site uint32
	Kind Kind
	// A and B are integers, sign-extended if their type is signed, or else the bits of float64 values.
	A, B uint64
	// Size is that of an integer, in bytes.
	Size uint8
	// TextA and TextB are copies of at most the first 256 bytes.
	TextA, TextB string
	// Constant says that B is a constant of the source.
	Constant bool
	// Ordered says that the comparison asks which is less.
	Ordered bool
}

// A Site is the number of a comparison in the source, times SiteStep, plus its flags.
type Site uint32

// The flags of a Site.
const (
	ConstantLeft Site = 1 << iota
	ConstantRight
	Ordered
	SiteStep
)

// Comparing reports whether it is worth calling the functions that record comparisons.
//
//go:norace
func (p *Probe) Comparing() bool { return p.recorder.Comparing }

//go:norace
func (p *Probe) takesComparisons() bool {
	return *p.listens && len(p.recorder.Comparisons) < maxComparisons
}

// Compare records two operands, unless they are of no Kind.
//
//go:norace
func Compare[T any](p *Probe, s Site, a, b T) {
	if !p.takesComparisons() {
		return
	}
	if s&ConstantLeft != 0 {
		a, b = b, a
	}
	t := reflect.TypeFor[T]()
	if left, ok := read(t, unsafe.Pointer(&a)); ok {
		right, _ := read(t, unsafe.Pointer(&b))
		p.recorder.add(s, left, right)
	}
}

// An operand is one side of a comparison. Its text may be the SUT's own memory.
type operand struct {
	kind Kind
	size uint8
	bits uint64
	text string
}

// read returns the operand at an address. Unlike a reflect.Value, it does not make that escape to the heap.
//
//go:norace
func read(t reflect.Type, at unsafe.Pointer) (o operand, ok bool) {
	switch kind := t.Kind(); {
	case kind >= reflect.Int && kind <= reflect.Uintptr:
		return readInteger(at, uint8(t.Size()), kind <= reflect.Int64), true
	case kind == reflect.Float32:
		return operand{kind: Float, bits: math.Float64bits(float64(*(*float32)(at)))}, true
	case kind == reflect.Float64:
		return operand{kind: Float, bits: *(*uint64)(at)}, true
	case kind == reflect.String:
		return operand{kind: Text, text: *(*string)(at)}, true
	case kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		bytes := *(*[]byte)(at)
		return operand{kind: Text, text: unsafe.String(unsafe.SliceData(bytes), len(bytes))}, true
	case kind == reflect.Array && t.Elem().Kind() == reflect.Uint8:
		return operand{kind: Text, text: unsafe.String((*byte)(at), t.Len())}, true
	}
	return operand{}, false
}

//go:norace
func readInteger(at unsafe.Pointer, size uint8, signed bool) operand {
	o := operand{kind: Integer, size: size}
	switch size {
	case 1:
		o.bits = uint64(*(*uint8)(at))
	case 2:
		o.bits = uint64(*(*uint16)(at))
	case 4:
		o.bits = uint64(*(*uint32)(at))
	default:
		o.bits = *(*uint64)(at)
	}
	if unused := 64 - 8*size; signed {
		o.bits = uint64(int64(o.bits<<unused) >> unused)
	}
	return o
}

//go:norace
func (r *Recorder) add(s Site, a, b operand) {
	textA, textB := a.text[:min(len(a.text), maxText)], b.text[:min(len(b.text), maxText)]
	c := Comparison{
		Site: uint32(s / SiteStep), Kind: a.kind, A: a.bits, B: b.bits, Size: a.size,
		Constant: s&(ConstantLeft|ConstantRight) != 0, Ordered: s&Ordered != 0,
	}
	if n := len(r.Comparisons); n > 0 {
		last := &r.Comparisons[n-1]
		if n >= maxComparisons || last.Site == c.Site && last.A == c.A && last.B == c.B && last.TextA == textA && last.TextB == textB {
			return
		}
	}
	if r.texts.hasRoom(len(textA) + len(textB)) {
		c.TextA, c.TextB = r.texts.copy(textA), r.texts.copy(textB)
		r.Comparisons = append(r.Comparisons, c)
	}
}
