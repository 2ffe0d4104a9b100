package collections

import (
	"slices"
	"strings"
	"testing"

	"github.com/gombat/gombat/mbt"
)

// A fault is a model of a faulty SUT, and a part of the message with which it must fail.
type fault struct {
	name    string
	model   mbt.Runnable
	message string
}

// maxShrunkSteps bounds the steps of a shrunk trace. No fault here needs more than 7.
const maxShrunkSteps = 10

func checkCaught(t *testing.T, faults []fault) {
	for _, f := range faults {
		t.Run(f.name, func(t *testing.T) {
			// A fault can show in several ways, and which comes first is up to the search.
			failures := explore(t, f.model, mbt.MaxFailures(5)).Failures
			if !slices.ContainsFunc(failures, func(got mbt.Failure) bool {
				return strings.Contains(got.Message, f.message) && !got.Flaky && len(got.Trace.Steps) <= maxShrunkSteps
			}) {
				t.Errorf("want a short, repeatable failure with %q; got %v", f.message, failures)
			}
		})
	}
}

// explore stands in for mbt.Run where failures or warnings are the expected result.
func explore(t *testing.T, m mbt.Runnable, opts ...mbt.Option) *mbt.Result {
	t.Helper()
	result, err := mbt.Explore(t.Context(), m, append(opts, mbt.Seed(1), mbt.Tests(300))...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}
