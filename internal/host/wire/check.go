package wire

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gombat/gombat/internal/engine/probe"
	"github.com/gombat/gombat/internal/engine/search"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/walk"
)

// Check validates a span that was decoded from JSON.
func (s *Span) Check() error {
	const lastBatch = math.MaxInt64 / search.BatchUnit // as the first release numbered them
	if s.First < search.FirstBatch || s.First > lastBatch || s.Count < 1 || s.Stride < 1 || s.Count-1 > (lastBatch-s.First)/s.Stride {
		return fmt.Errorf("it has no batches with first=%d, count=%d and stride=%d", s.First, s.Count, s.Stride)
	}
	if s.Suspended == nil {
		return nil
	}
	return s.Suspended.Check(s.First)
}

// CheckResumable checks what only running a valid span needs: that this release has numbered its batches.
func (s *Span) CheckResumable() error {
	if s.First+(s.Count-1)*s.Stride > search.LastBatch || s.Suspended != nil && search.BatchOf(s.Suspended.Next) != s.First {
		return fmt.Errorf("the batches from number %d on are not those of this release", s.First)
	}
	return nil
}

// Check validates a request that was decoded from JSON.
func (r *Request) Check() error {
	switch {
	case r.Search != nil:
		return cmp.Or(r.Search.Check(), r.Search.CheckResumable())
	case r.Replay != nil:
		return r.Replay.Trace.Check()
	}
	return nil
}

// Check validates a reply that was decoded from JSON, against its request.
func (r *Reply) Check(request *Request) error {
	switch {
	case (request.Search == nil) != (r.Searched == nil), (request.Replay == nil) != (r.Replayed == nil), (request.Analysis == nil) != (r.Analysed == nil):
		return errors.New("it answers another request")
	case request.Search != nil:
		return r.Searched.check(&request.Search.Span)
	case request.Replay != nil:
		return r.Replayed.check(request.Replay)
	}
	return nil
}

func (s *Searched) check(asked *Span) error {
	switch {
	case s.Counts == nil:
		return errors.New("it has no counts")
	case s.Batches < 0 || s.Batches > asked.Count || s.Batches == asked.Count && s.Suspended != nil:
		return errors.New("it has other batches than were asked for")
	case s.Suspended != nil:
		if err := s.Suspended.Check(asked.First + s.Batches*asked.Stride); err != nil {
			return err
		}
	}
	return cmp.Or(s.Sum.Check(), checkReached(s.Reached))
}

func (r *Replayed) check(asked *Replay) error {
	if asked.Strict && r.Counts == nil {
		return errors.New("it has no counts")
	}
	if r.Trace != nil || r.Failure != nil || asked.Detail == walk.Explaining {
		if err := r.Trace.Check(); err != nil {
			return err
		}
	}
	return cmp.Or(r.Sum.Check(), checkReached(r.Reached))
}

func checkReached(reached []Reached) error {
	for _, r := range reached {
		if r.Bucket < tally.TraceFileBucket || r.Bucket > tally.LastBucket || len(r.Counters) == 0 || slices.Max(r.Counters) >= probe.MaxCounters {
			return errors.New("the code that it has reached is out of range")
		}
	}
	return nil
}
