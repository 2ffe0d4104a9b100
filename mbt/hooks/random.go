package hooks

import (
	"hash/maphash"
	"math"
	randv1 "math/rand"
	"math/rand/v2"
	"unsafe"

	"github.com/gombat/gombat/internal/engine/schedule"
)

// Random returns the test's next random number in place of one from the runtime.
func Random[N ~uint32 | ~uint64](n N, s Site) N {
	if g := schedule.Current(); g != nil {
		return N(g.Random(s.engine()))
	}
	return n
}

// A source gives the numbers of the top-level functions, so that a program which seeds those gets the same ones.
type (
	source   Site
	sourceV1 Site
)

func (s source) Uint64() uint64   { return Random(rand.Uint64(), Site(s)) }
func (s sourceV1) Uint64() uint64 { return Random(randv1.Uint64(), Site(s)) }
func (s sourceV1) Int63() int64 {
	return int64(Random(uint64(randv1.Int63()), Site(s)) & math.MaxInt64)
}
func (sourceV1) Seed(int64) {}

// Rand has the top-level functions of math/rand/v2 as its methods.
func (s Site) Rand() *rand.Rand { return rand.New(source(s)) }

// RandV1 is the same for math/rand.
func (s Site) RandV1() *randv1.Rand { return randv1.New(sourceV1(s)) }

// RandN is N of math/rand/v2.
func RandN[N ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr](n N, s Site) N {
	if n <= 0 {
		return rand.N(n) // which panics
	}
	return N(s.Rand().Uint64N(uint64(n)))
}

// MakeSeed is maphash.MakeSeed. The hashes still differ between processes, since the runtime has a seed of its own.
func (s Site) MakeSeed() maphash.Seed {
	seed := maphash.MakeSeed()
	if unsafe.Sizeof(seed) == 8 {
		number := (*uint64)(unsafe.Pointer(&seed))
		*number = max(Random(*number, s), 1) // 0 is no seed
	}
	return seed
}
