package fsmmodel_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/looplab/fsm"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/mbt"
	"github.com/gombat/gombat/mbt/fsmmodel"
)

func TestAFaithfulMachinePassesWithFullCoverage(t *testing.T) {
	m, _ := conform(door(), nil)
	wantWarnings(t, wantPass(t, m, mbt.Tests(600), mbt.Workers(2),
		mbt.MinCoverage(coverage.Transitions, 100), mbt.MinCoverage(coverage.Pairs, 100)))
}

func TestRealDeadEndsAreStillReported(t *testing.T) {
	m := mbt.New[*fsm.FSM]("door")
	m.Setup(func(*mbt.T) *fsm.FSM { return fsm.NewFSM("shut", door(), nil) })
	fsmmodel.Conform(m, "shut", door(), itself)
	wantWarnings(t, wantPass(t, m), coverage.DeadEnd)
}

func TestAMachineThatDiffersFromTheTable(t *testing.T) {
	for name, c := range map[string]struct {
		built   fsm.Events
		message string
		events  []string
	}{
		"extra source":        {append(door(), entry("knock", "ajar", "ajar")), `accepts event "knock" in state "ajar"`, []string{"open"}},
		"extra event":         {append(door(), entry("paint", "shut", "shut")), `accepts event "paint" in state "shut"`, nil},
		"in a terminal state": {append(door(), entry("open", "ajar", "broken")), `accepts event "open" in state "broken"`, []string{"kick"}},
		"missing entry":       {slices.Delete(door(), 1, 2), `refuses event "close" in state "ajar"`, []string{"open"}},
		"other destination":   {append(door(), entry("open", "broken", "shut")), `event "open" in state "shut" left the machine in state "broken", want "ajar"`, []string{"open"}},
		"stays":               {append(door(), entry("open", "shut", "shut")), `left the machine in state "shut", want "ajar"`, []string{"open"}},
		"does not stay":       {append(door(), entry("knock", "ajar", "shut")), `left the machine in state "ajar", want "shut"`, []string{"knock"}},
	} {
		t.Run(name, func(t *testing.T) {
			m, _ := conform(c.built, nil)
			wantFailure(t, m, c.message, c.events...)
		})
	}
}

// Conform asks about forbidden events and does not send them. This test shows that asking is enough.
func TestAnEventThatIsNotAvailableIsRefusedAndChangesNothing(t *testing.T) {
	called := func(_ context.Context, e *fsm.Event) { t.Errorf("a callback ran for %s in %s", e.Event, e.Src) }
	for _, state := range []string{"shut", "ajar", "broken"} {
		f := fsm.NewFSM(state, door(), fsm.Callbacks{"before_event": called, "leave_state": called, "enter_state": called, "after_event": called})
		for _, e := range door() {
			if slices.Contains(f.AvailableTransitions(), e.Name) {
				continue
			}
			if err := f.Event(t.Context(), e.Name); !errors.As(err, new(fsm.InvalidEventError)) || !f.Is(state) {
				t.Errorf("%s in %s: error %v, state %s", e.Name, state, err, f.Current())
			}
		}
	}
}

func TestOfSeveralExtraEventsTheSameIsAlwaysNamed(t *testing.T) {
	for range 10 {
		m, _ := conform(append(door(), entry("z", "ajar", "ajar"), entry("a", "ajar", "ajar"), entry("m", "ajar", "ajar")), nil)
		wantFailure(t, m, `accepts event "a"`, "open")
	}
}

func TestTheMachineThatSetupMakes(t *testing.T) {
	pending := func() *fsm.FSM {
		f := fsm.NewFSM("shut", door(), fsm.Callbacks{"leave_shut": goesAsync})
		_ = f.Event(t.Context(), "open")
		return f
	}
	for message, build := range map[string]func() *fsm.FSM{
		`the machine is in state "ajar", but the model is in "shut"`: func() *fsm.FSM { return fsm.NewFSM("ajar", door(), nil) },
		"returned a nil machine":                                     func() *fsm.FSM { return nil },
		"is in mid-transition in ":                                   pending,
	} {
		m := mbt.New[*fsm.FSM]("door")
		m.Setup(func(*mbt.T) *fsm.FSM { return build() })
		_, pos := fsmmodel.Conform(m, "shut", door(), itself), here()
		if f := wantFailure(t, m, message); !strings.HasSuffix(f.Pos, pos) {
			t.Errorf("%s: at %s, want %s", message, f.Pos, pos)
		}
	}
}

