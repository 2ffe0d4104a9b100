package mbt_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/mbt"
)

// walksOf returns the steps and values of each test of a run, in the order of their ends.
func walksOf(t *testing.T, name string, opts ...mbt.Option) []string {
	t.Helper()
	var mu sync.Mutex
	var walks []string
	m := mbt.New[*strings.Builder](name)
	m.Setup(func(t *mbt.T) *strings.Builder {
		var walk strings.Builder
		t.Cleanup(func() {
			mu.Lock()
			defer mu.Unlock()
			walks = append(walks, walk.String())
		})
		return &walk
	})
	// The variable and the guard give the search something to be guided by.
	mbt.Observe(m, "length", (*strings.Builder).Len)
	m.Transition("draw").Do(func(b *strings.Builder, t *mbt.T) { fmt.Fprint(b, t.Int("n", 0, 1e6), " ") })
	m.Transition("mark").When("even", func(b *strings.Builder) bool { return b.Len()%2 == 0 }).
		Do(func(b *strings.Builder, _ *mbt.T) { b.WriteString("m") })
	passingRun(t, m, append(opts, mbt.Steps(12))...)
	return walks
}

func TestTestsAreAFunctionOfSeedAndModelName(t *testing.T) {
	few := mbt.Tests(20)
	walks := walksOf(t, "a", few, mbt.Seed(0))
	mustBe(t, "the same seed", walksOf(t, "a", few, mbt.Seed(0)), walks)
	if slices.Equal(walksOf(t, "a", few, mbt.Seed(1)), walks) || slices.Equal(walksOf(t, "b", few, mbt.Seed(0)), walks) {
		t.Error("another seed or name gave the same tests")
	}
}

func TestShorterRunIsAPrefixOfALongerOne(t *testing.T) {
	long := walksOf(t, "a", mbt.Tests(600))
	for _, n := range []int{10, 40, 300} {
		if !slices.Equal(walksOf(t, "a", mbt.Tests(n)), long[:n]) {
			t.Errorf("Tests(%d) is no prefix of Tests(600)", n)
		}
	}
}

func TestWorkersChangeNoTest(t *testing.T) {
	alone, shared := walksOf(t, "a", mbt.Tests(1100)), walksOf(t, "a", mbt.Tests(1100), mbt.Workers(4))
	slices.Sort(alone)
	slices.Sort(shared)
	if !slices.Equal(alone, shared) {
		t.Error("four workers ran other tests than one")
	}
}

func TestFirstFailureIsTheLowestNumberedWhateverTheWorkers(t *testing.T) {
	m := actionModel(func(_ *gauge, t *mbt.T) {
		if t.Int("n", 0, 999) == 617 {
			t.Fatal("hit")
		}
	})
	latest := int64(0)
	for seed := range uint64(5) {
		run := func(workers int) *mbt.Result {
			return explore(t, m, mbt.Seed(seed), mbt.Workers(workers), mbt.RandomWalk(), mbt.Tests(20_000), mbt.Steps(1))
		}
		alone, shared := run(1), run(4)
		mustBe(t, "result", fmt.Sprint(*shared), fmt.Sprint(*alone))
		latest = max(latest, alone.Tests)
	}
	if latest <= 256 {
		t.Error("every failure was in the first batch, where workers cannot matter")
	}
}

func TestWorkersRunAtOnce(t *testing.T) {
	meeting := make(chan struct{})
	var met atomic.Bool
	m := actionModel(func(*gauge, *mbt.T) {
		if !met.Load() {
			select {
			case meeting <- struct{}{}:
			case <-meeting:
			}
			met.Store(true)
		}
	})
	passingRun(t, m, mbt.Workers(2), mbt.Tests(512), mbt.Steps(1))
}

func TestDefaultSeedIsFreshAndReported(t *testing.T) {
	m := actionModel(func(_ *gauge, t *mbt.T) { t.Require("heads", t.Bool("coin")) })
	first, _ := mbt.Explore(t.Context(), m, mbt.Tests(5))
	second, _ := mbt.Explore(t.Context(), m, mbt.Tests(5))
	if first.Seed == second.Seed {
		t.Errorf("two runs had the seed %d", first.Seed)
	}
	mustBe(t, "results under the reported seed", guardResults(explore(t, m, mbt.Tests(5), mbt.Seed(first.Seed)), "heads"), guardResults(first, "heads"))
}

func TestOneModelMayBeRunFromManyGoroutinesAtOnce(t *testing.T) {
	child := oneShot((*gauge).raise)
	m := actionModel(func(g *gauge, t *mbt.T) { child.Launch(t, g) })
	m.Transition("lower").When("positive", (*gauge).positive).Do((*gauge).lower)
	m.Transition("off")
	reports := make([]string, 4)
	var group sync.WaitGroup
	for i := range reports {
		group.Go(func() {
			res, err := mbt.Explore(t.Context(), m, mbt.Seed(1), mbt.Tests(50), mbt.Disable("off"))
			if err != nil {
				t.Error(err)
				return
			}
			reports[i] = fmt.Sprint(res.Coverage.Items(coverage.Pairs), timesTaken(res, "fire"))
		})
	}
	group.Wait()
	later := passingRun(t, m, mbt.Tests(50), mbt.Disable("off"))
	mustBe(t, "coverage", reports, slices.Repeat([]string{fmt.Sprint(later.Coverage.Items(coverage.Pairs), timesTaken(later, "fire"))}, 4))
}

func TestModelIsFrozenAtFirstUse(t *testing.T) {
	m := gaugeModel("frozen")
	tr := m.Transition("step")
	passingRun(t, m, mbt.Tests(1))
	for _, change := range []func(){
		func() { m.Transition("late") },
		func() { m.Final("main") },
		func() { m.Invariant("late", (*gauge).raise) },
		func() { tr.Weight(2) },
		func() { tr.When("late", (*gauge).positive) },
	} {
		func() {
			defer func() { mustMention(t, fmt.Sprint(recover()), `"frozen" is frozen`, "repeat_test.go:") }()
			change()
		}()
	}
	mustBe(t, "steps afterwards", passingRun(t, m, mbt.Tests(1)).Steps, 100)
}
