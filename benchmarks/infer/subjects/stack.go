package subjects

import (
	"slices"

	"github.com/gombat/gombat/mbt"
)

const (
	popUnchecked fault = iota // popping an empty stack makes its size negative
	topAmbiguous              // a stored -1 looks like an empty stack
)

// A stack is the uniqueBoundedStack of Xie and Notkin's paper. It holds two distinct integers.
type stack struct {
	fixes
	elems []int
	size  int
}

// push moves a member to the top, and drops a new value if there is no room.
func (s *stack) push(v int) {
	if i := slices.Index(s.elems[:s.size], v); i >= 0 {
		copy(s.elems[i:], s.elems[i+1:s.size])
		s.elems[s.size-1] = v
	} else if !s.isFull() {
		s.elems[s.size] = v
		s.size++
	}
}

func (s *stack) pop() {
	if s.mends(popUnchecked) && s.isEmpty() {
		return
	}
	s.size--
}

// top returns -1 for an empty stack.
func (s *stack) top() int {
	if s.size < 1 {
		return -1
	}
	// The twin objects here and not in push, so that storing -1 alone reveals nothing.
	if s.mends(topAmbiguous) && s.elems[s.size-1] == -1 {
		panic("the top is -1, which stands for an empty stack")
	}
	return s.elems[s.size-1]
}

func (s *stack) isEmpty() bool       { return s.size == 0 }
func (s *stack) isFull() bool        { return s.size == len(s.elems) }
func (s *stack) isMember(v int) bool { return slices.Contains(s.elems[:s.size], v) }

func stackModel(fixed fixes, log *transcript) mbt.Runnable {
	m := newModel("stack", log, func(*mbt.T) *stack { return &stack{fixes: fixed, elems: make([]int, 2)} })
	observe(m, "size", func(s *stack) int { return s.size })
	observe(m, "elems", func(s *stack) []int { return s.elems })
	m.Transition("push").Do(func(s *stack, t *mbt.T) { s.push(element(t)) })
	m.Transition("pop").Do(func(s *stack, _ *mbt.T) { s.pop() })
	m.Transition("top").Do(func(s *stack, t *mbt.T) { record(m, t, s.top()) })
	m.Transition("isEmpty").Do(func(s *stack, t *mbt.T) { record(m, t, s.isEmpty()) })
	m.Transition("isFull").Do(func(s *stack, t *mbt.T) { record(m, t, s.isFull()) })
	m.Transition("isMember").Do(func(s *stack, t *mbt.T) { record(m, t, s.isMember(element(t))) })
	return m.Model
}
