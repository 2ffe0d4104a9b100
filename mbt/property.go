package mbt

import (
	"testing"

	"github.com/gombat/gombat/internal/host/gotest"
)

// Check tests a property, and reports to t. Each test calls the property once, which draws its
// inputs from the [T] and fails as an action does:
//
//	mbt.Check(t, func(t *mbt.T) {
//		s := t.Text("s", 0, 20)
//		mbt.Equal(t, "unquoted", unquote(quote(s)), s)
//	})
//
// A false [T.Require] discards its test, and so does Skip. A run that discards more than 29 tests in 30 fails.
//
// All else is as for [Run]: failures are shrunk and saved, the same options and variables apply,
// and mbtrun finds the call. In trace files the property is named "property"; a second function
// in the same Go test is "property 2", and so on.
func Check(t *testing.T, property func(*T), opts ...Option) *Result {
	t.Helper()
	var code uintptr
	if property != nil {
		code = codeOf(property)
	}
	return Run(t, Property(gotest.PropertyName(t, code), property), opts...)
}

// Property returns a property as something that [Explore], [Fuzz] and [Run] take; see [Check].
func Property(name string, property func(*T)) Runnable {
	m := New[*struct{}](name)
	m.builder().MarkProperty()
	m.Setup(func(*T) *struct{} { return nil })
	if property == nil {
		m.builder().Refuse(m.builder().Edit(), "the property is a nil function")
	}
	m.Transition("check").Do(func(_ *struct{}, t *T) { property(t) })
	return m
}
