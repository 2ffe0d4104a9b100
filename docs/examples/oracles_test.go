package examples

import (
	"context"
	"fmt"

	"github.com/gombat/gombat/mbt"
)

type Stack struct{ items []int }

func (s *Stack) Push(v int) { s.items = append(s.items, v) }

// Peek is wrong: it pops, unless that would leave the stack empty.
func (s *Stack) Peek() int {
	top := s.items[len(s.items)-1]
	s.items = s.items[:max(1, len(s.items)-1)]
	return top
}

func Example_oracle() {
	m := mbt.New[*Stack]("stack")
	m.Setup(func(*mbt.T) *Stack { return &Stack{} })
	seq := mbt.Observe(m, "seq", func(s *Stack) []int { return s.items })
	notEmpty := func(s *Stack) bool { return len(s.items) > 0 }

	m.Transition("push").Do(func(s *Stack, t *mbt.T) {
		v := t.Int("v", 0, 99)
		s.Push(v)
		seq.Want(t, append(seq.Old(t), v))
	})
	m.Transition("peek").When("not empty", notEmpty).Assigns().Do(func(s *Stack, t *mbt.T) {
		old := seq.Old(t)
		mbt.Equal(t, "top", s.Peek(), old[len(old)-1])
	})
	fmt.Println(withoutHowFound(explore(m).Failures[0]))
	// Output:
	// oracles_test.go:32: peek changed variable "seq", which its Assigns does not list
	//     seq: now [0], was [0, 0]
	//
	// stack failed at step 3:
	//      setup
	//        seq = []
	//   1  push(v=0)
	//        seq: [] → [0]
	//   2  push(v=0)
	//        seq: [0] → [0, 0]
	//   3  peek ⇒ top=0
	//        seq: [0, 0] → [0]
}

func explore(m mbt.Runnable, opts ...mbt.Option) *mbt.Result {
	result, err := mbt.Explore(context.Background(), m, append([]mbt.Option{mbt.Seed(1), mbt.Tests(100)}, opts...)...)
	if err != nil {
		panic(err)
	}
	return result
}

func Example_largeValue() {
	m := mbt.New[[]int]("cells")
	m.Setup(func(*mbt.T) []int { return make([]int, 1000) })
	mbt.Observe(m, "seq", func(s []int) []int { return s })
	m.Transition("read").Assigns().Do(func(s []int, _ *mbt.T) { s[500] = 7 })
	fmt.Println(explore(m).Failures[0].Message)
	// Output:
	// read changed variable "seq", which its Assigns does not list
	// seq differs at index 500: now 7, was 0
	// now […, 0, 0, 0, 7, 0, 0, 0, …] (len 1000)
	// was […, 0, 0, 0, 0, 0, 0, 0, …] (len 1000)
}
