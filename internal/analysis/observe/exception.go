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
	// Class names the exception's state in a machine. It is the same for exceptions whose messages
	// differ only in numbers and quoted text.
	Class   string
	Message string
	// Kind and Failure are the engine's kind and headline of the test's failure. Both are empty
	// if the model declares the exception, so that the test goes on.
	Kind    tb.Kind `json:",omitzero"`
	Failure string  `json:",omitzero"`
}

// isFailedCheck reports whether a check of the model failed, as opposed to a call of the SUT.
func (e *Exception) isFailedCheck() bool { return e.Kind == tb.Assertion || e.Kind == tb.Misuse }

// These begin the classes that are not made from a message.
const (
	failedCheck = "failed check"
	hang        = "hang"
)

var (
	addressPattern = regexp.MustCompile(`\b0x[0-9a-f]{8,}\b`)
	literalPattern = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?\b\d+(?:\.\d+)*`)
)

// A panicText makes value.Render shorten a message without quoting it.
type panicText string

func (t panicText) String() string { return string(t) }

func exceptionOf(message string) *Exception {
	message, _, _ = strings.Cut(message, "\n")
	message = value.Render(panicText(addressPattern.ReplaceAllString(message, "0x…")))
	return &Exception{Class: literalPattern.ReplaceAllString(message, "…"), Message: message}
}

// declaredException describes an error or a panic that the model allows. An error that wraps a
// declared one is described by the declared one's text alone, since the rest often holds ports and
// paths that differ in every replay.
func declaredException(err error, t *graph.Transition, outcome int) *Exception {
	if _, panicked := errors.AsType[walk.Panic](err); panicked {
		return exceptionOf(fmt.Sprint(err))
	}
	message := fmt.Sprint(err)
	if o := t.Outcomes[max(0, outcome)]; o.Catch && o.Name != "" && strings.HasSuffix(message, ": "+o.Name) {
		message = o.Name
	}
	for rest, wraps := message, t.Expect != nil; wraps; _, rest, wraps = strings.Cut(rest, ": ") {
		if rest == t.ExpectName {
			message = rest
		}
	}
	return exceptionOf("error: " + message)
}

// FailureException describes the failure of a step. err is the error that the action returned, if any.
func FailureException(f *tb.Failure, err error) *Exception {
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
	e.Kind, e.Failure = f.Kind, addressPattern.ReplaceAllString(f.Headline(), "0x…")
	return e
}
