package search

import (
	"math/bits"
	"math/rand/v2"

	"github.com/gombat/gombat/internal/value"
)

// An rng is a PCG without the interface call that rand.Rand would add.
type rng struct{ rand.PCG }

// seed starts the stream of one test. Streams of different tests do not overlap
// in any number of draws that a run makes.
func (r *rng) seed(run uint64, test int64) {
	r.Seed(value.Mix(run, uint64(test)), value.Mix(^uint64(test), run))
}

// intN returns a number below n. Its bias, at most n in 2^64, is of no account.
func (r *rng) intN(n int) int {
	hi, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(hi)
}

// upTo returns a number from 0 to most.
func (r *rng) upTo(most uint64) uint64 {
	x := r.Uint64()
	if most+1 == 0 {
		return x
	}
	hi, _ := bits.Mul64(x, most+1)
	return hi
}

// float returns a number from 0 up to, but not including, 1.
func (r *rng) float() float64 { return float64(int64(r.Uint64()>>11)) * 0x1p-53 }
