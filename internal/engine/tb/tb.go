// Package tb holds the verdict and the cleanups of one test, behind testing.TB.
//
// Every method may be called from any goroutine. A T serves one test and ignores failures
// once that has ended, so that a goroutine which outlives its test cannot fail the next one.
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

// maxMessages is how many later failures may add their messages to a test's first failure.
const maxMessages = 10

// An Env is what the tests of one run share.
type Env struct {
	Name string
	// CheckSerial returns an error if other tests may run at the same time, in which case a test
	// must not change process-wide state. If it is nil, tests never run concurrently.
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
	HasVerdict = 1 << iota // the test has failed or called Skip, and must end after this step
	Logged                 // there are lines for TakeLogs
	Ended                  // End has been called, and later failures are ignored
	Concurrent             // the test has clients or has made a call, so each step has more to do
)

// T is the testing.TB of one test.
type T struct {
	testing.TB // nil; it supplies the interface's private method

	// Flags lets the walker check with one atomic load that a step has not failed, skipped or logged.
	Flags atomic.Uint32

	env    *Env
	parent context.Context

	mu       sync.Mutex
	failure  *Failure
	messages int
	located  bool
	skip     *Failure
	// review, if set, may change a failure, and returns false to have it ignored.
	review func(*Failure) bool
	// probing makes a failed check panic with Mismatch, and costs no message.
	probing bool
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

// Review has every later failure shown to a function first, on the goroutine that reports it. The
// function may change the failure, or return false to have it ignored.
func (t *T) Review(review func(*Failure) bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.review = review
}

// Mismatch is the panic with which a failed check leaves a function that is being probed.
type Mismatch struct{}

// Probe makes the T one that only finds out whether checks pass. It must be called before any use.
func (t *T) Probe() { t.probing = true }

// EndProbe panics with Mismatch if the T is probing, and sets HasVerdict in case that is recovered.
func (t *T) EndProbe() {
	if t.probing {
		t.Flags.Or(HasVerdict)
		panic(Mismatch{})
	}
}

// Report records a failure. The first one is the verdict, and the messages of
// later ones are appended to it. It returns false if the test has already ended.
func (t *T) Report(f Failure) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case t.Flags.Load()&Ended != 0:
		return false
	case t.review != nil && !t.review(&f):
		return true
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

// ReportHere records a failure at the calling line of user code.
func (t *T) ReportHere(kind Kind, message string) {
	t.EndProbe()
	f := Failure{Identity: t.identify(kind), Message: message}
	if !t.Report(f) && kind == Assertion {
		t.env.Late.add(f)
	}
}

// Abort calls ReportHere, and then ends the calling goroutine.
func (t *T) Abort(kind Kind, format string, args ...any) {
	t.ReportHere(kind, fmt.Sprintf(format, args...))
	runtime.Goexit()
}

// Locate calls locate with the test's failure, so that it can fill in what was running. It does
// nothing if the test has not failed, has ended, or has had its failure located already.
func (t *T) Locate(locate func(*Failure)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.failure != nil && !t.located && t.Flags.Load()&Ended == 0 {
		t.located = true
		locate(t.failure)
	}
}

// End marks the test as ended, and returns its failure and its call of Skip. Either may be nil.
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

// Helper marks the calling function as a helper, whose lines are not given as a failure's position.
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

// FailNow calls Fail, and then ends the calling goroutine.
func (t *T) FailNow() {
	t.Fail()
	runtime.Goexit()
}

// Error fails the test with a message.
func (t *T) Error(args ...any) { t.ReportHere(Assertion, reformatTestify(fmt.Sprintln(args...))) }

// Errorf fails the test with a formatted message.
func (t *T) Errorf(format string, args ...any) { t.Error(fmt.Sprintf(format, args...)) }

// Fatal calls Error, and then ends the calling goroutine.
func (t *T) Fatal(args ...any) {
	t.Error(args...)
	runtime.Goexit()
}

// Fatalf calls Errorf, and then ends the calling goroutine.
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
	t.EndProbe()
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
