package fsmmodel_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/looplab/fsm"

	"github.com/gombat/gombat/mbt"
)

func goesAsync(_ context.Context, e *fsm.Event) { e.Async() }

func TestCancelsAndErrorsMustBeDeclaredAsWhatTheyAre(t *testing.T) {
	const asCancel, asError = "was canceled: jammed", "took place, but with an error: "
	for name, c := range map[string]struct {
		event, callback string
		does            fsm.Callback
		message         string
	}{
		"cancel in before":      {"open", "before_open", cancels(errJammed), asCancel},
		"cancel in leave":       {"open", "leave_shut", cancels(errJammed), asCancel},
		"cancel of a self-loop": {"knock", "before_knock", cancels(errJammed), asCancel},
		"cancel in enter":       {"open", "enter_ajar", cancels(errJammed), asError},
		"error in before":       {"open", "before_open", sets(errJammed), asError},
		"error in enter":        {"open", "enter_ajar", sets(errJammed), asError},
		"error in after":        {"open", "after_open", sets(errJammed), asError},
		"error in a self-loop":  {"knock", "after_knock", sets(errJammed), asError},
		"a nested cancel":       {"open", "enter_ajar", sets(fsm.CanceledError{Err: errJammed}), asError},
		"a nested self-loop":    {"open", "enter_ajar", sets(fsm.NoTransitionError{Err: errJammed}), asError},
		"error with async":      {"open", "leave_shut", func(_ context.Context, e *fsm.Event) { e.Err = errJammed; e.Async() }, asError},
	} {
		t.Run(name, func(t *testing.T) {
			var done bool
			model := func(asWhatItIs, asTheOther error) mbt.Runnable {
				m, table := conform(door(), fsm.Callbacks{c.callback: c.does})
				table.Event("kick").Weight(0)
				e := table.Event(c.event).Do(func(*fsm.FSM, *mbt.T) { done = true })
				if c.message == asCancel {
					e.MayCancel(asWhatItIs).MayFail(asTheOther)
				} else {
					e.MayFail(asWhatItIs).MayCancel(asTheOther)
				}
				return m
			}
			if f := wantFailure(t, model(errOther, errJammed), c.message, c.event); f.Kind != "error" {
				t.Errorf("kind %q", f.Kind)
			}
			wantPass(t, model(errJammed, errOther))
			wantPass(t, model(nil, errOther))
			if want := c.message == asError; done != want {
				t.Errorf("Do ran: %v, want %v", done, want)
			}
		})
	}
}

func TestACancelWithoutAReason(t *testing.T) {
	m, _ := conform(door(), fsm.Callbacks{"before_open": cancels()})
	wantFailure(t, m, "was canceled: no reason given", "open")

	m, table := conform(door(), fsm.Callbacks{"before_open": cancels()})
	table.Event("open").MayCancel(nil)
	wantPass(t, m)
}

func TestADeclaredErrorLeadsToEachEntrysOwnDestination(t *testing.T) {
	m, table := conform(door(), fsm.Callbacks{"after_kick": sets(errJammed)})
	table.Event("kick").MayFail(errJammed)
	wantWarnings(t, wantPass(t, m))
}

func TestARefusalIsNoCancel(t *testing.T) {
	m, table := conform(door(), nil)
	table.Event("open").MayCancel(nil).Try(func(f *fsm.FSM, t *mbt.T) error { return f.Event(t.Context(), "opne") })
	wantFailure(t, m, "the machine refused: event opne does not exist", "open")
}

func TestArgumentsAreDrawnAndShrunk(t *testing.T) {
	m, table := conform(door(), fsm.Callbacks{"before_knock": func(_ context.Context, e *fsm.Event) {
		if e.Args[0].(int) >= 7 {
			e.Cancel(errJammed)
		}
	}})
	table.Event("knock").Try(func(f *fsm.FSM, t *mbt.T) error { return f.Event(t.Context(), "knock", t.Int("force", 0, 99)) })
	if got := wantFailure(t, m, "was canceled", "knock").Trace.Steps[0].Choices[0].Value; got != 7 {
		t.Errorf("force = %v, want 7", got)
	}
}

func TestAWrappedSelfLoopIsNoError(t *testing.T) {
	m, table := conform(door(), nil)
	table.Event("knock").Try(func(f *fsm.FSM, t *mbt.T) error { return fmt.Errorf("door: %w", f.Event(t.Context(), "knock")) })
	wantPass(t, m)
}

func TestAWrappersOwnErrorIsACancel(t *testing.T) {
	m, table := conform(door(), nil)
	table.Event("open").MayCancel(errJammed).Try(func(*fsm.FSM, *mbt.T) error { return errJammed })
	wantPass(t, m)
}

func TestATryThatSendsNothing(t *testing.T) {
	m, table := conform(door(), nil)
	table.Event("open").Try(func(*fsm.FSM, *mbt.T) error { return nil }).Do(func(_ *fsm.FSM, t *mbt.T) { t.Fatal("Do ran first") })
	wantFailure(t, m, "Try does not send the event", "open")
}

func TestAFailureInTryStandsAlone(t *testing.T) {
	m, table := conform(door(), nil)
	table.Event("open").Try(func(_ *fsm.FSM, t *mbt.T) error { t.Error("mine"); return errOther })
	if f := wantFailure(t, m, "mine", "open"); f.Message != "mine" {
		t.Errorf("message %q", f.Message)
	}
}

