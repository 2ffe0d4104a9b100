package mbt_test

import (
	"container/list"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/mbt"
)

// A stack is the SUT of the examples. Its bug is that it forgets its third element.
type stack struct{ items []int }

var errEmpty = errors.New("empty")

func (s *stack) push(v int) {
	if len(s.items) != 2 {
		s.items = append(s.items, v)
	}
}

func (s *stack) pop() error {
	if len(s.items) == 0 {
		return errEmpty
	}
	s.items = s.items[:len(s.items)-1]
	return nil
}

// report explores a model, and prints its first failure. A test would call mbt.Run.
func report(m mbt.Runnable, opts ...mbt.Option) {
	res, err := mbt.Explore(context.Background(), m, append(opts, mbt.Seed(1))...)
	switch {
	case err != nil:
		fmt.Println(err)
	case len(res.Failures) == 0:
		fmt.Println("passed")
	default:
		headline, _, _ := strings.Cut(res.Failures[0].Message, "\n")
		fmt.Printf("%s\n%v", headline, res.Failures[0].Trace)
	}
}

// A model keeps what it expects beside the SUT, and compares the two. What fails is
// shrunk to the fewest steps and the simplest values.
func Example() {
	type state struct {
		sut  stack
		size int
	}
	m := mbt.New[*state]("stack")
	m.Setup(func(*mbt.T) *state { return &state{} })
	m.Transition("push").Do(func(s *state, t *mbt.T) {
		s.sut.push(t.Int("v", 0, 100))
		s.size++
	})
	m.Transition("pop").When("not empty", func(s *state) bool { return s.size > 0 }).Try(func(s *state, _ *mbt.T) error {
		s.size--
		return s.sut.pop()
	})
	m.Invariant("size", func(s *state, t *mbt.T) {
		if got := len(s.sut.items); got != s.size {
			t.Errorf("the stack holds %d elements, want %d", got, s.size)
		}
	})
	report(m)
	// Output:
	// the stack holds 2 elements, want 3
	//   1  push(v=0)
	//   2  push(v=0)
	//   3  push(v=0)
}

func ExampleExplore() {
	m := mbt.New[*list.List]("list")
	m.Setup(func(*mbt.T) *list.List { return list.New() })
	m.Transition("push").Do(func(l *list.List, t *mbt.T) {
		v := t.Int("v", 0, 9)
		l.PushBack(v)
		mbt.Equal(t, "last", l.Back().Value.(int), v)
	})

	res, err := mbt.Explore(context.Background(), m, mbt.Tests(50), mbt.Steps(10))
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(res.Tests, "tests,", res.Steps, "steps,", len(res.Failures), "failures")
	// Output: 50 tests, 500 steps, 0 failures
}

// Using a closed pipe must fail, and in the documented way.
func ExampleTransition_Expect() {
	m := mbt.New[*io.PipeWriter]("pipe")
	m.Setup(func(*mbt.T) *io.PipeWriter {
		_, w := io.Pipe()
		return w
	})
	m.Initial("open")
	m.Final("closed")
	m.Transition("close").To("closed").Try(func(w *io.PipeWriter, _ *mbt.T) error { return w.Close() })
	m.Transition("write").From("closed").Expect(io.ErrClosedPipe).Try(func(w *io.PipeWriter, t *mbt.T) error {
		_, err := w.Write(t.Bytes("data", 0, 8))
		return err
	})
	report(m)
	// Output: passed
}

// An error that may or may not come leads to a state of its own.
func ExampleTransition_Catch() {
	read := func(r *strings.Reader, _ *mbt.T) error {
		_, err := r.ReadByte()
		return err
	}
	m := mbt.New[*strings.Reader]("reader")
	m.Setup(func(t *mbt.T) *strings.Reader { return strings.NewReader(t.String("text", "abc", 0, 5)) })
	m.Initial("reading")
	m.Final("drained")
	m.Transition("read").Try(read).Catch(io.EOF, "drained")
	m.Transition("read on").From("drained").Try(read).Expect(io.EOF)
	report(m)
	// Output: passed
}

// A panic that the API documents can be an outcome too.
func ExampleTransition_CatchPanic() {
	m := mbt.New[*sync.WaitGroup]("wait group")
	m.Setup(func(*mbt.T) *sync.WaitGroup { return new(sync.WaitGroup) })
	m.Initial("counting")
	m.Final("broken")
	m.Transition("add").CatchPanic("negative WaitGroup counter", "broken").Do(func(wg *sync.WaitGroup, t *mbt.T) {
		wg.Add(t.Int("delta", -2, 2))
	})
	report(m)
	// Output: passed
}

