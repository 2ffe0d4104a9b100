package batcher

import (
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/eapache/go-resiliency/batcher"

	"github.com/gombat/gombat/benchmarks/concurrency/trial"
	"github.com/gombat/gombat/mbt"
)

// window is how long the batcher collects jobs for one batch.
const window = 2 * time.Second

var errBatch = errors.New("the batch has failed")

type job struct {
	length time.Duration
	fails  bool // its whole batch fails
	// The work on the batch sets these.
	runs   atomic.Int64
	result error
}

func work(batch []any) error {
	var result error
	for _, param := range batch {
		j := param.(*job)
		time.Sleep(j.length)
		if j.fails {
			result = errBatch
		}
	}
	for _, param := range batch {
		j := param.(*job)
		j.result = result
		j.runs.Add(1)
	}
	return result
}

// TestBatcher checks that each job is in exactly one batch, and gets the result of that batch.
func TestBatcher(t *testing.T) {
	m := mbt.New[*batcher.Batcher]("batcher")
	m.Clients(3)
	m.Setup(func(t *mbt.T) *batcher.Batcher {
		sut := batcher.New(window, work)
		// Shutdown is no transition, because no Run may follow it.
		t.Cleanup(func() {
			sut.Shutdown(true)
			// Old versions leave a goroutine asleep until the end of the window.
			time.Sleep(2 * window)
		})
		return sut
	})
	m.Transition("run").Weight(3).Do(func(sut *batcher.Batcher, t *mbt.T) {
		j := &job{length: time.Duration(t.Int("seconds", 0, 3)) * time.Second, fails: t.Bool("fails")}
		var err error
		t.Call(func() { err = sut.Run(j) })
		mbt.Equal(t, "runs", j.runs.Load(), 1)
		mbt.Equal(t, "error", err, j.result)
	})
	m.Transition("pause").Do(func(_ *batcher.Batcher, t *mbt.T) {
		length := time.Duration(t.Int("seconds", 1, 3)) * time.Second
		t.Call(func() { time.Sleep(length) })
	})
	trial.Run(t, m, mbt.Synctest())
}
