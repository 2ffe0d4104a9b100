package main

import (
	"fmt"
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

// twoLocks fails when two locks are open at once. Each has its own variable, and a wrong digit resets only it.
func twoLocks(g *gauge) mbt.Runnable {
	const digits, base = 20, 6
	random := rand.New(rand.NewPCG(3, 4))
	m := mbt.New[*[2]int]("locks")
	m.Setup(func(t *mbt.T) *[2]int {
		g.beginTest(t)
		return new([2]int)
	})
	for i, name := range []string{"left", "right"} {
		combination := make([]int, digits+1)
		for k := range digits {
			combination[k] = random.IntN(base)
		}
		mbt.Observe(m, name, func(progress *[2]int) int { return progress[i] })
		m.Transition(name).Do(func(progress *[2]int, t *mbt.T) {
			if t.Int("digit", 0, base-1) == combination[progress[i]] && progress[i] < digits {
				progress[i]++
			} else {
				progress[i] = 0
			}
			g.reach(progress[0] + progress[1])
			mbt.Equal(t, "both open", *progress == [2]int{digits, digits}, false)
		})
	}
	return m
}

// guardedStages is a lock without a variable. Each stage has a transition, whose guard is all that shows the progress.
func guardedStages(g *gauge) mbt.Runnable {
	const stages, base = 16, 8
	m := mbt.New[*int]("stages")
	m.Setup(func(t *mbt.T) *int {
		g.beginTest(t)
		return new(int)
	})
	for i := range stages {
		m.Transition(fmt.Sprint("stage ", i)).When("its turn", func(stage *int) bool { return *stage == i }).Do(func(stage *int, t *mbt.T) {
			if *stage++; t.Int("digit", 0, base-1) != (5*i+3)%base {
				*stage = 0
			}
			g.reach(*stage)
			mbt.Equal(t, "open", *stage == stages, false)
		})
	}
	return m
}
