package walk

import (
	"fmt"
	"strings"
	"time"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/engine/tb"
)

// never is a time that a bubble's clock reaches only if all in it are blocked.
const never = 200 * 365 * 24 * time.Hour

// runInBubble runs a test in a synctest bubble. It reports whether the test
// deadlocked there; the walker is then of no more use.
func (w *Walker) runInBubble(t *Test) (deadlocked bool) {
	defer func() {
		// The bubble panics if goroutines are left in it.
		if r := recover(); r != nil && !deadlocked {
			var stacks []string
			if t.detail == Explaining { // a dump costs more with each goroutine that has leaked
				stacks = offspring(source.Goroutines(), int(w.goroutine.Load()), "left behind")
			}
			t.Report(tb.Failure{
				Identity: tb.Identity{Kind: tb.Timeout, Pos: w.cfg.Model.Pos},
				Message:  fmt.Sprintf("goroutines outlive the test; stop them in a Cleanup (%v)", r),
				During:   inCleanup,
				Stack:    strings.Join(stacks, "\n\n"),
			})
		}
	}()
	w.cfg.Bubble(func() {
		// The test gets its own goroutine, because the bubble's must not Goexit.
		done := make(chan struct{})
		go func() {
			defer close(done)
			w.goroutine.Store(int64(source.GoroutineID()))
			w.run(t)
		}()
		select {
		case <-done:
		case <-time.After(never):
			deadlocked = true
			deadlock := hangFailure("every goroutine in the bubble is blocked", int(w.goroutine.Load()))
			w.remains().locate(deadlock, true)
			t.Report(*deadlock)
			t.End() // what the cleanups unblock must not walk on
			t.rescued.Store(true)
			go w.cleanUp(t, true)
		}
	})
	return deadlocked
}
