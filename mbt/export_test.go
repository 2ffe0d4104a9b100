package mbt

import (
	"reflect"
	"testing"
	"testing/synctest"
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
