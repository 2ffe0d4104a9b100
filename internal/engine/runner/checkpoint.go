package runner

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/gombat/gombat/internal/engine/search"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/walk"
)

// A Checkpoint is a batch that was suspended between two tests. In whichever process it is resumed,
// the batch ends as it would have without the break.
type Checkpoint struct {
	Next   int64         `json:"next"` // the number of the next test
	Sum    Tally         `json:"sum"`
	Counts *tally.Counts `json:"counts"`
	// Memory is what the search has learnt. Without it, the search starts afresh.
	Memory json.RawMessage `json:"memory,omitempty"`
	// MemoryVersion is the oldest version of the format that can hold Memory. It is left out if that is 1.
	MemoryVersion int `json:"memoryVersion,omitzero"`
}

// Version returns the oldest version of the format that can hold the checkpoint.
func (b *Checkpoint) Version() int { return max(b.Sum.Version(), b.MemoryVersion) }

// Position returns the number of the next test, and whether the batch has one.
func (s *Searcher) Position() (next int64, more bool) { return s.next, s.next < s.end }

// Continue runs tests of the batch for as long as a series allows. The series must pass its calls on
// to the searcher.
func (s *Searcher) Continue(ctx context.Context, series walk.Series) {
	s.supervisor.Run(ctx, nil, series)
}

// Suspend returns a checkpoint of the batch. Its Sum has only the tests since Begin or Resume.
func (s *Searcher) Suspend() (*Checkpoint, error) {
	b := &Checkpoint{Next: s.next, Sum: s.batch, Counts: &tally.Counts{}, MemoryVersion: 2}
	b.Counts.Add(s.supervisor.Counts()...)
	var err error
	b.Memory, err = s.random.Memory()
	return b, err
}

// Resume goes on from a checkpoint. It restores the coverage counts and the search's memory, and
// leaves the Sum to the caller.
func (s *Searcher) Resume(b *Checkpoint) error {
	s.Begin(search.BatchOf(b.Next))
	if b.Next >= s.end {
		return fmt.Errorf("a batch was suspended at test %d, but the run has only %d", b.Next+1, s.plan.Tests)
	}
	s.next = b.Next
	s.supervisor.Preload(b.Counts)
	if b.Memory == nil {
		return nil
	}
	return s.random.Restore(b.Memory)
}
