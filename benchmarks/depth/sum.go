package main

import (
	"math"
	"math/bits"

	"github.com/gombat/gombat/mbt"
)

// weightedSum is a property that fails for lists whose weighted sum is one large number. The distance
// from that is a Target. The depth is how many of the distance's 32 bits are gone.
func weightedSum(g *gauge) mbt.Runnable {
	const goal = 1_234_567_891
	return mbt.Property("sum", func(t *mbt.T) {
		g.beginTest(t)
		sum := 0
		for i, n := range mbt.Slice(t, "numbers", 0, 20, func(t *mbt.T) int { return t.Int("n", 0, 10_000_000) }) {
			sum += (i + 1) * n
		}
		distance := math.Abs(float64(sum - goal))
		g.reach(32 - bits.Len64(uint64(distance)))
		t.Target("closeness", -distance)
		mbt.Equal(t, "reached", sum == goal, false)
	})
}
