package runner

import (
	"context"
	"math/bits"

	"github.com/gombat/gombat/internal/engine/search"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/walk"
)

// purityTests is how many tests, at the start of a run, watch guards and variables for side effects.
const purityTests = 8

// A Searcher runs batches, one at a time.
type Searcher struct {
	plan       *Plan
	supervisor *walk.Supervisor
	random     *search.Random
	exhaustive *search.Exhaustive

	batch     Tally
	next, end int64 // test numbers
	ended     bool  // a goal is met, or the host has failed
}

// NewSearcher returns a searcher for the plan.
func (p *Plan) NewSearcher() *Searcher {
	s := &Searcher{plan: p, supervisor: walk.NewSupervisor(&p.Walk), random: p.NewRandom()}
	if p.Exhaustive {
		s.exhaustive = &search.Exhaustive{}
	}
	return s
}

// NewRandom returns the plan's random search, ready for its first batch.
func (p *Plan) NewRandom() *search.Random {
	return search.NewRandom(search.Settings{Seed: *p.Seed, Model: p.Walk.Model.Name, RandomWalk: p.RandomWalk, Abort: p.AbortProbability})
}

// Batches returns the number of batches in the plan.
func (p *Plan) Batches() int64 { return (p.Tests-1)/search.BatchSize + 1 }

// runBatch runs the batch with a number, and ends it early if stop is closed. What it returns is
// valid until the next call.
func (s *Searcher) runBatch(ctx context.Context, stop <-chan struct{}, number int64) (*Tally, []*tally.Model) {
	s.Begin(number)
	s.supervisor.Run(ctx, stop, s)
	return s.Results()
}

// Begin prepares the batch with a number.
func (s *Searcher) Begin(number int64) {
	s.batch, s.next = Tally{}, number*search.BatchSize
	s.end = s.next + min(search.BatchSize, s.plan.Tests-s.next)
	s.supervisor.Reset()
	s.random.Reset()
}

// Results returns the tally and the coverage counts of the batch so far.
func (s *Searcher) Results() (*Tally, []*tally.Model) { return &s.batch, s.supervisor.Counts() }

// Next implements walk.Series.
func (s *Searcher) Next() walk.Driver {
	s.supervisor.CheckPurity(s.next < purityTests)
	switch {
	case s.next == s.end || s.batch.over(s.plan) || s.finished():
		return nil
	case s.exhaustive != nil:
		return s.exhaustive
	}
	return s.random.Test(s.next)
}

// finished reports whether the search has ended before its budget.
func (s *Searcher) finished() bool { return s.ended || s.exhaustive != nil && s.exhaustive.Finished }

// Done implements walk.Series.
func (s *Searcher) Done(e *walk.TestResult) {
	s.batch.Count(e, s.next)
	s.next++
	switch {
	case e.Hung && s.exhaustive != nil:
		s.exhaustive = &search.Exhaustive{Finished: true, Sampled: "a test hung"}
	case e.Hung:
		s.random = s.plan.NewRandom()
	case s.exhaustive != nil:
		s.exhaustive.Advance()
	default:
		s.random.Learn(e.Tape)
	}
	// Checking a goal costs as much as many tests, so it is done ever more rarely.
	if s.plan.Until != nil && bits.OnesCount64(uint64(s.next)) == 1 && s.next < search.BatchSize {
		counts := s.plan.ZeroCounts()
		counts.Add(s.supervisor.Counts()...)
		s.ended = s.plan.met(counts)
	}
	s.ended = s.ended || s.plan.hostHasFailed()
}
