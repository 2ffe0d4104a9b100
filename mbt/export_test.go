package mbt

import (
	"reflect"
	"testing"
	"testing/synctest"

	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/tb"
)

// ExploreInBubbles is Explore with the option Synctest, which otherwise needs Run.
func ExploreInBubbles(t *testing.T, m Runnable, opts ...Option) (*Result, error) {
	return explore(t.Context(), m, append(opts, Synctest()), func(f func()) { synctest.Test(t, func(*testing.T) { f() }) })
}

// AnyOfType is Any for a type that is made at run time.
func AnyOfType(t *T, name string, typ reflect.Type) any {
	g, err := generatorOf(typ)
	if err != nil {
		panic(err)
	}
	v := reflect.New(typ).Elem()
	g.fill(t, name, v)
	return v.Interface()
}

// FileOf returns the trace file that Run would save for a failure. Run itself would
// also fail the test that called it.
func FileOf(f Failure) ([]byte, error) { return f.finding.Trace.Encode() }

// PlanOf returns what Explore would run.
func PlanOf(m Runnable, opts ...Option) (*runner.Plan, error) {
	settings, err := settingsOf(m, opts)
	if err != nil {
		return nil, err
	}
	return runner.NewPlan(m.builder(), settings, runner.Host{Env: &tb.Env{}})
}
