package tb

import "testing"

// A goroutine may register a cleanup after the last has run, and before the test ends.
func TestCleanupThatComesTooLateRunsAtOnce(t *testing.T) {
	var test T
	test.Init(t.Context(), &Env{})
	if test.NextCleanup() != nil {
		t.Fatal("a new test has a cleanup")
	}
	ran := false
	test.Cleanup(func() { ran = true })
	if !ran {
		t.Error("the cleanup was lost")
	}
}
