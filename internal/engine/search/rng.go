package search

import (
	"math/bits"

	"github.com/gombat/gombat/internal/base/value"
)

// An rng is the wyrand generator: a counter, scrambled by one multiplication. It takes
// a fifth of the instructions of math/rand's PCG, which shows in the cost of a step.
type rng struct{ counter uint64 }

func (r *rng) Uint64() uint64 {
	r.counter += 0xa0761d6478bd642f
	hi, lo := bits.Mul64(r.counter, r.counter^0xe7037ed1a0b428db)
	return hi ^ lo
}

// seed starts the stream of one test, at a place of its own in a cycle of 2^64.
func (r *rng) seed(run uint64, test int64) {
	r.counter = value.Mix(value.Mix(run, uint64(test)), run)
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
