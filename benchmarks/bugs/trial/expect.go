package trial

import (
	"fmt"
	"slices"
)

// Expect is the check of an [Action]: it returns an error unless got is want.
func Expect[V comparable](what string, got, want V) error {
	if got != want {
		return fmt.Errorf("%s is %v, want %v", what, got, want)
	}
	return nil
}

// ExpectAll is [Expect] for slices.
func ExpectAll[V comparable](what string, got, want []V) error {
	if !slices.Equal(got, want) {
		return fmt.Errorf("%s are %v, want %v", what, got, want)
	}
	return nil
}

// Must panics on an error. It is for a Setup, whose failure is no finding.
func Must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}
