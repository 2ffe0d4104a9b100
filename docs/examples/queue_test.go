package examples

import (
	"errors"
	"fmt"
	"testing"

	"github.com/gombat/gombat/mbt"
)

var errClosed = errors.New("closed")

// A queue tests a buffered channel against a slice.
type queue struct {
	sut    chan int
	want   []int
	closed bool
}

func (q *queue) hasRoom() bool  { return len(q.want) < cap(q.sut) }
func (q *queue) notEmpty() bool { return len(q.want) > 0 }

func (q *queue) push(t *mbt.T) {
	v := t.Int("v", 0, 99)
	q.sut <- v
	q.want = append(q.want, v)
}

func (q *queue) pop(t *mbt.T) {
	mbt.Equal(t, "front", <-q.sut, q.want[0])
	q.want = q.want[1:]
}

func (q *queue) close(*mbt.T) error {
	if q.closed {
		return errClosed
	}
	close(q.sut)
	q.closed = true
	return nil
}

func Model() *mbt.Model[*queue] {
	m := mbt.New[*queue]("queue")
	m.Setup(func(t *mbt.T) *queue { return &queue{sut: make(chan int, t.Int("cap", 1, 8))} })
	m.Initial("open")
	m.Final("closed")

	m.Transition("push").When("has room", (*queue).hasRoom).Do((*queue).push)
	m.Transition("pop").When("not empty", (*queue).notEmpty).Do((*queue).pop)
	m.Transition("close").To("closed").Weight(0.1).Try((*queue).close)
	m.Transition("close again").From("closed").Try((*queue).close).Expect(errClosed)
	return m
}

func TestQueue(t *testing.T) { mbt.Run(t, Model()) }

func TestReplay(t *testing.T) {
	trace, err := mbt.ReadTrace("testdata/scenarios/refill.yaml")
	if err != nil {
		t.Fatal(err)
	}
	mbt.Run(t, Model(), mbt.Replay(trace), mbt.Replay(mbt.Trace{
		Setup: []mbt.Choice{{Name: "cap", Value: 2}},
		Steps: []mbt.Step{{Transition: "push", Choices: []mbt.Choice{{Name: "v", Value: 7}}}, {Transition: "pop"}},
	}))
}

func Example_misfit() {
	trace, err := mbt.ReadTrace("testdata/scenarios/misfit.yaml")
	if err != nil {
		panic(err)
	}
	fmt.Println(explore(Model(), mbt.Replay(trace)).Failures[0])
	// Output:
	// testdata/scenarios/misfit.yaml:5: step 1 does not fit the model: "pop" is not enabled: guard "not empty" was false; add the steps that enable it, or remove this one
	//
	// queue failed in the replay:
	//      setup(cap=1)
}
