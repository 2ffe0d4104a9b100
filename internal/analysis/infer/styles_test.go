package infer_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gombat/gombat/internal/analysis/infer"
	"github.com/gombat/gombat/mbt"
)

// The paper's result must not depend on how its stack is modelled, or on one suite.
func TestStackInOtherStyles(t *testing.T) {
	size := func(m *mbt.Model[*stack]) { mbt.Observe(m, "size", func(s *stack) int { return s.size }) }
	styles := map[string]func(*mbt.Model[*stack]){
		"size":  func(*mbt.Model[*stack]) {},
		"items": func(m *mbt.Model[*stack]) { mbt.Observe(m, "items", (*stack).items) },
		"array": func(m *mbt.Model[*stack]) { mbt.Observe(m, "elems", func(s *stack) [2]int { return s.elems }) },
		"flags": func(m *mbt.Model[*stack]) {
			mbt.Observe(m, "empty", func(s *stack) bool { return s.size == 0 })
			mbt.Observe(m, "full", func(s *stack) bool { return s.size == 2 })
			mbt.Observe(m, "max", func(s *stack) int { return len(s.elems) })
		},
	}
	common := []string{"push 1", "push 2; pop", "push 1; push 2", "push 3; push 3", "push 1; push 2; push 3", "push 2; push 3; push 2", "push 5; push 4; pop; pop",
		"push 7; pop; push 7", "push 4; push 6; pop; push 1", "push 2; push 2; pop", "push 9; push 8; push 8", "push 3; push 1; pop"}
	suites := map[string][]string{
		"few tops":  {"top", "push 3; top", "push 1; push 2; top"},
		"many tops": {"top; push 2; top; pop; top", "push 3; top; push 5; top; push 3; top; pop; top", "push 1; push 2; push 4; top; pop; pop; top"},
	}
	for style, observe := range styles {
		for name, tops := range suites {
			t.Run(style+", "+name, func(t *testing.T) {
				m := mbt.New[*stack]("stack")
				m.Setup(func(*mbt.T) *stack { return &stack{} })
				size(m)
				observe(m)
				m.Transition("push").Do(func(s *stack, t *mbt.T) { s.push(t.Int("v", -100, 100)) })
				m.Transition("pop").Do(func(s *stack, _ *mbt.T) { s.size-- })
				m.Transition("top").Do(func(s *stack, t *mbt.T) { mbt.Record(t, "top", s.top()) })
				r := study(t, m, infer.Request{Suite: append(suite(t, "stack", common...), suite(t, "stack", tops...)...), Rounds: 3})
				want := "top: top == -1 <=> size == 0"
				if style == "flags" {
					want = "top: top == -1 <=> empty"
					assert.NotContains(t, properties(r, false), "stack: empty ==> size == 0", "it is half of an equivalence")
				}
				assert.Contains(t, properties(r, false), want)
				assert.Subset(t, selected(r), []string{"pop", "push(v=-1); top"})
			})
		}
	}
}