// The state after a step may depend on what the step did.
func ExampleTransition_NextIf() {
	m := mbt.New[*stack]("stack")
	m.Setup(func(*mbt.T) *stack { return &stack{} })
	pop := func(s *stack, _ *mbt.T) error { return s.pop() }
	m.Initial("empty")
	m.Transition("push").To("filled").Do(func(s *stack, _ *mbt.T) { s.push(1) })
	m.Transition("pop").From("filled").Try(pop).NextIf("last", func(s *stack) bool { return len(s.items) == 0 }, "empty")
	m.Transition("pop").From("empty").Try(pop).Expect(errEmpty)
	report(m)
	// Output: passed
}

// Each child is a model of its own, and its steps fall between those of the others.
// Here a cursor finds that clearing a list does not detach its elements.
func ExampleModel_Launch() {
	type cursor struct {
		list    *list.List
		element *list.Element
	}
	child := mbt.New[cursor]("cursor")
	child.Initial("held")
	child.Final("removed")
	child.Transition("remove").To("removed").Do(func(c cursor, t *mbt.T) {
		c.list.Remove(c.element)
		if c.list.Len() < 0 {
			t.Errorf("the length is %d", c.list.Len())
		}
	})

	m := mbt.New[*list.List]("list")
	m.Setup(func(*mbt.T) *list.List { return list.New() })
	m.Transition("push").Do(func(l *list.List, t *mbt.T) { child.Launch(t, cursor{l, l.PushBack(0)}) })
	m.Transition("clear").Do(func(l *list.List, _ *mbt.T) { l.Init() })
	report(m)
	// Output:
	// the length is -1
	//   1  list      main            push
	//   2  list      main            clear
	//   3  cursor#1  held → removed  remove
}

// A monitor watches for a property that spans steps: here, that a lock is never
// taken again once it has been released.
func ExampleModel_Monitor() {
	type lock struct{ held bool }
	held := func(l *lock) bool { return l.held }
	free := func(l *lock) bool { return !l.held }

	once := mbt.New[*lock]("once")
	once.Initial("fresh")
	once.Transition("taken").From("fresh").To("in use").When("held", held)
	once.Transition("released").From("in use").To("spent").When("free", free)
	once.Transition("taken").From("spent").When("held", held).Do(func(_ *lock, t *mbt.T) { t.Error("taken twice") })

	m := mbt.New[*lock]("lock")
	m.Setup(func(t *mbt.T) *lock {
		l := &lock{}
		once.Monitor(t, l)
		return l
	})
	m.Transition("take").When("free", free).Do(func(l *lock, _ *mbt.T) { l.held = true })
	m.Transition("release").When("held", held).Do(func(l *lock, _ *mbt.T) { l.held = false })
	report(m)
	// Output:
	// taken twice
	//   1  take
	//   2  release
	//   3  take
}

// A precondition that depends on a choice cannot be a guard of the transition.
func ExampleT_Require() {
	m := mbt.New[*int]("account")
	m.Setup(func(*mbt.T) *int { return new(0) })
	m.Transition("deposit").Do(func(balance *int, t *mbt.T) { *balance += t.Int("amount", 1, 100) })
	m.Transition("withdraw").Do(func(balance *int, t *mbt.T) {
		amount := t.Int("amount", 1, 100)
		t.Require("covered", amount <= *balance)
		*balance -= amount
	})
	m.Invariant("no debt", func(balance *int, t *mbt.T) { mbt.Equal(t, "in debt", *balance < 0, false) })
	report(m)
	// Output: passed
}

func ExampleRecord() {
	m := mbt.New[*stack]("stack")
	m.Setup(func(*mbt.T) *stack { return &stack{} })
	m.Transition("push").Do(func(s *stack, t *mbt.T) {
		before := len(s.items)
		s.push(7)
		mbt.Record(t, "before", before)
		mbt.Equal(t, "after", len(s.items), before+1)
	})
	report(m)
	// Output:
	// after: got 2, want 3
	//   1  push ⇒ before=0, after=1
	//   2  push ⇒ before=1, after=2
	//   3  push ⇒ before=2, after=2
}

func ExampleDisable() {
	m := mbt.New[*stack]("stack")
	m.Setup(func(*mbt.T) *stack { return &stack{} })
	m.Transition("push").Do(func(s *stack, _ *mbt.T) { s.push(1) })
	m.Transition("pop").Try(func(s *stack, _ *mbt.T) error { return s.pop() })
	report(m)
	report(m, mbt.Disable("pop"))
	// Output:
	// pop: unexpected error: empty
	//   1  pop
	// passed
}

func ExampleMinCoverage() {
	m := mbt.New[*stack]("stack")
	m.Setup(func(*mbt.T) *stack { return &stack{} })
	m.Transition("push").Do(func(s *stack, _ *mbt.T) { s.push(1) })
	m.Transition("trim").When("tall", func(s *stack) bool { return len(s.items) > 2 })

	res, _ := mbt.Explore(context.Background(), m, mbt.MinCoverage(coverage.Transitions, 100))
	fmt.Println(res.Unmet[0])
	// Output: coverage of transitions is 50%, below the goal of 100%; missing: "trim" of stack
}
