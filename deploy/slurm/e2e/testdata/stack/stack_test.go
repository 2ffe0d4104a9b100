// Package stack is the campaign of the Slurm test. It has two bugs and a needless guard,
// so that there are failures and a warning to merge.
package stack

import (
	"os"
	"testing"
	"time"

	"github.com/gombat/gombat/mbt"
)

type stack struct{ sut, ref []int }

func TestStack(t *testing.T) {
	m := mbt.New[*stack]("stack")
	m.Setup(func(*mbt.T) *stack {
		// The test interrupts shards that are under way, however fast the machine is.
		if _, err := os.Stat(os.Getenv("SLOW_WHILE")); err == nil {
			time.Sleep(15 * time.Millisecond)
		}
		return &stack{}
	})
	m.Transition("push").When("never full", func(*stack) bool { return true }).Do(func(s *stack, t *mbt.T) {
		v := t.Int("v", 0, 1000)
		s.sut, s.ref = append(s.sut, v%1000), append(s.ref, v)
	})
	m.Transition("pop").When("not empty", func(s *stack) bool { return len(s.ref) > 0 }).Do(func(s *stack, t *mbt.T) {
		top := len(s.ref) - 1
		mbt.Equal(t, "result", s.sut[top], s.ref[top])
		s.sut, s.ref = s.sut[:top], s.ref[:top]
	})
	m.Transition("len").Do(func(s *stack, t *mbt.T) {
		mbt.Equal(t, "result", len(s.sut)%8, len(s.ref))
	})
	mbt.Run(t, m, mbt.Steps(20))
}
