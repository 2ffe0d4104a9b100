package mbt_test

import (
	"runtime"
	"testing"
	"time"

	"github.com/gombat/gombat/mbt"
)

// everydayModel uses what most models do, and allocates nothing in a step itself.
func everydayModel() *mbt.Model[*gauge] {
	sizes := []int{1, 2, 3}
	child := mbt.New[*gauge]("child")
	child.Transition("nap").Stay(time.Millisecond)
	m := parentOf(func(t *mbt.T, g *gauge) { child.Launch(t, g); child.Monitor(t, g) })
	m.Invariant("not negative", func(g *gauge, t *mbt.T) { mbt.Equal(t, "negative", g.negative(), false) })
	m.Transition("add").Do(func(g *gauge, t *mbt.T) {
		g.n += t.Int("n", 0, 1000) + mbt.Pick(t, "size", sizes)
		mbt.Record(t, "sum", g.n)
	})
	m.Transition("lower").When("positive", (*gauge).positive).Weight(2).Do((*gauge).lower)
	m.Transition("toss").Do(func(_ *gauge, t *mbt.T) { t.Require("always", t.Bool("coin") || true) })
	m.Transition("fail").Try(returning(errBusy)).Catch(errBusy, "").NextIf("zero", (*gauge).zero, "")
	return m
}

func TestStepAllocatesNothing(t *testing.T) {
	plain := actionModel(func(g *gauge, t *mbt.T) { mbt.Equal(t, "n", t.Int("n", 1000, 1000), 1000) })
	for name, m := range map[string]mbt.Runnable{"plain": plain, "everyday": everydayModel()} {
		const tests, short, long = 40, 100, 1100
		allocations := func(steps int) float64 {
			return testing.AllocsPerRun(1, func() { passingRun(t, m, mbt.Tests(tests), mbt.Steps(steps)) })
		}
		// Longer tests grow the reused buffers a few more times.
		if perStep := (allocations(long) - allocations(short)) / (tests * (long - short)); perStep > 0.01 {
			t.Errorf("%s: %.3f allocations a step", name, perStep)
		}
	}
}

func TestMemoryDoesNotGrowWithTheNumberOfTests(t *testing.T) {
	const early, late = 8 * 256, 80 * 256 // at the same point of a batch
	tests, heap := 0, map[int]int64{}
	child := oneShot((*gauge).raise)
	m := parentOf(func(t *mbt.T, g *gauge) {
		child.Launch(t, g)
		t.Cleanup(func() {})
		t.Log(t.Context().Err())
		tests++
		if tests == early || tests == late {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			heap[tests] = int64(stats.HeapAlloc)
		}
	})
	mbt.Observe(m, "n", func(g *gauge) int { return g.n })
	m.Transition("set").When("small", func(g *gauge) bool { return g.n < 1e8 }).Do(func(g *gauge, t *mbt.T) { g.n = t.Int("n", 0, 1e9) })
	passingRun(t, m, mbt.Tests(late), mbt.Steps(4))
	if perTest := (heap[late] - heap[early]) / (late - early); perTest >= 4 {
		t.Errorf("the heap grew by %d bytes a test", perTest)
	}
}
