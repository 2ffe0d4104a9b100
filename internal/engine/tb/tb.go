// Package tb holds the verdict and the cleanups of one test, behind testing.TB.
//
// Every method may be called from any goroutine. A T serves one test and is then
// inert, so that a goroutine which outlives its test cannot touch the next.
package tb

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gombat/gombat/internal/base/source"
)

// Bounds on what one test may pile up.
const (
	maxMessages = 10
	maxLogs     = 100 // between two calls of TakeLogs
	maxLogBytes = 4 << 10
)

// An Env is what the tests of one run share.
type Env struct {
	Name string
	// Alone returns an error if other tests may run at the same time, so that
	// this one must not change the process. Nil means that they cannot.
	Alone func() error
	// Host is the Go test that the run belongs to, if there is one.
	Host testing.TB

	helperCalls sync.Map // by program counter
	helpers     sync.Map // by function name
}

// The flags of a T.
const (
	Over   = 1 << iota // the test has a verdict, and must end after this step
	Logged             // there are lines for TakeLogs
	Ended              // the T is inert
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
	placed   bool
	skip     *Failure
	logs     []string
	cleanups []func()
	cleaned  bool // the last cleanup has run
	ctx      context.Context
	cancel   context.CancelFunc
	closing  bool // the context is cancelled, or will be at birth
}

// Init prepares a zero T.
func (t *T) Init(ctx context.Context, env *Env) { t.parent, t.env = ctx, env }

// Report latches a failure. The first one is the verdict, and the messages of
// later ones are added to it.
func (t *T) Report(f Failure) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case t.Flags.Load()&Ended != 0:
		return
	case t.failure == nil:
		t.failure = &f
	case t.failure.Message == "":
		t.failure.Message = f.Message
	case f.Message != "" && t.messages < maxMessages:
		t.messages++
		t.failure.Message += fmt.Sprintf("\nthen, at %s: %s", f.Pos.Short(), f.Message)
		t.failure.Stack, t.failure.Spinning = cmp.Or(t.failure.Stack, f.Stack), f.Spinning
	}
	t.Flags.Or(Over)
}

// ReportHere latches a failure at the calling line of user code.
func (t *T) ReportHere(kind Kind, message string) {
	t.Report(Failure{Identity: Identity{Kind: kind, Pos: t.blame()}, Message: message})
}

// Abort is ReportHere, and then ends the calling goroutine.
func (t *T) Abort(kind Kind, format string, args ...any) {
	t.ReportHere(kind, fmt.Sprintf(format, args...))
	runtime.Goexit()
}

// Place says, once, during what the failure happened. locate may change it.
func (t *T) Place(locate func(*Failure)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.failure != nil && !t.placed && t.Flags.Load()&Ended == 0 {
		t.placed = true
		locate(t.failure)
	}
}

// End makes the T inert and returns the verdict: a failure, or a call of Skip.
func (t *T) End() (failure, skip *Failure) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.Flags.Or(Ended)
	if t.failure != nil && t.failure.Message == "" {
		t.failure.Message = "the test was marked as failed, with no message"
	}
	return t.failure, t.skip
}

// TakeLogs returns the lines logged since the last call.
func (t *T) TakeLogs() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	logs := t.logs
	t.logs = nil
	t.Flags.And(^uint32(Logged))
	return logs
}

func (t *T) blame() source.Pos {
	return source.Here().Blame(func(f source.Frame) bool {
		_, helper := t.env.helpers.Load(f.Function)
		return helper
	})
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

// Fail marks the test as failed.
func (t *T) Fail() { t.ReportHere(Assertion, "") }

// FailNow marks the test as failed, and ends the calling goroutine.
func (t *T) FailNow() { t.Abort(Assertion, "") }

// Error fails the test with a message.
func (t *T) Error(args ...any) { t.ReportHere(Assertion, tidy(fmt.Sprintln(args...))) }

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

// Skip asks to skip the run, and ends the calling goroutine. The walk decides
// whether that is allowed.
func (t *T) Skip(args ...any) {
	skip := &Failure{Identity: Identity{Kind: Misuse, Pos: t.blame()}, Message: tidy(fmt.Sprintln(args...))}
	t.mu.Lock()
	if t.skip == nil && t.Flags.Load()&Ended == 0 {
		t.skip = skip
		t.Flags.Or(Over)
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

// Log keeps a line for the trace of a failure.
func (t *T) Log(args ...any) {
	line := strings.TrimSpace(fmt.Sprintln(args...))
	if len(line) > maxLogBytes {
		line = strings.ToValidUTF8(line[:maxLogBytes], "") + "…"
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.logs) < maxLogs {
		t.logs = append(t.logs, line)
		t.Flags.Or(Logged)
	}
}

// Logf is Log with a format.
func (t *T) Logf(format string, args ...any) { t.Log(fmt.Sprintf(format, args...)) }

// Attr logs a key and its value.
func (t *T) Attr(key, value string) { t.Logf("%s: %s", key, value) }

// Output returns a writer to the log.
func (t *T) Output() io.Writer { return logWriter{t} }

type logWriter struct{ t *T }

func (w logWriter) Write(p []byte) (int, error) {
	w.t.Log(string(p))
	return len(p), nil
}
