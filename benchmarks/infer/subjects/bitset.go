package subjects

import (
	"math/bits"

	"github.com/gombat/gombat/mbt"
)

const nextKeepsOffset fault = 0 // the search skips the low bits of every word, not only of the first

// A bitSet has the bits from 0 up to, but without, size.
type bitSet struct {
	fixes
	size  int
	words []uint64
}

func (s *bitSet) set(i int, on bool) {
	if on {
		s.words[i/64] |= 1 << (i % 64)
	} else {
		s.words[i/64] &^= 1 << (i % 64)
	}
}

func (s *bitSet) test(i int) bool { return s.words[i/64]&(1<<(i%64)) != 0 }

func (s *bitSet) invert() {
	for w := range s.words {
		s.words[w] = ^s.words[w]
	}
	if used := s.size % 64; used > 0 {
		s.words[len(s.words)-1] &= 1<<used - 1
	}
}

// next returns the first bit from i on that is set.
func (s *bitSet) next(i int) (int, bool) {
	offset := i % 64
	for w := i / 64; w < len(s.words); w++ {
		if rest := s.words[w] >> offset; rest != 0 {
			return 64*w + offset + bits.TrailingZeros64(rest), true
		}
		if s.mends(nextKeepsOffset) {
			offset = 0
		}
	}
	return 0, false
}

func (s *bitSet) count() (n int) {
	for _, w := range s.words {
		n += bits.OnesCount64(w)
	}
	return n
}

func bitSetModel(fixed fixes, log *transcript) mbt.Runnable {
	m := newModel("bitset", log, func(t *mbt.T) *bitSet {
		size := t.Int("size", 1, 200)
		return &bitSet{fixes: fixed, size: size, words: make([]uint64, (size+63)/64)}
	})
	observe(m, "size", func(s *bitSet) int { return s.size })
	observe(m, "count", (*bitSet).count)
	observe(m, "words", func(s *bitSet) []uint64 { return s.words })
	index := func(s *bitSet, t *mbt.T) int { return t.Int("i", 0, s.size-1) }
	m.Transition("set").Do(func(s *bitSet, t *mbt.T) { s.set(index(s, t), t.Bool("on")) })
	m.Transition("test").Do(func(s *bitSet, t *mbt.T) { record(m, t, s.test(index(s, t))) })
	m.Transition("next").Do(func(s *bitSet, t *mbt.T) { m.lookup(t)(s.next(index(s, t))) })
	m.Transition("invert").Do(func(s *bitSet, _ *mbt.T) { s.invert() })
	return m.Model
}
