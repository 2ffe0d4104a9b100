// Package tb holds the verdict and the cleanups of one test, behind testing.TB.
//
// Every method may be called from any goroutine. A T serves one test and is then
// inert, so that a goroutine which outlives its test cannot touch the next.
package tb

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gombat/gombat/internal/base/source"
)

// Bounds on what one test may pile up.
const (
	maxMessages = 10
)

// An Env is what the tests of one run share.
type Env struct {
	Name string
	// CheckSerial returns an error if other tests may run at the same time, so that
	// this one must not change the process. Nil means that they cannot.
	CheckSerial func() error
	// Host is the Go test that the run belongs to, if there is one.
	Host testing.TB
	// Late collects the failures that are reported after their test has ended.
	Late LateFailures

	helperCalls sync.Map // by program counter
	helpers     sync.Map // by function name
}

// The flags of a T.
const (
	HasVerdict = 1 << iota // the test has a verdict, and must end after this step
	Logged                 // there are lines for TakeLogs
	Ended                  // the T is inert
)

// T is the testing.TB of one test.
type T struct {
	testing.TB // nil; it supplies the interface's private method

	// Flags lets the walk learn with one load that nothing has happened.
	Flags atomic.Uint32

	env    *Env
	parent context.Context

	mu       sync.Mutex
	failure  *Failure
	messages int
	located  bool
	skip     *Failure
	log
	cleanups []func()
	cleaned  bool // the last cleanup has run
	ctx      context.Context
	cancel   context.CancelFunc
	closing  bool // the context is cancelled, or will be as soon as it is made

	artifactsOnce sync.Once
	artifacts     string
}

// Init prepares a zero T.
func (t *T) Init(ctx context.Context, env *Env) { t.parent, t.env = ctx, env }

// Report latches a failure. The first one is the verdict, and the messages of
// later ones are added to it. It returns false if the test has ended already.
func (t *T) Report(f Failure) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case t.Flags.Load()&Ended != 0:
		return false
	case t.failure == nil:
		t.failure = &f
	case t.failure.Message == "":
		t.failure.Message = f.Message
	case f.Message != "" && t.messages < maxMessages:
		t.messages++
		t.failure.Message += fmt.Sprintf("\nthen, at %s: %s", f.Pos.Short(), f.Message)
		t.failure.Stack, t.failure.Spinning = cmp.Or(t.failure.Stack, f.Stack), f.Spinning
	}
	t.lastLine = ""
	t.Flags.Or(HasVerdict)
	return true
}

// ReportHere latches a failure at the calling line of user code.
func (t *T) ReportHere(kind Kind, message string) {
	f := Failure{Identity: t.identify(kind), Message: message}
	if !t.Report(f) && kind == Assertion {
		t.env.Late.add(f)
	}
}

// Abort is ReportHere, and then ends the calling goroutine.
func (t *T) Abort(kind Kind, format string, args ...any) {
	t.ReportHere(kind, fmt.Sprintf(format, args...))
	runtime.Goexit()
}

// Locate says, once, during what the failure happened. locate may change it.
func (t *T) Locate(locate func(*Failure)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.failure != nil && !t.located && t.Flags.Load()&Ended == 0 {
		t.located = true
		locate(t.failure)
	}
}

// End makes the T inert and returns the verdict: a failure, or a call of Skip.
func (t *T) End() (failure, skip *Failure) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.flushOutput()
	t.Flags.Or(Ended)
	if t.failure != nil && t.failure.Message == "" {
		t.failure.Message = noMessage
	}
	return t.failure, t.skip
}

const noMessage = "the test was marked as failed, with no message; an assertion library may have printed one itself"

// identify returns the identity of a failure that the calling goroutine reports. Its position is
// the user's line, even if an assertion library in between does not call Helper.
func (t *T) identify(kind Kind) Identity {
	stack := source.Here()
	callers := slices.DeleteFunc(slices.Clone(stack), func(f source.Frame) bool {
		_, helper := t.env.helpers.Load(f.Function)
		return helper
	})
	id := Identity{Kind: kind, Pos: cmp.Or(callers.Innermost(), stack.Outermost())}
	if slices.ContainsFunc(callers, func(f source.Frame) bool { return f.Origin == source.User }) && callers.Caller() != id.Pos {
		id.Pos, id.Inner = callers.Caller(), id.Pos
	}
	return id
}

// Helper marks the calling function as one that is never blamed.
func (t *T) Helper() {
	var pc [1]uintptr
	runtime.Callers(2, pc[:])
	if _, known := t.env.helperCalls.Load(pc[0]); !known {
		frame, _ := runtime.CallersFrames([]uintptr{pc[0]}).Next()
		t.env.helpers.Store(frame.Function, true)
		t.env.helperCalls.Store(pc[0], true)
	}
}

// Name returns the name of the Go test, or else of the model.
func (t *T) Name() string { return t.env.Name }

// Fail marks the test as failed. The line that the step logged last is taken as the message,
// because package testing defines Error as Log followed by Fail, and some libraries call those.
func (t *T) Fail() { t.ReportHere(Assertion, t.takeLastLine()) }

// FailNow is Fail, and then ends the calling goroutine.
func (t *T) FailNow() {
	t.Fail()
	runtime.Goexit()
}

// Error fails the test with a message.
func (t *T) Error(args ...any) { t.ReportHere(Assertion, reformatTestify(fmt.Sprintln(args...))) }

// Errorf fails the test with a formatted message.
func (t *T) Errorf(format string, args ...any) { t.Error(fmt.Sprintf(format, args...)) }

// Fatal is Error, and then ends the calling goroutine.
func (t *T) Fatal(args ...any) {
	t.Error(args...)
	runtime.Goexit()
}

// Fatalf is Errorf, and then ends the calling goroutine.
func (t *T) Fatalf(format string, args ...any) { t.Fatal(fmt.Sprintf(format, args...)) }

// Failed reports whether the test has failed.
func (t *T) Failed() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.failure != nil
}

// Skip asks to skip the test, and ends the calling goroutine. The walk decides
// whether that is allowed.
func (t *T) Skip(args ...any) {
	skip := &Failure{Identity: t.identify(Misuse), Message: reformatTestify(fmt.Sprintln(args...))}
	t.mu.Lock()
	if t.skip == nil && t.Flags.Load()&Ended == 0 {
		t.skip = skip
		t.Flags.Or(HasVerdict)
	}
	t.mu.Unlock()
	runtime.Goexit()
}

// Skipf is Skip with a formatted reason.
func (t *T) Skipf(format string, args ...any) { t.Skip(fmt.Sprintf(format, args...)) }

// SkipNow is Skip without a reason.
func (t *T) SkipNow() { t.Skip() }

// Skipped reports whether Skip was called.
func (t *T) Skipped() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.skip != nil
}
