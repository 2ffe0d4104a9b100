// Package bitset describes bits-and-blooms/bitset v1.22.0, which has two bugs.
//
// ShiftLeft panics if the highest bit lands on the first bit of a new word: set bit 63, and
// shift by 1. ShiftRight loses the highest bit if it should land on bit 0: set bit 1, and
// shift by 1. Pull requests 206 and 208 of that project address them, and the model passes on v1.30.0.
package bitset

import (
	"math/big"
	"math/bits"

	"github.com/bits-and-blooms/bitset"

	"github.com/gombat/gombat/benchmarks/bugs/trial"
)

// Indices and shifts are large enough to span several words.
const maxIndex, maxShift = 1000, 200

type set struct {
	sut *bitset.BitSet
	ref big.Int
}

// Spec describes a set that is compared with the bits of a big.Int.
func Spec() trial.Machine {
	type args = []trial.Arg[*set]
	index, shift := args{{Name: "index", Hi: maxIndex}}, args{{Name: "bits", Hi: maxShift}}
	change := func(name string, args args, do func(*set, trial.Values)) trial.Action[*set] {
		return trial.Action[*set]{Name: name, Args: args, Do: func(s *set, v trial.Values) error {
			do(s, v)
			return nil
		}}
	}
	return &trial.Spec[*set]{
		Name:      "bitset",
		SetupArgs: args{{Name: "length", Hi: maxIndex}},
		Setup:     func(v trial.Values) *set { return &set{sut: bitset.New(uint(v[0]))} },
		Invariant: (*set).agrees,
		Actions: []trial.Action[*set]{
			change("set", index, func(s *set, v trial.Values) {
				s.sut.Set(uint(v[0]))
				s.ref.SetBit(&s.ref, v[0], 1)
			}),
			change("clear", index, func(s *set, v trial.Values) {
				s.sut.Clear(uint(v[0]))
				s.ref.SetBit(&s.ref, v[0], 0)
			}),
			change("flip", index, func(s *set, v trial.Values) {
				s.sut.Flip(uint(v[0]))
				s.ref.SetBit(&s.ref, v[0], 1-s.ref.Bit(v[0]))
			}),
			change("flip range", args{index[0], {Name: "count", Hi: maxShift}}, func(s *set, v trial.Values) {
				s.sut.FlipRange(uint(v[0]), uint(v[0]+v[1]))
				mask := ones(v[1])
				s.ref.Xor(&s.ref, mask.Lsh(mask, uint(v[0])))
			}),
			change("shift left", shift, func(s *set, v trial.Values) {
				s.sut.ShiftLeft(uint(v[0]))
				s.ref.Lsh(&s.ref, uint(v[0]))
			}),
			change("shift right", shift, func(s *set, v trial.Values) {
				s.sut.ShiftRight(uint(v[0]))
				s.ref.Rsh(&s.ref, uint(v[0]))
			}),
			change("shrink", index, func(s *set, v trial.Values) {
				s.sut.Shrink(uint(v[0]))
				s.ref.And(&s.ref, ones(v[0]+1))
			}),
			change("compact", nil, func(s *set, _ trial.Values) { s.sut.Compact() }),
			change("clear all", nil, func(s *set, _ trial.Values) {
				s.sut.ClearAll()
				s.ref.SetInt64(0)
			}),
			{Name: "test", Args: index, Do: func(s *set, v trial.Values) error {
				return trial.Expect("bit", s.sut.Test(uint(v[0])), s.ref.Bit(v[0]) == 1)
			}},
		},
	}
}

func (s *set) agrees() error {
	var got, want []uint
	for i, ok := s.sut.NextSet(0); ok; i, ok = s.sut.NextSet(i + 1) {
		got = append(got, i)
	}
	for i, word := range s.ref.Bits() {
		for ; word != 0; word &= word - 1 {
			want = append(want, uint(i*bits.UintSize+bits.TrailingZeros(uint(word))))
		}
	}
	return trial.ExpectAll("members", got, want)
}

// ones returns the number whose lowest n bits are set.
func ones(n int) *big.Int {
	x := new(big.Int).Lsh(big.NewInt(1), uint(n))
	return x.Sub(x, big.NewInt(1))
}
