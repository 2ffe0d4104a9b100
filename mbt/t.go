package mbt

import (
	"errors"
	"math"
	"reflect"
	"testing"

	"github.com/gombat/gombat/internal/base/value"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// T is what a model's functions get for one test. It draws choices, and it is a
// [testing.TB], so assertion libraries work with it. It differs from [testing.T]
// in these ways:
//
//   - After Error or Errorf, the test ends when the step does.
//   - Fail and FailNow take the line that the step logged last as their message.
//   - A recover in the SUT or the model loses neither a failure nor a false Require.
//   - Cleanup, Context, TempDir, Setenv and Chdir last for one test of the run. The context ends
//     before the cleanups run. Setenv and Chdir are refused in a parallel Go test, and with several [Workers].
//   - Logs appear in the trace of a failure, under their step.
//   - Skip in Setup skips that test, and the run if every Setup does, or if the first 8 do
//     before they draw anything. Anywhere else it fails; use a guard.
//
// The methods of testing.TB, [Equal], [Record], [T.Fault] and [T.Yield] may be called from any
// goroutine, and do no harm once the test has ended: a failure is then only a warning. Everything
// else belongs to the goroutine that the model's function was called on. Another may
// draw while that one waits for it; two draws at the same time fail the test.
type T walk.Handle

var _ testing.TB = (*T)(nil)

func (t *T) handle() *walk.Handle { return (*walk.Handle)(t) }
func (t *T) engine() *walk.Test   { return t.handle().Test() }
func (t *T) drawing() *walk.Test  { return t.handle().Drawing() }

// State returns the state of the instance whose function is running. In an action,
// that is the state which the step leaves.
func (t *T) State() string { return t.handle().Walking("a use of State").State() }

// Require is a guard inside an action, for a condition that depends on choices. If
// ok is false, the step is abandoned and does not count. Nothing is rolled back, so
// call it before any effect. The transition is tried 8 times with new values,
// and then others get their turn; after 500 abandoned steps in a row, it gets no further one.
// It is counted like a guard, per name.
//
// In a property, a false Require discards the test; see [Check].
//
// It leaves the action by a panic, so call it on the action's own goroutine.
func (t *T) Require(name string, ok bool) { t.drawing().Require(name, ok) }

// Target gives the search a score to make greater, such as the error of a calculation or the depth of
// a tree, when a bug is likely where that is extreme. The search keeps the test with the highest score
// of each name, and tries small changes of it. To make something smaller, negate it.
//
// A test may give a name a score any number of times. NaN fails the test. The search follows up to
// 64 names, from the 129th test of a run on. [RandomWalk], [Exhaustive] and [Fuzz] ignore scores.
func (t *T) Target(name string, score float64) {
	t.handle().Walking("a use of Target").Target(name, score)
}

// Record shows a result in the trace, as it is at this moment. What invariants record is
// shown only if one of them fails.
func Record[V any](t *T, name string, v V) {
	if t.engine().WantsValues() {
		record(t, name, v, math.MaxInt)
	}
}

// passedWidth is how many characters a trace shows of a value that Equal found as expected.
const passedWidth = 40

// record is Record for a test that wants values. It shows at most width characters.
func record[V any](t *T, name string, v V, width int) {
	if listener := t.engine().Listener(); listener != nil {
		listener.Recorded(name, v)
	}
	if t.engine().Detail() == walk.Explaining {
		whole := value.Render(v)
		shown := whole
		if letters := []rune(whole); len(letters) > width {
			shown = string(letters[:width/2]) + "… (as expected)"
		}
		t.handle().Record(trace.Result{Name: name, Text: shown, Value: snapshot(v, whole)})
	}
}

// snapshot returns a value of one of the types that a Choice can hold.
func snapshot(v any, text string) any {
	switch v := v.(type) {
	case int, uint64, float64, bool, string:
		return v
	case []byte:
		return append([]byte{}, v...)
	}
	return text
}

// Equal records got, and fails the test with a diff unless it equals want. Like
// Fatal, it then ends the calling goroutine. A long value that is as expected is
// shown only in part; use [Record] to see more of it.
//
// Equality is deep, and covers unexported fields and cycles. Nil equals empty, NaN
// equals NaN, -0 equals 0, a type's Equal method decides for it, and errors compare by [errors.Is].
// An atomic.Pointer and a sync.Map compare by what they hold.
func Equal[V any](t *T, name string, got, want V) {
	if g, isInt := any(&got).(*int); !isInt || *g != *any(&want).(*int) || t.engine().WantsValues() {
		compare(t, name, got, want)
	}
}

// compare is Equal without its shortcut for the commonest case.
func compare[V any](t *T, name string, got, want V) {
	if equal(got, want) {
		if t.engine().WantsValues() {
			record(t, name, got, passedWidth)
		}
		return
	}
	Record(t, name, got)
	t.engine().EndProbe() // an effect fails in many orders, where the message is not needed
	message := value.Diff(got, want).Describe(name, "got", "want")
	if _, isError := any(got).(error); isError && value.For[V]().Equal(got, want) {
		message += "\nErrors compare by errors.Is, not by their contents: want the very error that is returned, or compare their texts."
	}
	t.Fatal(message)
}

func equal[V any](got, want V) bool {
	switch g := any(&got).(type) {
	case *bool:
		return *g == *any(&want).(*bool)
	case *string:
		return *g == *any(&want).(*string)
	}
	if reflect.TypeFor[V]().Kind() == reflect.Interface {
		if err, isError := any(got).(error); isError {
			target, _ := any(want).(error)
			return errors.Is(err, target)
		} else if any(got) == nil {
			return any(want) == nil
		}
	}
	return value.For[V]().Equal(got, want)
}
