package mbt_test

import (
	"container/list"
	"context"
	"fmt"

	"github.com/gombat/gombat/mbt"
)

func ExampleDistinguish() {
	type queue struct {
		sut   *list.List
		calls int
	}
	m := mbt.New[*queue]("queue")
	m.Setup(func(*mbt.T) *queue { return &queue{sut: list.New()} })
	mbt.Observe(m, "empty", func(q *queue) bool { return q.sut.Len() == 0 })
	// Without this, the counter would make "mbtrun observe" take every state for a new one.
	mbt.Distinguish(m, func(q *queue) *list.List { return q.sut })

	m.Transition("push").Do(func(q *queue, t *mbt.T) { q.calls++; q.sut.PushBack(t.Bool("v")) })
	m.Transition("clear").Do(func(q *queue, _ *mbt.T) { q.calls++; q.sut.Init() })

	result, err := mbt.Explore(context.Background(), m, mbt.Tests(10))
	fmt.Println(result.Tests, err)
	// Output: 10 <nil>
}
