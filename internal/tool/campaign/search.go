package campaign

import (
	"context"
	"slices"
	"time"

	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/search"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/host/wire"
	"github.com/gombat/gombat/internal/tool/remote"
)

// A run ends early once minLost tests, and hopelessShare of all, have cost a process.
const minLost, hopelessShare = 12, 0.9

// search has a worker do a slice of a span, for a time at most.
//
// A death takes the slice's results with it, and the journal says only in which batch it
// came. So the tests before are run again, and then that batch with care. A death there
// comes with its steps: the tests before are run once more, and it is counted as its own.
func (c *coordinator) search(ctx context.Context, w *remote.Worker, r *Run, s *span, limit time.Duration) error {
	began := time.Now()
	defer c.locked(func() {
		r.Spent += time.Since(began)
		r.searching--
		s.taken = false
	})
	request := wire.Search{Span: s.Span, Time: min(sliceTime, limit), Patience: min(patience, limit)}
	if s.careful {
		request.Count = 1
	}
	if s.suspect != nil {
		request.Patience = patience
	}
	var last *remote.Death
	for careful := s.careful; last == nil || last.Test > s.next(); {
		reply, death, err := w.Call(ctx, wire.Request{Search: &request, Careful: careful})
		if err != nil {
			return err
		}
		if death == nil {
			c.locked(func() { c.advance(r, s, reply.Searched, time.Since(began)) })
			break
		}
		if death.Terminated && !s.terminated {
			s.terminated = true
			r.target.WarnTerminated()
			return nil
		}
		// A goroutine may kill the process between requests, when the journal is out of date.
		if death.Test < s.next() || last != nil && death.Test >= last.Test {
			death.Test, death.Witnessed, death.Trace.Steps = s.next(), false, death.Trace.Steps[:1]
		}
		last, request.Until = death, death.Test
	}
	// An interruption may have cut short the tests before the death, which must not make it
	// look flaky. It is met again on resuming.
	if last != nil && s.Count > 0 && ctx.Err() == nil {
		c.locked(func() { c.died(r, s, last) })
	}
	return nil
}

// advance takes in the results of a slice.
func (c *coordinator) advance(r *Run, s *span, done *wire.Searched, took time.Duration) {
	known := len(r.Total().Findings)
	addUp(&r.Sum, &done.Sum)
	r.Counts.Add(done.Counts.Models()...)
	if done.Batches > 0 {
		if s.suspect != nil {
			c.keepUntraced(r, s.suspect)
		}
		s.careful, s.suspect, s.blameless, s.terminated = false, nil, 0, false
		r.spanSize = min(4*done.Batches, int64(float64(done.Batches)*float64(sliceTime)/float64(took+1)))
	}
	s.First, s.Count, s.Open = s.First+done.Batches*s.Stride, s.Count-done.Batches, done.Open
	if s.Count == 0 {
		r.Pending = slices.DeleteFunc(r.Pending, func(other *span) bool { return other == s })
	}
	c.takeStock(r, known)
}

// died takes in a death, once the span has been brought up to its test.
func (c *coordinator) died(r *Run, s *span, d *remote.Death) {
	s.careful = true
	if !d.Witnessed || d.Test != s.next() {
		if s.suspect != nil { // the second in a row that no step can be blamed for
			c.keepUntraced(r, s.suspect)
		}
		s.suspect = d
		s.blameless++
		if s.blameless == minLost {
			c.giveUp(r, "its process dies again and again, outside any test; look at what the Go test has started")
		}
		return
	}
	known := len(r.Total().Findings)
	f := d.Finding()
	open := &runner.Checkpoint{Next: d.Test + 1, Counts: d.NoCounts}
	if s.Open != nil {
		open.Sum.Add(&s.Open.Sum)
		open.Counts = s.Open.Counts
	}
	open.Sum.Add(&runner.Tally{Tests: 1, Steps: int64(f.Found), HungOrCrashed: 1, Findings: []*runner.Finding{f}, Histogram: tally.HistogramOf(d.Test, d.Test+1)})
	s.Open, s.suspect, s.blameless = open, nil, 0
	if open.Next%search.BatchSize == 0 || open.Next == r.Settings.Tests {
		s.Open = nil
		c.advance(r, s, &wire.Searched{Batches: 1, Sum: open.Sum, Counts: open.Counts}, sliceTime)
	}
	c.takeStock(r, known)
}

// keepUntraced records a death that did not come again.
func (c *coordinator) keepUntraced(r *Run, d *remote.Death) {
	f := d.Finding()
	f.Test, f.Trace.Steps, f.Found = untraced, f.Trace.Steps[:1], 0
	f.Flaky = "a new process survived the same tests, so the steps are not known; the cause may be timing, or state that builds up over many tests"
	addUp(&r.Sum, &runner.Tally{Findings: []*runner.Finding{f}, HungOrCrashed: 1})
	r.keep(&Failure{*f, d.Output})
}

// takeStock announces new failures, and gives up a run that hardly gets through a test.
func (c *coordinator) takeStock(r *Run, known int) {
	total := r.Total()
	if n := len(total.Findings); n > known {
		c.Log.Info().Str("test", r.Test).Str("model", r.Model).Int("failures", n).Msg("shrinking a new failure")
	}
	if total.HungOrCrashed >= minLost && float64(total.HungOrCrashed) >= hopelessShare*float64(total.Tests) {
		c.giveUp(r, "nearly every test crashes or hangs its process; mend that, or Disable the transition, to look further")
	}
}

func (c *coordinator) giveUp(r *Run, why string) {
	if r.GaveUp == "" {
		r.GaveUp = why
		c.Log.Warn().Str("test", r.Test).Str("model", r.Model).Msg("ending this run early: " + why)
	}
}
