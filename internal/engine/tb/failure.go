package tb

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/gombat/gombat/internal/base/source"
)

// A Kind classifies failures.
type Kind string

// The kinds of failure.
const (
	Assertion Kind = "assertion" // Errorf, Equal, a broken frame, or an error or panic that did not come
	Error     Kind = "error"     // an action returned an error that is not declared
	Panic     Kind = "panic"     // also runtime.Goexit
	Timeout   Kind = "timeout"
	Misuse    Kind = "misuse" // the model used the API wrongly
	Misfit    Kind = "misfit" // a trace does not fit the model

	NotLinearizable Kind = "not-linearizable" // no order of overlapping calls fits their results
	Stuck           Kind = "stuck"            // a call or a cleanup stays blocked, although it must return

	Race Kind = "race" // the race detector made a report

	// These end a process, so only a campaign reports them.
	Crash  Kind = "crash"
	Memory Kind = "memory"
)

// HostFailed is the message for a Go test that failed through its own *testing.T during a run.
const HostFailed = "the Go test failed while its model ran, and not through the *mbt.T. If the model reports to the outer *testing.T, " +
	"give it the *mbt.T instead: only then is a failure shrunk and kept"

// A Failure is the verdict on a failed test.
type Failure struct {
	Identity
	Message string   `json:"message"`
	Stack   string   `json:"stack,omitzero"`
	During  Activity `json:"during,omitzero"`
	// Hung says that the test hung, whether or not it had failed before. Spinning says that
	// its goroutine is still running, as opposed to blocked.
	Hung     bool `json:"stuck,omitzero"`
	Spinning bool `json:"spinning,omitzero"`
	// TimedOut marks a failure of kind Stuck that took the whole timeout to be sure of.
	TimedOut bool `json:"timedOut,omitzero"`
	// Stalled marks a test that its scheduler could not control. Shrinking it would tell nothing more.
	Stalled bool `json:"stalled,omitzero"`
	// Reference is where the reference was made whose effect has failed, in calls that did not overlap.
	Reference source.Pos `json:"reference,omitzero"`
	// Goexit marks a test that was ended by a runtime.Goexit which its own T did not call.
	Goexit bool `json:"-"`
}

// An Activity says what was running when a test failed. Its text is shown after "in", and is
// stored in checkpoints. Invariants and monitors each have their own, such as `invariant "sorted"`.
type Activity string

// The activities whose text is fixed.
const (
	InAction  Activity = "" // the action of the last step
	InSetup   Activity = "Setup"
	InGuard   Activity = "a guard, weight or variable"
	InCleanup Activity = "a cleanup"
	InReplay  Activity = "the replay"
	InGoTest  Activity = "the Go test" // outside every test of the model
)

// An Identity decides which failures count as the same one.
type Identity struct {
	Kind Kind       `json:"kind"`
	Pos  source.Pos `json:"pos,omitzero"`
	// Transition tells failures apart where the line alone does not. It is the transition that
	// broke an invariant, or the one whose step failed a check of the engine, such as Expect.
	Transition string `json:"transition,omitzero"`
	// Inner is the line of a dependency that reported the failure, if that is not Pos. It keeps
	// apart the different checks that a library makes for one line of the user's.
	Inner source.Pos `json:"inner,omitzero"`
}

// Key returns a text that stands for the identity. The names of stored files are derived from
// it, so it must stay the same for the identities that earlier releases could have.
func (id Identity) Key() string {
	return fmt.Sprintf("{%s %s %s}%s", id.Kind, id.Pos, id.Transition, id.Inner)
}

// Line returns the identity without the transition, if that only came before the check that failed.
// Failures with different lines are never taken for one bug.
func (f *Failure) Line() Identity {
	line := f.Identity
	if f.During != InAction {
		line.Transition = ""
	}
	return line
}

// Headline returns the first line of the message.
func (f *Failure) Headline() string {
	line, _, _ := strings.Cut(f.Message, "\n")
	return line
}

var testifyLine = regexp.MustCompile(`^\t(?:([A-Z][A-Za-z ]*):)? *\t(.*)$`)

// reformatTestify reduces the output of a testify assertion to its message. Testify writes a
// table that also has a stack and the test's name, both of which the report shows anyway.
func reformatTestify(message string) string {
	if !strings.HasPrefix(message, "\n\tError Trace:") {
		return strings.TrimSpace(message)
	}
	rows := map[string]string{}
	var label string
	for line := range strings.SplitSeq(message, "\n") {
		if m := testifyLine.FindStringSubmatch(line); m != nil {
			if m[1] != "" {
				label = m[1]
			}
			rows[label] += strings.TrimRight(m[2], " ") + "\n"
		}
	}
	text := strings.TrimSpace(rows["Error"])
	if custom := strings.TrimSpace(rows["Messages"]); custom != "" {
		return custom + ": " + text
	}
	return text
}
