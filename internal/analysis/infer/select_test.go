package infer_test

import (
	"errors"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gombat/gombat/internal/analysis/infer"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/mbt"
)

// A stack holds two different values. Its top is -1 when it is empty, and its pop is unchecked.
type stack struct {
	elems [2]int
	size  int
}

func (s *stack) items() []int { return s.elems[:max(s.size, 0)] }

func (s *stack) push(v int) {
	if i := slices.Index(s.items(), v); i >= 0 {
		s.elems[i], s.elems[s.size-1] = s.elems[s.size-1], v
	} else if s.size < len(s.elems) {
		s.elems[s.size] = v
		s.size++
	}
}

func (s *stack) top() int {
	if s.size < 1 {
		return -1
	}
	return s.elems[s.size-1]
}

func stackModel(popGuard func(*stack) bool) *mbt.Model[*stack] {
	m := mbt.New[*stack]("stack")
	m.Setup(func(*mbt.T) *stack { return &stack{} })
	mbt.Observe(m, "size", func(s *stack) int { return s.size })
	mbt.Observe(m, "items", (*stack).items)
	m.Transition("push").Do(func(s *stack, t *mbt.T) { s.push(t.Int("v", -10, 10)) })
	m.Transition("pop").When("allowed", popGuard).Do(func(s *stack, _ *mbt.T) { s.size-- })
	m.Transition("top").Do(func(s *stack, t *mbt.T) { mbt.Record(t, "result", s.top()) })
	return m
}

func unguarded(*stack) bool { return true }

func stackSuite(t testing.TB) []*trace.Trace {
	return suite(t, "stack", "top", "push 3; top", "push 5; push 2; top; pop; top", "push 4; pop; top", "push 1; push 1; top",
		"push 2; push 7; push 2; top", "push 6; push 3; push 9; top; pop; pop", "push 8; pop; push 4; push 8; push 8")
}

func TestRemovalSelectsThePapersTests(t *testing.T) {
	r := study(t, stackModel(unguarded), infer.Request{Suite: stackSuite(t), Rounds: 5})
	assert.Equal(t, []string{"pop", "push(v=-1); top"}, selected(r))
	assert.Contains(t, r.Selected[0].Reasons, "invariant: size >= 0")
	assert.Contains(t, r.Selected[1].Reasons, "after top: result == -1 <=> size == 0")
	assert.Equal(t, 2, r.Rounds, "the second round finds nothing new")
}

func TestBasicStaysWithinPreconditions(t *testing.T) {
	r := study(t, stackModel(unguarded), infer.Request{Suite: stackSuite(t), Technique: infer.Basic})
	assert.Subset(t, properties(r, false), []string{"pop requires size >= 1", "push requires v > 0"})
	assert.Empty(t, selected(r))
	assert.EqualValues(t, 1000, r.Generated)
}

func TestGuardsHoldUnderRemoval(t *testing.T) {
	r := study(t, stackModel(func(s *stack) bool { return s.size > 0 }), infer.Request{Suite: stackSuite(t)})
	assert.Equal(t, []string{"push(v=-1); top"}, selected(r))
}

func TestAllSelectsForOutgrownProperties(t *testing.T) {
	usual := study(t, stackModel(unguarded), infer.Request{Suite: stackSuite(t)})
	assert.Contains(t, properties(usual, true), "stack: min(items) >= 1")
	all := study(t, stackModel(unguarded), infer.Request{Suite: stackSuite(t), All: true})
	assert.Empty(t, properties(all, true))
	assert.Contains(t, selected(all), "push(v=0)")
}

func TestKeptTestIsNotSelectedAgain(t *testing.T) {
	r := study(t, stackModel(unguarded), infer.Request{Suite: append(stackSuite(t), suite(t, "stack", "push -1; top")...)})
	assert.Equal(t, []string{"pop"}, selected(r))
}

func TestUndeclaredErrorsAndPanicsAreViolations(t *testing.T) {
	declared := errors.New("declared")
	m := mbt.New[*int]("m")
	m.Setup(func(*mbt.T) *int { return new(int) })
	m.Transition("call").Catch(declared, "").Try(func(_ *int, t *mbt.T) error {
		switch v := t.Int("v", 0, 20); v {
		case 7:
			panic("seven")
		case 9:
			return errors.New("nine")
		case 2:
			return declared
		}
		return nil
	})
	r := study(t, m, infer.Request{Suite: suite(t, "m", "call 1; call 2; call 3")})
	assert.ElementsMatch(t, []string{"call(v=7)", "call(v=9)"}, selected(r))
	for _, s := range r.Selected {
		assert.NotNil(t, s.Failure)
	}
}

// A bound that one transition keeps to is real, so another that crosses it is suspect. One
// that the suite's tests were merely too short to pass is not.
func TestBoundsThatCodeEnforces(t *testing.T) {
	type meters struct{ capped, free int }
	m := mbt.New[*meters]("m")
	m.Setup(func(*mbt.T) *meters { return &meters{} })
	mbt.Observe(m, "capped", func(s *meters) int { return s.capped })
	mbt.Observe(m, "free", func(s *meters) int { return s.free })
	m.Transition("inc").Weight(20).Do(func(s *meters, _ *mbt.T) { s.capped = min(s.capped+1, 3) })
	m.Transition("boost").Do(func(s *meters, _ *mbt.T) { s.capped++ })
	m.Transition("count").Weight(10).Do(func(s *meters, _ *mbt.T) { s.free++ })
	r := study(t, m, infer.Request{Tests: 2000, Suite: suite(t, "m", "inc; inc; inc; inc; count; count; count; inc; inc", "boost; count; boost; count; count; inc")})
	assert.Contains(t, properties(r, true), "m: free <= 3")
	require.Len(t, r.Selected, 1)
	assert.Equal(t, []string{"invariant: capped <= 3"}, r.Selected[0].Reasons)
	assert.Equal(t, 4, r.Selected[0].Trace.Len())
}

func TestSuiteMustFit(t *testing.T) {
	_, err := attempt(t, stackModel(unguarded), infer.Request{Suite: suite(t, "stack", "push 1; peek")})
	assert.ErrorContains(t, err, `0.yaml:6: step 2 does not fit the model: model "stack" has no transition "peek"`)
}

func TestMemoryDoesNotGrowWithSamples(t *testing.T) {
	heap := func() (n uint64) {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	// Each sample has 200 numbers, so keeping those of the suite would take over 30 MB.
	var first, most uint64
	calls := 0
	m := mbt.New[*[200]int]("m")
	m.Setup(func(*mbt.T) *[200]int {
		calls++
		if calls == 1 {
			first = heap()
		} else if calls%100 == 0 {
			most = max(most, heap())
		}
		return new([200]int)
	})
	mbt.Observe(m, "all", func(s *[200]int) []int { return s[:] })
	m.Transition("inc").Do(func(s *[200]int, _ *mbt.T) { s[calls%200]++ })
	study(t, m, infer.Request{Tests: 8, Suite: slices.Repeat(suite(t, "m", "inc; inc; inc; inc; inc; inc; inc; inc; inc; inc"), 500)})
	assert.Less(t, int64(most)-int64(first), int64(8<<20))
}

func BenchmarkRound(b *testing.B) {
	for b.Loop() {
		study(b, stackModel(func(s *stack) bool { return s.size > 0 }), infer.Request{Suite: stackSuite(b), Tests: 10_000})
	}
}
