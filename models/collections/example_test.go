package collections_test

import (
	"context"
	"fmt"
	"log"
	"slices"
	"sync"

	"github.com/gombat/gombat/mbt"
	"github.com/gombat/gombat/models/collections"
)

// A sliceList has a bug: Remove fills the gap with the last element.
type sliceList struct{ items []int }

func (l *sliceList) Insert(i, v int) { l.items = slices.Insert(l.items, i, v) }
func (l *sliceList) Append(v int)    { l.items = append(l.items, v) }
func (l *sliceList) Get(i int) int   { return l.items[i] }
func (l *sliceList) Len() int        { return len(l.items) }
func (l *sliceList) IsEmpty() bool   { return len(l.items) == 0 }

func (l *sliceList) Remove(i int) int {
	v, last := l.items[i], len(l.items)-1
	l.items[i] = l.items[last]
	l.items = l.items[:last]
	return v
}

func ExampleListModel() {
	model := collections.ListModel(
		func() *sliceList { return &sliceList{} },
		func(l *sliceList) []int { return l.items },
	)

	// In a test, this is mbt.Run(t, model).
	result, err := mbt.Explore(context.Background(), model, mbt.Seed(1))
	if err != nil {
		log.Fatal(err)
	}
	for _, failure := range result.Failures {
		steps := failure.Trace.Steps
		fmt.Printf("step %d fails: %s\n", len(steps), steps[len(steps)-1].Transition)
	}
	// Output: step 4 fails: remove
}

func ExampleMapModel() {
	// The operations that are left out are not tested.
	model := collections.MapModel(collections.Map[*sync.Map, any, any]{
		New:         func(*mbt.T) *sync.Map { return new(sync.Map) },
		Load:        (*sync.Map).Load,
		Delete:      (*sync.Map).Delete,
		LoadOrStore: (*sync.Map).LoadOrStore,
	})

	// In a test, this is mbt.Run(t, model).
	result, err := mbt.Explore(context.Background(), model, mbt.Tests(20))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Tests, "tests,", len(result.Failures), "failures")
	// Output: 20 tests, 0 failures
}

func ExampleQueueModel() {
	model := collections.QueueModel(collections.Queue[chan int, int]{
		New:             func(_ *mbt.T, capacity int) chan int { return make(chan int, capacity) },
		Capacities:      []int{0, 1, 2},
		Put:             func(c chan int, n int) bool { c <- n; return true },
		Take:            func(c chan int) (int, bool) { n, ok := <-c; return n, ok },
		Close:           func(c chan int) { close(c) },
		NoPutAfterClose: true,
	})

	// In a test, this is mbt.Run(t, model, mbt.Synctest()).
	result, err := mbt.Explore(context.Background(), model, mbt.Tests(20))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Tests, "tests,", len(result.Failures), "failures")
	// Output: 20 tests, 0 failures
}
