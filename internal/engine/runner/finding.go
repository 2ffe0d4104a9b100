package runner

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// maxHangs is how many tests may hang before the run ends. Each costs a whole
// StepTimeout, and leaves a goroutine behind.
const maxHangs = 3

// maxOutrightSkips is how many tests must be skipped before Setup has drawn anything, with no test
// that is not, for a run to end early. Such a Setup skips for an outside reason, such as a missing
// database, and may be slow to find that out.
const maxOutrightSkips = 8

// A Finding is a group of tests that failed in the same way.
type Finding struct {
	tb.Failure
	Trace *trace.Trace `json:"trace"`
	Count int64        `json:"count"`
	// Test is the number of the first such test, from 0. It is -1 for a test that was not generated.
	Test int64 `json:"test"`
	// Found is the length of that test, and Replays is how many replays it took to shrink it.
	Found   int `json:"found,omitzero"`
	Replays int `json:"replays,omitzero"`
	// Flaky describes how the failure behaves on replay, if it does not always repeat.
	Flaky string `json:"flaky,omitzero"`
	// Rate says how often a trace has failed, if that may depend on how Go schedules its goroutines.
	Rate string `json:"rate,omitzero"`
	// FoundAs is the identity that the failure had before it was shrunk, if the overlap of its calls has changed that.
	FoundAs *tb.Identity `json:"foundAs,omitzero"`
	// Unfinished says that time ran out before shrinking did.
	Unfinished bool `json:"unfinished,omitzero"`
	// LeakUnchecked says that time ran out before the check that the failure does not need earlier tests.
	LeakUnchecked bool `json:"leakUnchecked,omitzero"`
	// File is the trace file that holds it, and FileErr why there is none.
	File    string `json:"-"`
	FileErr string `json:"-"`

	// Samples are kept in a run that goes on after a failure. IsSample marks a finding made of one.
	Samples  []Sample `json:"samples,omitempty"`
	IsSample bool     `json:"isSample,omitzero"`
	// Cause names the transition that is most likely to have the bug. It is "" if that is not known.
	Cause string `json:"cause,omitzero"`

	// Group sets the rest. Others are further ways to reach the same bug, and are part of Count.
	Others []*Finding `json:"-"`
	// FailedAtLine is set if the tests at the line cannot be shared out among its bugs. It counts them all.
	FailedAtLine int64 `json:"-"`
	// Unexamined counts the samples that there was no time to shrink.
	Unexamined int `json:"-"`
}

// Origin returns the identity under which the finding's tests are counted.
func (f *Finding) Origin() tb.Identity { return *cmp.Or(f.FoundAs, &f.Identity) }

// NeedsScheduler reports whether the failure has been seen to depend on how Go orders its goroutines.
func (f *Finding) NeedsScheduler() bool {
	return f.Flaky != "" && f.Trace.DependsOnScheduling() && f.Trace.Instrumented == nil
}

// isSlow reports whether the failure takes a timeout to show.
func (f *Finding) isSlow() bool { return f.Hung || f.TimedOut }

// HasNoSteps reports whether a finding belongs to no known test: the process crashed once only,
// or it was the Go test that failed.
func (f *Finding) HasNoSteps() bool {
	return f.During == tb.InGoTest || f.Trace.Len() == 0 && f.Flaky != "" && f.Test < 0
}

// A Tally is the sum of some tests, without their coverage.
type Tally struct {
	Tests         int64      `json:"tests"`
	Steps         int64      `json:"steps"`
	Findings      []*Finding `json:"findings,omitempty"`
	HungOrCrashed int64      `json:"lost,omitzero"` // tests that hung, or killed their process
	// Skips counts the tests whose Setup called Skip, and Skip is one such call. OutrightSkips
	// counts those of them that had drawn nothing.
	Skip          *tb.Failure `json:"skip,omitzero"`
	Skips         int64       `json:"skips,omitzero"`
	OutrightSkips int64       `json:"outrightSkips,omitzero"`
	// Discards counts the tests of a property that a false Require ended. Steps counts its other tests.
	Discards int64 `json:"discards,omitzero"`
	// Unchecked counts the tests that ended with a history too large to check.
	Unchecked int64 `json:"unchecked,omitzero"`

	Err       error           `json:"-"`
	Histogram tally.Histogram `json:"census,omitempty"` // only a campaign records it
}

// Add adds the sum of other tests. The result does not depend on the order of the calls: each
// finding keeps its earliest test, and findings are sorted by those tests.
func (t *Tally) Add(other *Tally) {
	t.Tests, t.Steps, t.HungOrCrashed = t.Tests+other.Tests, t.Steps+other.Steps, t.HungOrCrashed+other.HungOrCrashed
	t.Histogram = t.Histogram.Plus(other.Histogram)
	t.Skips, t.OutrightSkips = t.Skips+other.Skips, t.OutrightSkips+other.OutrightSkips
	t.Discards, t.Unchecked = t.Discards+other.Discards, t.Unchecked+other.Unchecked
	t.keepSkip(other.Skip)
	t.Err = cmp.Or(t.Err, other.Err)
	for _, f := range other.Findings {
		known := t.Finding(f.Identity)
		if known == nil {
			t.Findings = append(t.Findings, new(*f))
			continue
		}
		count, samples := known.Count+f.Count, known.Samples
		for _, s := range f.Samples {
			samples = withSample(samples, s, func() *trace.Trace { return s.Trace })
		}
		if f.Test < known.Test {
			*known = *f
		}
		known.Count, known.Samples = count, samples
	}
	slices.SortStableFunc(t.Findings, func(a, b *Finding) int { return cmp.Compare(a.Test, b.Test) })
}

