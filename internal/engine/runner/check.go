package runner

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/gombat/gombat/internal/engine/search"
	"github.com/gombat/gombat/internal/engine/tally"
)

// The methods of this file validate values that were decoded from JSON, whether from a checkpoint or
// from another process. A value that passes cannot make the code panic.

// kindSyntax matters because a failure's kind goes into the name of a file.
var kindSyntax = regexp.MustCompile(`^[a-z-]{1,20}$`)

// Check checks a finding, which may be nil.
func (f *Finding) Check() error {
	switch {
	case f == nil:
		return errors.New("a failure is missing")
	case !kindSyntax.MatchString(string(f.Kind)) || !kindSyntax.MatchString(string(f.Origin().Kind)):
		return fmt.Errorf("%q is no kind of failure", f.Kind)
	case !tally.ValidCounts(f.Count) || f.Test < -1:
		return fmt.Errorf("the count or the test of failure %q is out of range", f.Headline())
	}
	if err := f.Trace.Check(); err != nil {
		return fmt.Errorf("failure %q: %w", f.Headline(), err)
	}
	if len(f.Samples) > maxSamples {
		return fmt.Errorf("failure %q has over %d samples", f.Headline(), maxSamples)
	}
	for _, s := range f.SampleFindings() {
		if err := s.Check(); err != nil {
			return err
		}
	}
	return nil
}

// Check checks a tally.
func (t *Tally) Check() error {
	if !tally.ValidCounts(t.Tests, t.Steps, t.HungOrCrashed, t.Skips, t.OutrightSkips, t.Discards, t.Unchecked) || t.Skips > 0 && t.Skip == nil {
		return errors.New("a number of tests or steps is out of range")
	}
	for _, f := range t.Findings {
		if err := f.Check(); err != nil {
			return err
		}
	}
	return t.Histogram.Check(t.Tests)
}

// Check checks a checkpoint, which should be in the batch with a number. It leaves out the search's
// memory, whose format may change with any release; see CheckMemory.
func (b *Checkpoint) Check(batch int64) error {
	switch {
	case b.Next < 0 || search.BatchOf(b.Next) != batch && b.Next/search.BatchUnit != batch: // as the first release numbered them
		return fmt.Errorf("batch %d was suspended at test %d, which is not in it", batch, b.Next)
	case b.Counts == nil || int64(len(b.Sum.Findings)) > b.Sum.Tests:
		return fmt.Errorf("batch %d has no counts, or more failures than tests", batch)
	}
	return b.Sum.Check()
}

// CheckMemory checks the search's memory in a checkpoint. Only the code that wrote the memory can
// read it, so this is for resuming alone.
func (b *Checkpoint) CheckMemory() error {
	if b.Memory == nil {
		return nil
	}
	return search.CheckMemory(b.Memory)
}
