package mbt_test

import (
	"testing"

	"github.com/gombat/gombat/mbt"
)

// explore runs a model with a fixed seed, which opts may override.
func explore(t *testing.T, m mbt.Runnable, opts ...mbt.Option) *mbt.Result {
	t.Helper()
	res, err := mbt.Explore(t.Context(), m, append([]mbt.Option{mbt.Seed(1)}, opts...)...)
	if err != nil {
		t.Fatalf("Explore: %v", err)
	}
	return res
}

// soleFailure explores a model that must fail in exactly one way.
func soleFailure(t *testing.T, m mbt.Runnable, opts ...mbt.Option) mbt.Failure {
	t.Helper()
	res := explore(t, m, opts...)
	if len(res.Failures) != 1 {
		t.Fatalf("got %d failures in %d tests, want 1: %v", len(res.Failures), res.Tests, res.Failures)
	}
	return res.Failures[0]
}
