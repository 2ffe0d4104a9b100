package main

import (
	"math/rand/v2"

	"github.com/gombat/gombat/mbt"
)

// These say how far a lock is after a wrong digit.
func resets(int) int         { return 0 }
func stays(progress int) int { return progress }

// lock opens to a combination of digits. How many are right so far is a variable, and the depth.
// A test has 100 steps, so it can waste few.
func lock(afterWrong func(progress int) int, digits, base int) func(*gauge) mbt.Runnable {
	random := rand.New(rand.NewPCG(1, 2))
	combination := make([]int, digits)
	for i := range combination {
		combination[i] = random.IntN(base)
	}
	return func(g *gauge) mbt.Runnable {
		m := mbt.New[*int]("lock")
		m.Setup(func(t *mbt.T) *int {
			g.beginTest(t)
			return new(int)
		})
		mbt.Observe(m, "progress", func(progress *int) int { return *progress })
		m.Transition("press").Do(func(progress *int, t *mbt.T) {
			if t.Int("digit", 0, base-1) == combination[*progress] {
				*progress++
			} else {
				*progress = afterWrong(*progress)
			}
			g.reach(*progress)
			mbt.Equal(t, "open", *progress == digits, false)
		})
		return m
	}
}
