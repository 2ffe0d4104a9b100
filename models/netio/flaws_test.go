package netio

import (
	"net"
	"strings"
	"testing"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/mbt"
)

type model = *mbt.Model[*listener]

// Each flaw is added to the real model, which has no warning of its own. The first
// three are the causes in Table III of Artho, Gros and Rousset, "Precondition
// Coverage in Software Testing".
var flaws = []struct {
	name  string
	add   func(model)
	want  coverage.Warning
	cause string
}{
	{
		name: "established in Setup",
		add: func(m model) {
			m.Transition("ask address").When("bound", func(l *listener) bool { return l.sut.Addr() != nil })
		},
		want:  coverage.Warning{Kind: coverage.AlwaysTrue, Transition: "ask address", Guard: "bound"},
		cause: "established in Setup",
	},
	{
		name: "checked by the caller",
		add: func(m model) {
			m.Transition("dial carefully").From("listening").To("dialed").
				When("below the limit", (*listener).belowLimit).
				Do(func(l *listener, t *mbt.T) {
					t.Require("below the limit", l.belowLimit())
					l.dial(t)
				})
		},
		want:  coverage.Warning{Kind: coverage.AlwaysTrue, State: "listening", Transition: "dial carefully", Guard: "below the limit"},
		cause: "earlier in the same transition",
	},
	{
		name: "checked by the preceding transition",
		add: func(m model) {
			m.Transition("accept carefully").From("dialed").To("listening").
				When("below the limit", (*listener).belowLimit).
				Try((*listener).accept)
		},
		want:  coverage.Warning{Kind: coverage.AlwaysTrue, State: "dialed", Transition: "accept carefully", Guard: "below the limit"},
		cause: `every transition that enters the state: "dial"`,
	},
	{
		name: "guard too strong",
		add: func(m model) {
			m.Transition("accept late").From("listening").When("closed", func(l *listener) bool { return l.closed }).
				Try((*listener).acceptExpectingError).Expect(net.ErrClosed)
		},
		want:  coverage.Warning{Kind: coverage.AlwaysFalse, State: "listening", Transition: "accept late", Guard: "closed"},
		cause: "never taken",
	},
	{
		name: "waiting for a client that cannot come",
		add: func(m model) {
			m.Transition("pause").From("listening").To("paused")
			m.Transition("resume").From("paused").To("listening").
				When("busy", func(l *listener) bool { return len(l.openEnds()) > 0 })
		},
		want:  coverage.Warning{Kind: coverage.DeadEnd, State: "paused"},
		cause: `"busy"`,
	},
}

func TestFlawedModels(t *testing.T) {
	for _, flaw := range flaws {
		t.Run(flaw.name, func(t *testing.T) {
			m := ListenerModel(ListenTCP, net.Dial).(model)
			flaw.add(m)
			result, err := mbt.Explore(t.Context(), m, mbt.Seed(1), mbt.Tests(100))
			if err != nil {
				t.Fatal(err)
			}
			warnings := result.Coverage.Warnings()
			if len(result.Failures) != 0 || len(warnings) != 1 {
				t.Fatalf("want no failure and one warning, got %v and %v", result.Failures, warnings)
			}
			got, want := warnings[0], flaw.want
			t.Log(got)
			if got.Kind != want.Kind || got.State != want.State || got.Transition != want.Transition || got.Guard != want.Guard {
				t.Errorf("want %s in state %q, transition %q, guard %q", want.Kind, want.State, want.Transition, want.Guard)
			}
			if !strings.Contains(got.Message, flaw.cause) || !strings.Contains(got.Pos, "flaws_test.go:") {
				t.Errorf("want the cause %q, at a line of this file", flaw.cause)
			}
		})
	}
}