func TestAPanicPointsAtItsCallback(t *testing.T) {
	boom, pos := func(context.Context, *fsm.Event) { panic("boom") }, here()
	m, _ := conform(door(), fsm.Callbacks{"enter_ajar": boom})
	if f := wantFailure(t, m, "panic: boom", "open"); !strings.HasSuffix(f.Pos, pos) {
		t.Errorf("at %s, want %s", f.Pos, pos)
	}
}

func TestAnAsyncTransitionIsCompletedBeforeDo(t *testing.T) {
	m, table := conform(door(), fsm.Callbacks{"leave_state": goesAsync})
	table.Event("open").Do(func(f *fsm.FSM, t *mbt.T) { mbt.Equal(t, "state", f.Current(), "ajar") })
	wantWarnings(t, wantPass(t, m))
}

func TestTheSUTMayCompleteAnAsyncTransitionItself(t *testing.T) {
	for _, hidesAsyncError := range []bool{false, true} {
		t.Run(fmt.Sprint("hidesAsyncError=", hidesAsyncError), func(t *testing.T) {
			var completions sync.WaitGroup
			defer completions.Wait()
			var ready, entered atomic.Bool
			m, table := conform(door(), fsm.Callbacks{
				"leave_shut": func(_ context.Context, e *fsm.Event) {
					e.Async()
					ready.Store(false)
					entered.Store(false)
					completions.Go(func() {
						time.Sleep(2 * time.Millisecond)
						ready.Store(true)
						if err := e.FSM.Transition(); err != nil {
							t.Errorf("the SUT's own call: %v", err)
						}
					})
				},
				"enter_state": func(_ context.Context, e *fsm.Event) {
					if e.Src == "shut" {
						time.Sleep(2 * time.Millisecond)
						entered.Store(ready.Load())
					}
				},
			})
			for _, event := range []string{"open", "kick"} {
				table.Event(event).Try(func(f *fsm.FSM, t *mbt.T) error {
					err := f.Event(t.Context(), event)
					if hidesAsyncError {
						return nil
					}
					return err
				}).Do(func(_ *fsm.FSM, t *mbt.T) { mbt.Equal(t, "entered after the SUT's work", entered.Load(), true) })
			}
			wantPass(t, m, mbt.Tests(20))
		})
	}
}

func TestASelfLoopAmongSeveralErrors(t *testing.T) {
	const asError = "took place, but with an error: "
	label := func(err error) error { return fmt.Errorf("%w: %w", errOther, err) }
	for name, c := range map[string]struct {
		wrap        func(error) error
		callbackErr error
		message     string // empty for a pass
	}{
		"labelled":                {label, nil, ""},
		"joined to nothing":       {func(err error) error { return errors.Join(err, nil) }, nil, ""},
		"labelled callback error": {label, errJammed, asError + "jammed"},
		"joined to an error":      {func(err error) error { return errors.Join(errJammed, err) }, nil, asError + "jammed"},
		"followed by an error":    {func(err error) error { return fmt.Errorf("%w: %w", err, errJammed) }, nil, asError + "no transition: jammed"},
		"joined, then labelled":   {func(err error) error { return label(errors.Join(errJammed, err)) }, nil, asError + "other: jammed"},
	} {
		t.Run(name, func(t *testing.T) {
			m, table := conform(door(), fsm.Callbacks{"after_knock": sets(c.callbackErr)})
			knock := table.Event("knock").Try(func(f *fsm.FSM, t *mbt.T) error { return c.wrap(f.Event(t.Context(), "knock")) })
			if c.message == "" {
				wantPass(t, m)
				return
			}
			knock.MayCancel(nil) // It must not excuse an event that took place.
			wantFailure(t, m, c.message, "knock")
		})
	}
}

func TestAStuckMachineIsNoCancel(t *testing.T) {
	t.Run("ended context", func(t *testing.T) {
		m, table := conform(door(), nil)
		table.Event("open").MayCancel(nil).Try(func(f *fsm.FSM, t *mbt.T) error {
			ctx, cancel := context.WithCancel(t.Context())
			cancel()
			return f.Event(ctx, "open")
		})
		wantFailure(t, m, "left the machine in mid-transition", "open")
	})
	t.Run("canceled async", func(t *testing.T) {
		m, table := conform(door(), fsm.Callbacks{"leave_shut": goesAsync})
		table.Event("open").MayCancel(nil).Try(func(f *fsm.FSM, t *mbt.T) error {
			err := f.Event(t.Context(), "open")
			if async, ok := errors.AsType[fsm.AsyncError](err); ok {
				async.CancelTransition()
			}
			return err
		})
		wantFailure(t, m, "left the machine in mid-transition", "open")
	})
}

func TestEndingTheRunInMidEventIsNoFailure(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	m, _ := conform(door(), fsm.Callbacks{"leave_shut": func(ctx context.Context, _ *fsm.Event) { cancel(); <-ctx.Done() }})
	if result, err := mbt.Explore(ctx, m, mbt.Seed(1)); !errors.Is(err, context.Canceled) || len(result.Failures) > 0 {
		t.Errorf("error %v, failures %v", err, result.Failures)
	}
}

func TestACallbackThatSendsAFurtherEvent(t *testing.T) {
	springs := fsm.Callbacks{"enter_ajar": func(ctx context.Context, e *fsm.Event) { e.Err = e.FSM.Event(ctx, "close") }}
	m, _ := conform(door(), springs)
	wantFailure(t, m, "NextIf declares that", "open")

	always := func(*fsm.FSM) bool { return true }
	m, table := conform(door(), springs)
	table.Event("open").NextIf("springs back", always, "")
	wantPass(t, m)

	m, table = conform(door(), nil)
	table.Event("open").NextIf("falls off", always, "broken")
	wantFailure(t, m, `left the machine in state "ajar", want "broken"`, "open")
}
