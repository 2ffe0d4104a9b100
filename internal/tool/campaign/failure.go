package campaign

import (
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/gombat/gombat/internal/base/value"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/host/store"
)

// A Failure is a finding with what the SUT printed in its test.
type Failure struct {
	runner.Finding
	Output string `json:"output,omitzero"`
}

// untraced is the test number of a failure whose test is not known. It sorts after all others.
const untraced = math.MaxInt64

// shrunk returns the shrunk form of a finding, or nil if it has none yet.
func (r *Run) shrunk(f *runner.Finding) *Failure {
	if i := slices.IndexFunc(r.Shrunk, func(s *Failure) bool { return s.Identity == f.Identity && s.Test == f.Test }); i >= 0 {
		return r.Shrunk[i]
	}
	return nil
}

// keep records the shrunk form of a finding, unless that of an earlier test is known.
func (r *Run) keep(f *Failure) {
	if i := slices.IndexFunc(r.Shrunk, func(s *Failure) bool { return s.Identity == f.Identity }); i < 0 {
		r.Shrunk = append(r.Shrunk, f)
	} else if f.Test < r.Shrunk[i].Test {
		r.Shrunk[i] = f
	}
}

// failGoTest records that a run's Go test has failed outside the tests of its model.
func (r *Run) failGoTest(message, output string) {
	f := runner.Finding{
		Failure: tb.Failure{Identity: tb.Identity{Kind: tb.Assertion}, Message: message, During: tb.InGoTest},
		Trace:   &trace.Trace{Model: r.Model, Property: r.Counts.OfProperty(), Steps: []*trace.Step{{}}}, Count: 1, Test: untraced,
	}
	if r.Sum.Finding(f.Identity) == nil { // every worker of the run is likely to report it
		addUp(&r.Sum, &runner.Tally{Findings: []*runner.Finding{&f}})
		r.keep(&Failure{f, output})
	}
}

// Failures returns one failure of each group, shrunk if it has been.
func (r *Run) Failures() []*Failure {
	var failures []*Failure
	for _, found := range r.Total().Findings {
		f := &Failure{Finding: *found}
		if s := r.shrunk(found); s != nil {
			*f = *s
		} else {
			f.Finding = r.shortestSoFar(found)
		}
		f.Count, f.File = found.Count, ""
		if f.Test == untraced {
			f.Test = -1
		} else if f.Kind != tb.Misfit {
			f.File = r.traceFile(f)
		}
		failures = append(failures, f)
	}
	return failures
}

// traceFile returns the path of a failure's trace within the folder. It depends only on the run and
// the failure's identity, so a better trace replaces a worse one.
func (r *Run) traceFile(f *Failure) string {
	id := value.HashString(f.Key())
	for _, part := range []string{r.Package, r.Test, r.Model, fmt.Sprint(r.Nth)} {
		id = value.Mix(id, value.HashString(part))
	}
	return path.Join(failuresName, fmt.Sprintf("%s-%s-%08x.yaml", store.Name(strings.ReplaceAll(r.Test, "/", "-")), f.Kind, uint32(id)))
}