func TestOtherTransitionsAreKeptInStepToo(t *testing.T) {
	m, _ := conform(door(), nil)
	m.Transition("repair").From("broken").To("shut").Do(func(f *fsm.FSM, _ *mbt.T) { f.SetState("ajar") })
	wantFailure(t, m, `the machine is in state "ajar", but the model is in "shut"`, "kick", "repair")
}

func TestAChildConforms(t *testing.T) {
	child, _ := conform(nil, nil)
	parent := mbt.New[int]("house")
	parent.Setup(func(t *mbt.T) int {
		child.Launch(t, fsm.NewFSM("shut", append(door(), entry("open", "ajar", "broken")), nil))
		return 0
	})
	parent.Transition("idle")
	wantFailure(t, parent, `accepts event "open" in state "broken"`, "kick")
}

func TestDifferentBugsAreDifferentFailures(t *testing.T) {
	built := append(door(),
		entry("kick", "ajar", "ajar"),   // a wrong destination
		entry("open", "ajar", "broken"), // an extra source
	)
	m, _ := conform(built, fsm.Callbacks{"before_close": cancels(errJammed), "after_knock": sets(errOther)})
	if got := explore(t, m, mbt.MaxFailures(10)).Failures; len(got) != 4 {
		t.Errorf("got %d failures, want 4: %v", len(got), got)
	}
}

func TestTwoBugsOfOneEventAreDifferentFailures(t *testing.T) {
	m, _ := conform(append(door(), entry("kick", "ajar", "ajar", "shut")), nil)
	if got := explore(t, m, mbt.MaxFailures(10)).Failures; len(got) != 2 {
		t.Errorf("got %d failures, want 2: %v", len(got), got)
	}
}

func TestOneExtraEntryIsOneFailureWhateverLeadsToIt(t *testing.T) {
	events := fsm.Events{entry("left", "b", "a"), entry("right", "b", "a")}
	m := mbt.New[*fsm.FSM]("fork")
	m.Setup(func(*mbt.T) *fsm.FSM { return fsm.NewFSM("a", append(events, entry("back", "a", "b")), nil) })
	fsmmodel.Conform(m, "a", events, itself)
	if got := explore(t, m, mbt.MaxFailures(10)).Failures; len(got) != 1 {
		t.Errorf("got %d failures, want 1: %v", len(got), got)
	}
}

func TestAFailurePointsAtTheNearestDeclaration(t *testing.T) {
	m := mbt.New[*fsm.FSM]("door")
	m.Setup(func(*mbt.T) *fsm.FSM {
		return fsm.NewFSM("shut", door(), fsm.Callbacks{"before_knock": cancels(), "before_close": cancels(), "enter_broken": sets(errOther)})
	})
	send := func(f *fsm.FSM, t *mbt.T) error { return f.Event(t.Context(), "close") }
	table, atTable := fsmmodel.Conform(m, "shut", door(), itself), here()
	_, atEvent := table.Event("knock").Weight(2), here()
	closing := table.Event("close")
	_, atTry := closing.Try(send), here()

	want := map[string]string{"kick": atTable, "knock": atEvent, "close": atTry}
	failures := explore(t, m, mbt.MaxFailures(10)).Failures
	for _, f := range failures {
		if event := f.Trace.Steps[len(f.Trace.Steps)-1].Transition; !strings.HasSuffix(f.Pos, want[event]) {
			t.Errorf("%s failed at %s, want %s", event, f.Pos, want[event])
		}
	}
	if len(failures) != len(want) {
		t.Errorf("got %d failures, want %d", len(failures), len(want))
	}
}

func TestAFailureReplays(t *testing.T) {
	m, _ := conform(door(), fsm.Callbacks{"before_close": cancels(errJammed)})
	found := wantFailure(t, m, "was canceled", "open", "close")
	if again := explore(t, m, mbt.Replay(found.Trace)).Failures; len(again) != 1 || again[0].Message != found.Message {
		t.Errorf("the replay gave %v", again)
	}
}
