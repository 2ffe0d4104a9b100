package trial

import (
	"flag"
	"fmt"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

// seedSpread keeps runs apart. rapid makes a test's seed by adding a small number to
// the run's, so neighbouring seeds would share tests.
const seedSpread = 0x9e3779b97f4a7c15

func searchWithRapid(b Bug, seed uint64, m *Meter) error {
	// rapid asks testing.Short, which panics unless the test flags exist and are parsed.
	testing.Init()
	if !flag.Parsed() {
		if err := flag.CommandLine.Parse(nil); err != nil {
			return err
		}
	}
	for name, value := range map[string]string{
		"rapid.seed":  strconv.FormatUint(seed*seedSpread|1, 10),
		"rapid.steps": strconv.Itoa(TestSteps),
		// Tests vary in length, so there are some to spare, and the meter ends the search.
		"rapid.checks":     strconv.Itoa(2 * m.budget.Tests),
		"rapid.nofailfile": "true",
	} {
		if err := flag.Set(name, value); err != nil {
			return err
		}
	}
	verdict := &rapidVerdict{}
	rapid.Check(verdict, b.Machine.rapidProperty(m, b.Disabled))
	return m.confirm(verdict.failed, verdict.message)
}

func (spec *Spec[S]) rapidProperty(m *Meter, disabled []string) func(*rapid.T) {
	// Actions and generators are built once, outside the property, which is the
	// fastest way to use rapid.
	var w *walk[S]
	actions := map[string]func(*rapid.T){}
	for _, a := range spec.actionsExcept(disabled) {
		ranges := make([]*rapid.Generator[int], len(a.Args))
		for i, arg := range a.Args {
			if arg.Among == nil && arg.Max == nil {
				ranges[i] = rapid.IntRange(arg.Lo, arg.Hi)
			}
		}
		actions[a.Name] = func(t *rapid.T) {
			if !w.enabled(&a) {
				t.SkipNow()
			}
			var v Values
			for i, arg := range a.Args {
				generator := ranges[i]
				if arg.Among != nil {
					generator = rapid.SampledFrom(arg.Among(w.subject))
				} else if arg.Max != nil {
					generator = rapid.IntRange(arg.Lo, arg.Max(w.subject))
				}
				v[i] = generator.Draw(t, arg.Name)
			}
			w.follow(&a)
			if err := spec.step(m, w.subject, &a, v); err != nil {
				t.Fatal(err)
			}
		}
	}
	return func(t *rapid.T) {
		// If shrinking is not wanted, this passes the replay of a failure. rapid then
		// reports the failure as flaky, and leaves it as it is.
		if m.spent() {
			return
		}
		var v Values
		for i, arg := range spec.SetupArgs {
			v[i] = rapid.IntRange(arg.Lo, arg.Hi).Draw(t, arg.Name)
		}
		w = spec.begin(m, v)
		defer spec.end(w.subject)
		t.Repeat(actions)
	}
}

// rapidVerdict stands in for *testing.T, so that a failure is a result. It has the
// methods that rapid.Check calls.
type rapidVerdict struct {
	rapid.TB
	failed  bool
	message string
}

func (*rapidVerdict) Helper()             {}
func (*rapidVerdict) Name() string        { return "trial" }
func (*rapidVerdict) Log(...any)          {}
func (*rapidVerdict) Logf(string, ...any) {}
func (*rapidVerdict) FailNow()            {}
func (v *rapidVerdict) Failed() bool      { return v.failed }

func (v *rapidVerdict) Errorf(format string, args ...any) {
	v.failed, v.message = true, fmt.Sprintf(format, args...)
}
