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

// A failedTest identifies a finding, or one of its samples.
type failedTest struct {
	tb.Identity
	test     int64
	isSample bool
}

func testOf(f *runner.Finding) failedTest { return failedTest{f.Origin(), f.Test, f.IsSample} }

// shrunk returns the shrunk form of a finding or a sample, or nil if it has none yet.
func (r *Run) shrunk(f *runner.Finding) *Failure {
	all := r.Shrunk
	if f.IsSample {
		all = r.ShrunkSamples
	}
	if i := slices.IndexFunc(all, func(s *Failure) bool { return s.Test == f.Test && s.Origin() == f.Identity }); i >= 0 {
		return all[i]
	}
	return nil
}

// keep records the shrunk form of a sample, or that of a finding unless an earlier test's is known.
func (r *Run) keep(f *Failure) {
	f.Samples = nil
	if f.IsSample {
		r.ShrunkSamples = append(r.ShrunkSamples, f)
	} else if i := slices.IndexFunc(r.Shrunk, func(s *Failure) bool { return s.Origin() == f.Origin() }); i < 0 {
		r.Shrunk = append(r.Shrunk, f)
	} else if f.Test < r.Shrunk[i].Test {
		r.Shrunk[i] = f
	}
}

// samples returns the samples of the findings that have been shrunk, and are found to repeat.
func (r *Run) samples(findings []*runner.Finding) (samples []*runner.Finding) {
	for _, found := range findings {
		if f := r.shrunk(found); f != nil && f.Repeats() {
			samples = append(samples, found.SampleFindings()...)
		}
	}
	return samples
}

// dropReplaced forgets what has been done for tests that better ones have replaced since.
func (r *Run) dropReplaced() {
	wanted := map[failedTest]bool{}
	for _, found := range r.Total().Findings {
		for _, f := range append(found.SampleFindings(), found) {
			wanted[testOf(f)] = true
		}
	}
	r.ShrunkSamples = slices.DeleteFunc(r.ShrunkSamples, func(f *Failure) bool { return !wanted[testOf(&f.Finding)] })
	r.ShrinkLogs = slices.DeleteFunc(r.ShrinkLogs, func(l *shrinkLog) bool { return !wanted[l.failedTest()] })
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

// Failures returns one failure for each bug, shrunk if it has been.
func (r *Run) Failures() (failures []*Failure) {
	total, outputs := r.Total(), map[*runner.Finding]string{}
	shown := func(all []*runner.Finding) (shrunk []*runner.Finding) {
		for _, found := range all {
			f := r.shrunk(found)
			if f == nil {
				f = &Failure{Finding: r.shortestSoFar(found)}
			}
			way := f.Finding
			way.Count, way.File = found.Count, ""
			if way.Test != untraced && way.Kind != tb.Misfit {
				way.File = r.traceFile(&way)
			}
			shrunk, outputs[&way] = append(shrunk, &way), f.Output
		}
		return shrunk
	}
	for _, bug := range runner.Group(shown(total.Findings), shown(r.samples(total.Findings))) {
		for _, way := range bug.Ways() {
			if way.Test == untraced {
				way.Test = -1
			}
		}
		failures = append(failures, &Failure{*bug, outputs[bug]})
	}
	return failures
}

// traces returns the traces of all ways to reach the run's bugs, by the paths of their files.
func (r *Run) traces() map[string]*trace.Trace {
	traces := map[string]*trace.Trace{}
	for _, f := range r.Failures() {
		for _, way := range f.Ways() {
			if way.File != "" {
				traces[way.File] = way.Trace
			}
		}
	}
	return traces
}

// traceFile returns the path of a failure's trace within the folder. It depends only on the run, the
// failure's identity and, for a sample, its transitions. So a better trace replaces a worse one.
func (r *Run) traceFile(f *runner.Finding) string {
	id := value.HashString(f.Origin().Key())
	if f.IsSample {
		id = value.HashString(f.Way())
	}
	for _, part := range []string{r.Package, r.Test, r.Model, fmt.Sprint(r.Nth)} {
		id = value.Mix(id, value.HashString(part))
	}
	return path.Join(failuresName, fmt.Sprintf("%s-%s-%08x.yaml", store.Name(strings.ReplaceAll(r.Test, "/", "-")), f.Kind, uint32(id)))
}