// keepSkip keeps the call of Skip whose message sorts first, so that the order of tests does not matter.
func (t *Tally) keepSkip(skip *tb.Failure) {
	if skip != nil && (t.Skip == nil || skip.Message < t.Skip.Message) {
		t.Skip = skip
	}
}

// Skipped reports whether the run as a whole is skipped, because every Setup called Skip. The
// first release ended a run at the first such call, so its checkpoints have no count of them.
func (t *Tally) Skipped() bool {
	return t.Skip != nil && len(t.Findings) == 0 && (t.Skips == t.Tests || t.Skips == 0)
}

// Passed reports whether no test has failed, and the run is not skipped.
func (t *Tally) Passed() bool { return len(t.Findings) == 0 && !t.Skipped() }

// SkipsAlways reports whether further tests can be expected to be skipped too.
func (t *Tally) SkipsAlways() bool {
	return t.Skipped() && t.OutrightSkips == t.Skips && (t.Skips >= maxOutrightSkips || t.Skips == 0)
}

// Summary says how many tests there were and, unless they are those of a property, how many steps.
func (t *Tally) Summary(property bool) string {
	tests := text.Count(t.Tests, "test")
	if t.Skips > 0 {
		tests += fmt.Sprintf(" (%d skipped by %s)", t.Skips, Skipper(property))
	}
	if t.Discards > 0 {
		tests += fmt.Sprintf(" (%d discarded by Require)", t.Discards)
	}
	if t.Unchecked > 0 {
		tests += fmt.Sprintf(" (%d unchecked)", t.Unchecked)
	}
	if property {
		return tests
	}
	return tests + ", " + text.Count(t.Steps, "step")
}

// Skipper names the function that may call Skip.
func Skipper(property bool) string {
	if property {
		return "the property"
	}
	return "Setup"
}

// fewTests is the number of tests below which a run says little.
const fewTests = 20

// Caveat says why a run that has passed has tested far less than it seems to, or is "".
func (t *Tally) Caveat(property, timedOut bool) string {
	ran := t.Tests - t.Skips - t.Discards
	switch {
	case !t.Passed():
	case t.Skips >= 9*ran && t.Skips > 0:
		return fmt.Sprintf("%s skipped %d of %s: %s", Skipper(property), t.Skips, text.Count(t.Tests, "test"), t.Skip.Headline())
	case timedOut && ran < fewTests && property:
		return fmt.Sprintf("time ran out after only %s; give the run more time", text.Count(ran, "test"))
	case timedOut && ran < fewTests:
		return fmt.Sprintf("time ran out after only %s; give the run more time, or fewer Steps", text.Count(ran, "test"))
	}
	return ""
}

// Finding returns the finding with an identity, or nil.
func (t *Tally) Finding(id tb.Identity) *Finding {
	if i := slices.IndexFunc(t.Findings, func(f *Finding) bool { return f.Identity == id }); i >= 0 {
		return t.Findings[i]
	}
	return nil
}

// Version returns the oldest version of a checkpoint that can hold the findings.
func (t *Tally) Version() int {
	version := 1
	for _, f := range t.Findings {
		version = max(version, f.Trace.Version())
	}
	return version
}

// Count adds one test. Its number is -1 if it was not generated.
func (t *Tally) Count(e *walk.TestResult, number int64) {
	t.Tests, t.Steps = t.Tests+1, t.Steps+int64(e.Steps)
	t.Err = e.Err
	if e.Skip != nil {
		t.keepSkip(e.Skip)
		t.Skips++
		if len(e.Tape.Choices) == 0 {
			t.OutrightSkips++
		}
	}
	if e.Discarded {
		t.Discards++
	}
	if e.Unchecked && e.Failure == nil {
		t.Unchecked++
	}
	if e.Hung || e.Failure != nil && e.Failure.TimedOut && number >= 0 {
		t.HungOrCrashed++
	}
	if e.Failure == nil || e.Err != nil {
		return
	}
	f := t.Finding(e.Failure.Identity)
	if f == nil {
		f = &Finding{Failure: *e.Failure, Trace: e.Tape.Trace(), Test: number, Found: e.Steps}
		f.Trace.Failure, f.Hung = f.Headline(), e.Hung
		t.Findings = append(t.Findings, f)
	}
	f.Count++
}

// over reports whether the run has to end.
func (t *Tally) over(p *Plan) bool {
	return len(t.Findings) >= p.MaxFailures || t.HungOrCrashed >= maxHangs || t.SkipsAlways() || t.Err != nil
}
