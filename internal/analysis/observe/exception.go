package observe

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/gombat/gombat/internal/base/value"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/walk"
)

// An Exception is an error, a panic or any other failure of a step.
type Exception struct {
	// Class is the same for those that differ only in the values that they mention.
	Class   string
	Message string
	// Failure is the headline of the test's failure. It is empty if the model declares the
	// exception, so that the test goes on.
	Failure string `json:",omitzero"`
}

// These begin the classes that do not go by their message.
const (
	failedCheck = "failed check"
	hang        = "hang"
)

var (
	address   = regexp.MustCompile(`\b0x[0-9a-f]{8,}\b`)
	mentioned = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?\b\d+(?:\.\d+)*`)
)

// A panicText renders as it is, on one line of bounded length.
type panicText string

func (t panicText) String() string { return string(t) }

func exceptionOf(message string) *Exception {
	message, _, _ = strings.Cut(message, "\n")
	message = value.Render(panicText(address.ReplaceAllString(message, "0x…")))
	return &Exception{Class: mentioned.ReplaceAllString(message, "…"), Message: message}
}

// returned describes what an action returned, or the panic that it was expected to raise.
// An error that wraps a declared one goes by the name of that: the rest tends to hold ports
// and paths, which differ in every replay.
func returned(err error, t *graph.Transition, outcome int) *Exception {
	if _, panicked := errors.AsType[walk.Panic](err); panicked {
		return exceptionOf(fmt.Sprint(err))
	}
	message := fmt.Sprint(err)
	if o := t.Outcomes[max(0, outcome)]; o.Catch && o.Name != "" && strings.HasSuffix(message, ": "+o.Name) {
		message = o.Name
	}
	for rest, wraps := message, t.Expect != nil; wraps; _, rest, wraps = strings.Cut(rest, ": ") {
		if t.Expects == fmt.Sprintf("error %q", rest) {
			message = rest
		}
	}
	return exceptionOf("error: " + message)
}

// Failed describes the failure of a step. If the action returned an error, err is that.
func Failed(f *tb.Failure, err error) *Exception {
	e := exceptionOf(f.Headline())
	switch {
	case f.Kind == tb.Error && err != nil:
		e = exceptionOf("error: " + fmt.Sprint(err))
	case f.Kind == tb.Crash:
		cause, _, _ := strings.Cut(f.Headline(), "; ")
		e = exceptionOf("crash: " + cause)
	case f.Kind == tb.Timeout:
		e.Class, e.Message = hang, hang
	case f.Kind == tb.Assertion && f.During != tb.InAction:
		e.Class = failedCheck
	case f.Kind == tb.Assertion, f.Kind == tb.Misuse:
		e.Class = failedCheck + " at " + path.Base(string(f.Pos))
	}
	if f.During != tb.InAction && f.During != tb.InSetup {
		e.Class, e.Message = e.Class+", in "+string(f.During), e.Message+", in "+string(f.During)
	}
	e.Failure = address.ReplaceAllString(f.Headline(), "0x…")
	return e
}
