package mbt_test

import (
	"math"
	"runtime"
	"testing"

	"github.com/gombat/gombat/mbt"
)

// foundOnEverySeed demands a failure within the default number of tests.
func foundOnEverySeed(t *testing.T, m mbt.Runnable) {
	t.Helper()
	for seed := range uint64(10) {
		if res := explore(t, m, mbt.Seed(seed), mbt.Tests(1000)); len(res.Failures) == 0 {
			t.Errorf("seed %d: not found in %d steps", seed, res.Steps)
		}
	}
}

func TestValuesAreDrawnAsBugsLikeThem(t *testing.T) {
	const wide = 1 << 40
	hits := func(v int64) func(*mbt.T) bool {
		return func(t *mbt.T) bool { return int64(t.Uint64("v", 0, wide+12345)) == v }
	}
	ordinary := func(v uint64) bool {
		return v > 1<<20 && v < wide-9 && (v-1)&(v+1) > 1<<20 && v&(v-1) > 9 && v&(v+1) > 9
	}
	repeats := func(gap uint64) func(*mbt.T) bool {
		return func(t *mbt.T) bool {
			a := t.Uint64("a", 0, wide)
			return t.Uint64("b", 0, wide) == a+gap && ordinary(a)
		}
	}
	for name, bad := range map[string]func(*mbt.T) bool{
		"small": hits(3), "upper bound": hits(wide + 12345), "below the bound": hits(wide + 12344),
		"power of two": hits(1 << 33), "below a power": hits(1<<31 - 1), "above a power": hits(1<<16 + 1),
		"equal": repeats(0), "one above": repeats(1), "one below": repeats(math.MaxUint64),
		"lower bound":    func(t *mbt.T) bool { return t.Int("v", -1234567, 1e9) == -1234567 },
		"minus one":      func(t *mbt.T) bool { return t.Int("v", math.MinInt, math.MaxInt) == -1 },
		"negative power": func(t *mbt.T) bool { return t.Int("v", math.MinInt, math.MaxInt) == -1<<15 },
		"float zero":     func(t *mbt.T) bool { return t.Float64("v", -1e9, 1e9) == 0 },
		"empty bytes":    func(t *mbt.T) bool { return len(t.Bytes("v", 0, 1<<16)) == 0 },
		"equal strings": func(t *mbt.T) bool {
			a := t.String("a", "abcdefgh", 12, 20)
			return t.String("b", "abcdefgh", 12, 20) == a && a[0] != a[1]
		},
	} {
		t.Run(name, func(t *testing.T) { foundOnEverySeed(t, failsIf(bad)) })
	}
}

func TestRandomWalkDrawsUniformly(t *testing.T) {
	var tenths [10]int
	m := failsIf(func(t *mbt.T) bool { v := t.Int("v", 0, 1e9-1); tenths[v/1e8]++; return v == 0 })
	if res := explore(t, m, mbt.RandomWalk(), mbt.Tests(100)); len(res.Failures) > 0 {
		t.Errorf("a bound was drawn: %v", res.Failures)
	}
	for i, n := range tenths {
		if n < 850 || n > 1150 {
			t.Errorf("tenth %d got %d of 10,000 draws", i, n)
		}
	}
}

func TestAnEndlessVariableDoesNotDrownAUsefulOne(t *testing.T) {
	type safe struct{ progress, turns, checksum int }
	m := zeroed[safe]("safe")
	mbt.Observe(m, "checksum", func(s *safe) int { return s.checksum })
	mbt.Observe(m, "turns", func(s *safe) int { return s.turns })
	mbt.Observe(m, "progress", func(s *safe) int { return s.progress })
	m.Transition("turn").Do(func(s *safe, t *mbt.T) {
		digit := t.Int("digit", 0, 9)
		s.turns, s.checksum = s.turns+1, s.checksum*31+digit+1
		if digit == int("3141592653"[s.progress]-'0') {
			s.progress++
		} else {
			s.progress = 0
		}
		mbt.Equal(t, "open", s.progress == 10, false)
	})
	for seed := range uint64(10) {
		if f := soleFailure(t, m, mbt.Seed(seed), mbt.Tests(10_000)); len(f.Trace.Steps) != 10 {
			t.Errorf("seed %d: %s", seed, spelled(f.Trace))
		}
	}
}

func TestAnEndlessVariableDoesNotGrowMemory(t *testing.T) {
	const early, late = 500, 5000
	var tests, serial int
	heap := map[int]int64{}
	m := mbt.New[*int]("serial")
	m.Setup(func(*mbt.T) *int {
		tests++
		if tests == early || tests == late {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			heap[tests] = int64(stats.HeapAlloc)
		}
		return new(0)
	})
	mbt.Observe(m, "serial", func(n *int) int { return *n })
	m.Transition("next").Do(func(n *int, _ *mbt.T) { serial++; *n = serial })
	explore(t, m, mbt.Tests(late))
	// A word for each value would come to 3.6 MB.
	if grown := heap[late] - heap[early]; len(heap) != 2 || grown > 2<<20 {
		t.Errorf("the heap grew by %d bytes: %v", grown, heap)
	}
}
