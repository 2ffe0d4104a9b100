package runner

import (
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
	ended     bool  // the host has failed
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

// Begin prepares the batch with a number.
func (s *Searcher) Begin(number int64) {
	s.batch, s.next = Tally{}, search.BatchStart(number)
	s.end = s.next + min(search.BatchLength(number), s.plan.Tests-s.next)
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
	if e.Failure != nil && e.Err == nil && !e.Hung && s.plan.MaxFailures > 1 && !s.plan.Walk.Model.Property {
		s.batch.sample(e, s.next)
	}
	s.next++
	switch {
	case e.Hung && s.exhaustive != nil:
		s.exhaustive = &search.Exhaustive{Finished: true, Sampled: "a test hung"}
	case e.Hung:
		s.random = s.plan.NewRandom()
	case s.exhaustive != nil:
		s.exhaustive.Advance(e.Tape)
		if e.Tape.IsConcurrent() && s.exhaustive.Sampled == "" {
			s.exhaustive.Sampled = "Yield was called, and Go chose which goroutine went on"
		}
	default:
		s.random.Learn(e)
	}
	s.ended = s.ended || s.plan.hostHasFailed()
}
