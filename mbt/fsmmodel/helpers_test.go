package fsmmodel_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/looplab/fsm"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/mbt"
	"github.com/gombat/gombat/mbt/fsmmodel"
)

var (
	errJammed = errors.New("jammed")
	errOther  = errors.New("other")
)

func entry(name, dst string, src ...string) fsm.EventDesc {
	return fsm.EventDesc{Name: name, Src: src, Dst: dst}
}

// door has a self-loop, an event with two destinations, and a terminal state.
func door() fsm.Events {
	return fsm.Events{
		entry("open", "ajar", "shut"),
		entry("close", "shut", "ajar"),
		entry("knock", "shut", "shut"),
		entry("kick", "broken", "shut"),
		entry("kick", "shut", "ajar"),
	}
}

func itself(f *fsm.FSM) *fsm.FSM { return f }

// conform returns a model of door, for a machine built from other parts.
func conform(built fsm.Events, callbacks fsm.Callbacks) (*mbt.Model[*fsm.FSM], *fsmmodel.Table[*fsm.FSM]) {
	m := mbt.New[*fsm.FSM]("door")
	m.Setup(func(*mbt.T) *fsm.FSM { return fsm.NewFSM("shut", built, callbacks) })
	m.Final("broken")
	return m, fsmmodel.Conform(m, "shut", door(), itself)
}

func cancels(err ...error) fsm.Callback {
	return func(_ context.Context, e *fsm.Event) { e.Cancel(err...) }
}

func sets(err error) fsm.Callback {
	return func(_ context.Context, e *fsm.Event) { e.Err = err }
}

func explore(t *testing.T, m mbt.Runnable, opts ...mbt.Option) *mbt.Result {
	t.Helper()
	result, err := mbt.Explore(t.Context(), m, append([]mbt.Option{mbt.Seed(1), mbt.Tests(200), mbt.Steps(20)}, opts...)...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func wantPass(t *testing.T, m mbt.Runnable, opts ...mbt.Option) *mbt.Result {
	t.Helper()
	result := explore(t, m, opts...)
	if len(result.Failures) > 0 || len(result.Unmet) > 0 || result.Steps == 0 {
		t.Fatalf("after %d steps: failures %v, unmet %q", result.Steps, result.Failures, result.Unmet)
	}
	return result
}

// wantFailure checks the one failure's message, and the events of its shrunk trace.
func wantFailure(t *testing.T, m mbt.Runnable, message string, events ...string) mbt.Failure {
	t.Helper()
	result := explore(t, m)
	if len(result.Failures) != 1 {
		t.Fatalf("got %d failures, want one with %q", len(result.Failures), message)
	}
	f := result.Failures[0]
	var got []string
	for _, step := range f.Trace.Steps {
		got = append(got, step.Transition)
	}
	if !strings.Contains(f.Message, message) || !slices.Equal(got, events) || f.Flaky {
		t.Fatalf("got %v\nwant %q after %q", f, message, events)
	}
	return f
}

func wantWarnings(t *testing.T, result *mbt.Result, kinds ...coverage.Kind) {
	t.Helper()
	var got []coverage.Kind
	for _, w := range result.Coverage.Warnings() {
		got = append(got, w.Kind)
	}
	if !slices.Equal(got, kinds) {
		t.Errorf("want the warnings %q in:\n%v", kinds, result.Coverage)
	}
}

// here returns its caller's file and line, as messages show them.
func here() string {
	_, file, line, _ := runtime.Caller(1)
	return fmt.Sprintf("%s:%d", file[strings.LastIndex(file, "/")+1:], line)
}
