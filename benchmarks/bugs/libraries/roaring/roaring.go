// Package roaring describes RoaringBitmap/roaring v0.9.4, which has two bugs.
//
// Xor takes a container of its argument without copying it, so that a later change to one
// bitmap changes both. The shortest trace adds 65536 to one bitmap and 0 to the other, calls
// Xor on the first, and removes 0 from it. v2.30.0 gets that trace right, but the model
// fails there too, because its Xor changes the argument in another way (pull request 564).
//
// Or empties a container if a run and an array together fill it. The report is issue 358 of
// that project, and v1.2.3 has the fix. The shortest trace adds 0 to one bitmap and the range
// from 1 to 65536 to the other, and calls Or on the first.
package roaring

import (
	"errors"
	"math/big"
	"math/bits"

	"github.com/RoaringBitmap/roaring"

	"github.com/gombat/gombat/benchmarks/bugs/trial"
)

// maxValue lets a bitmap have three containers, each of 65,536 values.
const maxValue = 3<<16 - 1

type bitmap struct {
	sut *roaring.Bitmap
	ref big.Int
}

// A pair has two bitmaps, so that each can be combined with the other.
type pair [2]bitmap

// Spec describes two bitmaps, each of which is compared with the bits of a big.Int.
func Spec() trial.Machine {
	type (
		arg    = trial.Arg[*pair]
		action = trial.Action[*pair]
	)
	which, value := arg{Name: "bitmap", Hi: 1}, arg{Name: "value", Hi: maxValue}
	withValue := func(name string, do func(b *bitmap, x int) error) action {
		return action{Name: name, Args: []arg{which, value}, Do: func(p *pair, v trial.Values) error { return do(&p[v[0]], v[1]) }}
	}
	withRange := func(name string, sut func(*roaring.Bitmap, uint64, uint64), ref func(z, x, y *big.Int) *big.Int) action {
		ends := []arg{which, {Name: "one end", Hi: maxValue + 1}, {Name: "other end", Hi: maxValue + 1}}
		return action{Name: name, Args: ends, Do: func(p *pair, v trial.Values) error {
			b, start, end := &p[v[0]], min(v[1], v[2]), max(v[1], v[2])
			sut(b.sut, uint64(start), uint64(end))
			ref(&b.ref, &b.ref, span(start, end))
			return nil
		}}
	}
	withOther := func(name string, sut func(b, other *roaring.Bitmap), ref func(z, x, y *big.Int) *big.Int) action {
		return action{Name: name, Args: []arg{which}, Do: func(p *pair, v trial.Values) error {
			b, other := &p[v[0]], &p[1-v[0]]
			sut(b.sut, other.sut)
			ref(&b.ref, &b.ref, &other.ref)
			return nil
		}}
	}
	return &trial.Spec[*pair]{
		Name:      "roaring",
		Setup:     func(trial.Values) *pair { return &pair{{sut: roaring.New()}, {sut: roaring.New()}} },
		Invariant: func(p *pair) error { return errors.Join(p[0].agrees(), p[1].agrees()) },
		Actions: []action{
			withValue("add", func(b *bitmap, x int) error {
				had := b.ref.Bit(x) == 1
				b.ref.SetBit(&b.ref, x, 1)
				return trial.Expect("added", b.sut.CheckedAdd(uint32(x)), !had)
			}),
			withValue("remove", func(b *bitmap, x int) error {
				had := b.ref.Bit(x) == 1
				b.ref.SetBit(&b.ref, x, 0)
				return trial.Expect("removed", b.sut.CheckedRemove(uint32(x)), had)
			}),
			withValue("contains", func(b *bitmap, x int) error {
				return trial.Expect("found", b.sut.Contains(uint32(x)), b.ref.Bit(x) == 1)
			}),
			withValue("rank", func(b *bitmap, x int) error {
				return trial.Expect("rank", b.sut.Rank(uint32(x)), count(new(big.Int).And(&b.ref, span(0, x+1))))
			}),
			withRange("add range", (*roaring.Bitmap).AddRange, (*big.Int).Or),
			withRange("remove range", (*roaring.Bitmap).RemoveRange, (*big.Int).AndNot),
			withRange("flip", (*roaring.Bitmap).Flip, (*big.Int).Xor),
			withOther("or", (*roaring.Bitmap).Or, (*big.Int).Or),
			withOther("and", (*roaring.Bitmap).And, (*big.Int).And),
			withOther("xor", (*roaring.Bitmap).Xor, (*big.Int).Xor),
			withOther("and not", (*roaring.Bitmap).AndNot, (*big.Int).AndNot),
			{Name: "run optimize", Args: []arg{which}, Do: func(p *pair, v trial.Values) error {
				p[v[0]].sut.RunOptimize()
				return nil
			}},
		},
	}
}

// agrees compares only the size and the ends, because listing the members would take a
// hundred times as long as a step.
func (b *bitmap) agrees() error {
	size := count(&b.ref)
	err := errors.Join(trial.Expect("cardinality", b.sut.GetCardinality(), size), trial.Expect("empty", b.sut.IsEmpty(), size == 0))
	if err != nil || size == 0 {
		return err
	}
	return errors.Join(
		trial.Expect("minimum", uint(b.sut.Minimum()), b.ref.TrailingZeroBits()),
		trial.Expect("maximum", int(b.sut.Maximum()), b.ref.BitLen()-1))
}

// span returns the number whose bits from start up to end are set.
func span(start, end int) *big.Int {
	x := new(big.Int).SetBit(new(big.Int), end, 1)
	return x.Sub(x, new(big.Int).SetBit(new(big.Int), start, 1))
}

func count(x *big.Int) uint64 {
	n := 0
	for _, word := range x.Bits() {
		n += bits.OnesCount(uint(word))
	}
	return uint64(n)
}
