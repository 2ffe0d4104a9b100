package runner

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/gombat/gombat/coverage"
	"github.com/gombat/gombat/internal/search"
	"github.com/gombat/gombat/internal/tally"
	"github.com/gombat/gombat/internal/tb"
	"github.com/gombat/gombat/internal/trace"
	"github.com/gombat/gombat/internal/walk"
)

// maxHangs is how many tests may hang before the run ends. Each costs a whole
// StepTimeout, and leaves a goroutine behind.
const maxHangs = 3

// A Finding is a group of tests that failed in the same way.
type Finding struct {
	tb.Failure
	Trace *trace.Trace `json:"trace"`
	Count int64        `json:"count"`
	// Test is the number of the first such test, from 0. It is -1 for one that was
	// not generated.
	Test int64 `json:"test"`
	// Found is the length of that test, and Replays what it took to shrink it.
	Found   int `json:"found,omitzero"`
	Replays int `json:"replays,omitzero"`
	// Flaky says, for a failure that does not always repeat, how it does not.
	Flaky string `json:"flaky,omitzero"`
	// Unfinished says that time ran out before shrinking did.
	Unfinished bool `json:"unfinished,omitzero"`
	// File is the trace file that holds it, and FileErr why there is none.
	File    string `json:"-"`
	FileErr string `json:"-"`
}

// A Tally is the sum of some tests, without their coverage.
type Tally struct {
	Tests    int64        `json:"tests"`
	Steps    int64        `json:"steps"`
	Findings []*Finding   `json:"findings,omitempty"`
	Lost     int64        `json:"lost,omitzero"` // tests that hung, or killed their process
	Skip     *tb.Failure  `json:"skip,omitzero"`
	Err      error        `json:"-"`
	Census   tally.Census `json:"census,omitempty"` // only a campaign takes one
}

// Add adds other tests, in any order. Of each group it keeps the first test, and it
// keeps the groups in the order of those.
func (t *Tally) Add(other *Tally) {
	t.Tests, t.Steps, t.Lost = t.Tests+other.Tests, t.Steps+other.Steps, t.Lost+other.Lost
	t.Census = t.Census.Plus(other.Census)
	t.Skip, t.Err = cmp.Or(t.Skip, other.Skip), cmp.Or(t.Err, other.Err)
	for _, f := range other.Findings {
		known := t.Finding(f.Identity)
		if known == nil {
			t.Findings = append(t.Findings, new(*f))
			continue
		}
		count := known.Count + f.Count
		if f.Test < known.Test {
			*known = *f
		}
		known.Count = count
	}
	slices.SortStableFunc(t.Findings, func(a, b *Finding) int { return cmp.Compare(a.Test, b.Test) })
}

// Finding returns the group with an identity, or nil.
func (t *Tally) Finding(id tb.Identity) *Finding {
	if i := slices.IndexFunc(t.Findings, func(f *Finding) bool { return f.Identity == id }); i >= 0 {
		return t.Findings[i]
	}
	return nil
}

// Count adds one test, which has a number or -1.
func (t *Tally) Count(e *walk.Ending, number int64) {
	t.Tests, t.Steps = t.Tests+1, t.Steps+int64(e.Steps)
	t.Skip, t.Err = e.Skip, e.Err
	if e.Lost {
		t.Lost++
	}
	if e.Failure == nil || e.Err != nil {
		return
	}
	f := t.Finding(e.Failure.Identity)
	if f == nil {
		f = &Finding{Failure: *e.Failure, Trace: e.Tape.Trace(), Test: number, Found: e.Steps}
		f.Trace.Failure, f.Stuck = f.Headline(), e.Lost
		t.Findings = append(t.Findings, f)
	}
	f.Count++
}

// over reports whether the run has to end.
func (t *Tally) over(p *Plan) bool {
	return len(t.Findings) >= p.MaxFailures || t.Lost >= maxHangs || t.Skip != nil || t.Err != nil
}

// A Searcher runs batches, one at a time.
type Searcher struct {
	plan       *Plan
	supervisor *walk.Supervisor
	random     *search.Random
	exhaustive *search.Exhaustive

	batch     Tally
	next, end int64 // test numbers
	goalMet   bool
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
	return search.NewRandom(search.Settings{Seed: *p.Seed, Model: p.Walk.Model.Name, Plain: p.Plain, Abort: p.Abort})
}

// Batches returns the number of batches in the plan.
func (p *Plan) Batches() int64 { return (p.Tests-1)/search.BatchSize + 1 }

// runBatch runs the batch with a number, or a beginning of it if stop is closed. What
// it returns is valid until the next call.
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
	s.random.Forget()
}

// Results returns those of the batch so far.
func (s *Searcher) Results() (*Tally, []*tally.Model) { return &s.batch, s.supervisor.Counts() }

// Next implements walk.Series.
func (s *Searcher) Next() walk.Driver {
	switch {
	case s.next == s.end || s.batch.over(s.plan) || s.finished():
		return nil
	case s.exhaustive != nil:
		return s.exhaustive
	}
	return s.random.Test(s.next)
}

// finished reports that the search has reached its own end.
func (s *Searcher) finished() bool { return s.goalMet || s.exhaustive != nil && s.exhaustive.Finished }

// Done implements walk.Series.
func (s *Searcher) Done(e *walk.Ending) {
	s.batch.Count(e, s.next)
	s.next++
	switch {
	case e.Lost && s.exhaustive != nil:
		s.exhaustive = &search.Exhaustive{Finished: true, Sampled: "a test hung"}
	case e.Lost:
		s.random = s.plan.NewRandom()
	case s.exhaustive != nil:
		s.exhaustive.Advance()
	default:
		s.random.Learn(e.Tape)
	}
	// Checking a goal costs as much as many tests, so it is done ever more rarely.
	if s.plan.Until != nil && bits.OnesCount64(uint64(s.next)) == 1 && s.next < search.BatchSize {
		counts := s.plan.NoCounts()
		counts.Add(s.supervisor.Counts()...)
		s.goalMet = s.plan.met(counts)
	}
}

func (p *Plan) met(counts *tally.Counts) bool {
	return p.Until != nil && !slices.ContainsFunc(p.Until, func(g Goal) bool {
		return (*coverage.Report)(counts).Percent(g.Metric) < g.Percent
	})
}
