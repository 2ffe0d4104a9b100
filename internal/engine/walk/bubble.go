package walk

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/engine/tb"
)

// The clock of a synctest bubble starts in the year 2000 and overflows in April 2262, where a sleep
// crashes the runtime. A test that has not ended within clockSpan is therefore abandoned. Either it
// has deadlocked, which makes the clock jump ahead, or it has really slept for that long.
const (
	year      = 365 * 24 * time.Hour
	clockSpan = 262 * year
)

// runInBubble runs a test in a synctest bubble, and reports whether the test deadlocked.
// After a deadlock the walker must not be used again.
func (w *Walker) runInBubble(t *Test) (deadlocked bool) {
	bubble := 0
	defer func() {
		// The bubble panics if goroutines are left in it.
		if r := recover(); r != nil && !deadlocked && !w.leaked && (w.calls == nil || !w.calls.leaked) {
			w.leaked = true
			var stacks []string
			if t.detail == Explaining { // a dump costs more with each goroutine that has leaked
				stacks = stacksInBubble(source.Goroutines(), bubble, "left behind")
			}
			t.Report(tb.Failure{
				Identity: tb.Identity{Kind: tb.Timeout, Pos: w.cfg.Model.Pos},
				Message:  leftInBubble(r),
				During:   tb.InCleanup,
				Stack:    strings.Join(stacks, "\n\n"),
			})
		}
	}()
	w.cfg.Bubble(func() {
		if t.detail == Explaining {
			_, bubble = source.GoroutineAndBubble()
		}
		if w.cfg.Instrumented != nil {
			deadlocked = w.runScheduled(t)
			return
		}
		// The test gets its own goroutine, because the bubble's must not Goexit.
		done := make(chan struct{})
		w.takeUp = func(t *Test) {
			me := w.newThread()
			defer w.Probes.Attach(nil).Detach()
			defer func() {
				if !me.retired.Load() {
					close(done)
				}
			}()
			w.run(t, me)
		}
		go w.takeUp(t)
		if endsWithin(done, year) {
			return
		}
		stepsInFirstYear := w.stepCountNoRace()
		if endsWithin(done, clockSpan-year) {
			return
		}
		deadlocked = true
		f := hangFailure("every goroutine in the bubble is blocked", int(w.goroutine.Load()))
		const advice = "Synctest's clock, which ends 262 years after it begins; sleep less, or lower Steps"
		if w.isAsleep() {
			f.Message = "the test's sleeps add up to more than " + advice
		} else if w.stepCountNoRace() > stepsInFirstYear {
			f.Message += ", or waits for a time beyond " + advice
		}
		w.copyOfStuck().locate(f, true)
		t.Report(*f)
		w.cleanUpBeside(t)
	})
	return deadlocked
}

// leftInBubble words the panic of a bubble. The runtime calls a leak a deadlock, which would mislead.
func leftInBubble(panicked any) string {
	const headline = "goroutines outlive the test; stop them in a Cleanup"
	if !strings.Contains(fmt.Sprint(panicked), "main bubble goroutine has exited") {
		return fmt.Sprintf("%s (%v)", headline, panicked)
	}
	return headline + "\nFake time stops when the test ends. If they end by themselves after a delay, let the Cleanup sleep that long."
}

// cleanUpBeside ends a test whose walk is blocked, and starts its cleanups.
func (w *Walker) cleanUpBeside(t *Test) {
	t.End() // if the cleanups unblock the test's goroutine, it must make no more steps
	t.wakeThreads()
	t.cleanupTakenOver.Store(true)
	go w.cleanUp(t, true)
}

func endsWithin(done <-chan struct{}, d time.Duration) bool {
	select {
	case <-done:
		return true
	case <-time.After(d):
		return false
	}
}

// stepCountNoRace reads the length of the tape from outside the test's goroutine, unseen by the
// race detector. The number only decides the wording of a message.
//
//go:norace
func (w *Walker) stepCountNoRace() int { return len(w.Tape.Steps) }

// isAsleep reports whether the test's goroutine is in time.Sleep.
func (w *Walker) isAsleep() bool {
	return slices.ContainsFunc(source.Goroutines(), func(g source.Goroutine) bool {
		return g.ID == int(w.goroutine.Load()) && strings.HasPrefix(g.Status, "sleep")
	})
}
