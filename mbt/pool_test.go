package mbt_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gombat/gombat/mbt"
)

func TestAPoolHoldsWhatWasAddedAndNotTaken(t *testing.T) {
	type mirrored struct {
		pool mbt.Pool[int]
		want []int
		next int
	}
	filled := func(s *mirrored) bool { return len(s.want) > 0 }
	picked := map[int]bool{}
	m := zeroed[mirrored]("pool")
	m.Transition("add").Do(func(s *mirrored, t *mbt.T) {
		s.next++
		s.pool.Add(t, s.next)
		s.want = append(s.want, s.next)
	})
	m.Transition("pick").When("filled", filled).Do(func(s *mirrored, t *mbt.T) { picked[slices.Index(s.want, s.pool.Pick(t, "e"))] = true })
	m.Transition("take").When("filled", filled).Do(func(s *mirrored, t *mbt.T) {
		i := slices.Index(s.want, s.pool.Take(t, "e"))
		s.want = slices.Delete(s.want, i, i+1)
	})
	m.Invariant("mirrored", func(s *mirrored, t *mbt.T) {
		mbt.Equal(t, "All", slices.Collect(s.pool.All()), s.want)
		mbt.Equal(t, "Len", s.pool.Len(), len(s.want))
	})
	if res := explore(t, m, mbt.Tests(50)); len(res.Failures) > 0 || picked[-1] || !picked[0] || !picked[5] {
		t.Errorf("positions picked: %v; failures: %v", picked, res.Failures)
	}
}

func TestPickingFromNothingNamesTheChoice(t *testing.T) {
	for name, pick := range map[string]func(*mbt.T) bool{
		"Pick":      func(t *mbt.T) bool { return mbt.Pick[bool](t, "handle", nil) },
		"Pool.Pick": func(t *mbt.T) bool { return new(mbt.Pool[bool]).Pick(t, "handle") },
		"Pool.Take": func(t *mbt.T) bool { return new(mbt.Pool[bool]).Take(t, "handle") },
	} {
		if f := soleFailure(t, failsIf(pick)); f.Kind != "misuse" || !strings.Contains(f.Message, `"handle"`) || !strings.Contains(f.Pos, "pool_test.go") {
			t.Errorf("%s: %s: %v", name, f.Kind, f)
		}
	}
}

func TestAPooledElementIsKnownByTheStepThatAddedIt(t *testing.T) {
	var taken []int
	m := zeroed[[2]mbt.Pool[int]]("pools")
	m.Transition("add").Do(func(pools *[2]mbt.Pool[int], t *mbt.T) {
		v := t.Int("v", 0, 99)
		pools[0].Add(t, -v)
		pools[1].Add(t, v)
		pools[1].Add(t, v+1)
	})
	m.Transition("take").Do(func(pools *[2]mbt.Pool[int], t *mbt.T) { taken = append(taken, pools[1].Take(t, "e")) })
	res := explore(t, m, mbt.Replay(readText(t, `
version: 1
model: pools
steps:
  - {do: add, with: {v: 10}}
  - {do: take, with: {e: step 1}}
  - {do: add, with: {v: 30}}
  - {do: take, with: {e: step 3.2}}
  - {do: take, with: {e: step 1.2}}
  - {do: take, with: {e: step 1}}
`)))
	if !slices.Equal(taken, []int{10, 31, 11}) || len(res.Failures) != 1 || !strings.Contains(res.Failures[0].Message, "only elements from step 3") {
		t.Errorf("took %v; failures: %v", taken, res.Failures)
	}
}

func TestPickTakesElementsThatCannotBeCompared(t *testing.T) {
	m := failsIf(func(t *mbt.T) bool {
		_, isMap := mbt.Pick(t, "v", []any{func() {}, []int{1}, [1]any{[]int{}}, map[int]int{1: 2}}).(map[int]int)
		return isMap
	})
	shrinksTo(t, m, "draw(v={1: 2})")
}
