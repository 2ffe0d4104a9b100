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

// A run ends early once at least minCrashes tests, and giveUpShare of all its tests, have crashed or
// hung.
const minCrashes, giveUpShare = 12, 0.9

// search has a worker run the tests of a span, for at most the time limit.
//
// A crash loses the results of the request, and the journal says only in which section it came. So the
// sections before that one are run again, and a later task reruns it with a journal. A second crash
// then has a trace. The tests before it are run once more to recover their results, and the crash is
// counted as the failure of its test.
func (c *coordinator) search(ctx context.Context, w *remote.Worker, r *Run, s *span, limit time.Duration) error {
	began := time.Now()
	defer c.locked(func() {
		r.Spent += time.Since(began)
		r.searching--
		s.taken = false
	})
	c.renewIfAhead(ctx, w, tally.BucketOf(s.next()))
	request := wire.Search{Span: s.Span, SoftLimit: min(softLimit, limit), HardLimit: min(hardLimit, limit)}
	if s.journaled {
		request.Count = 1
	}
	if s.unconfirmed != nil {
		request.HardLimit = hardLimit
	}
	var last *remote.Crash
	for journaled := s.journaled; last == nil || last.Test > s.next(); {
		reply, crash, err := w.Call(ctx, wire.Request{Search: &request, Journaled: journaled})
		if err != nil {
			return err
		}
		if crash == nil {
			c.locked(func() { c.advance(r, s, reply.Searched, time.Since(began)) })
			break
		}
		if crash.Terminated && !s.terminated {
			s.terminated = true
			r.target.WarnTerminated()
			return nil
		}
		// A goroutine may kill the process between requests, when the journal is out of date.
		if crash.Test < s.next() || last != nil && crash.Test >= last.Test {
			crash.Test, crash.HasSteps, crash.Trace.Steps = s.next(), false, crash.Trace.Steps[:1]
		}
		last, request.Until = crash, crash.Test
	}
	// An interruption may have cut short the tests before the crash, which must not make it look
	// flaky. It is met again on resuming.
	if last != nil && s.Count > 0 && ctx.Err() == nil {
		c.locked(func() { c.recordCrash(r, s, last) })
	}
	return nil
}

// advance adds the results of a search request to the run, and moves the span past them.
func (c *coordinator) advance(r *Run, s *span, done *wire.Searched, took time.Duration) {
	known := len(r.Total().Findings)
	addUp(&r.Sum, &done.Sum)
	r.Counts.Add(done.Counts.Models()...)
	c.state.CodeCoverage.Add(done.Reached)
	if done.Batches > 0 || done.Suspended != nil && done.Suspended.Next/wire.JournalInterval > s.next()/wire.JournalInterval {
		c.leaveSection(r, s)
	}
	if done.Batches > 0 {
		r.spanSize = min(4*done.Batches, int64(float64(done.Batches)*float64(softLimit)/float64(took+1)))
		if s.First < 0 && r.Issued >= 0 {
			r.spanSize = 1 // single tests say little of how long a whole batch takes
		}
	}
	s.First, s.Count, s.Suspended = s.First+done.Batches*s.Stride, s.Count-done.Batches, done.Suspended
	if s.Count == 0 {
		r.Pending = slices.DeleteFunc(r.Pending, func(other *span) bool { return other == s })
	}
	c.checkFailures(r, known)
}

// leaveSection forgets the crashes of the section that a span has got through.
func (c *coordinator) leaveSection(r *Run, s *span) {
	if s.unconfirmed != nil {
		c.keepUntraced(r, s.unconfirmed)
	}
	s.journaled, s.unconfirmed, s.untracedCrashes, s.terminated = false, nil, 0, false
}

// recordCrash records a crash. The span must have been advanced to the crash's test.
func (c *coordinator) recordCrash(r *Run, s *span, d *remote.Crash) {
	s.journaled = true
	if !d.HasSteps || d.Test != s.next() {
		if s.unconfirmed != nil { // the second in a row that no step can be blamed for
			c.keepUntraced(r, s.unconfirmed)
		}
		s.unconfirmed = d
		s.untracedCrashes++
		if s.untracedCrashes == minCrashes {
			c.giveUp(r, "its process dies again and again, outside any test; look at what the Go test has started")
		}
		return
	}
	known := len(r.Total().Findings)
	f := d.Finding()
	suspended := &runner.Checkpoint{Next: d.Test + 1, Counts: d.ZeroCounts}
	if s.Suspended != nil {
		suspended.Sum.Add(&s.Suspended.Sum)
		suspended.Counts = s.Suspended.Counts
	}
	suspended.Sum.Add(&runner.Tally{Tests: 1, Steps: int64(f.Found), HungOrCrashed: 1, Findings: []*runner.Finding{f}, Histogram: tally.HistogramOf(d.Test, d.Test+1)})
	s.Suspended, s.unconfirmed, s.untracedCrashes = suspended, nil, 0
	if search.BatchOf(suspended.Next) != s.First || suspended.Next == r.Settings.Tests {
		s.Suspended = nil
		c.advance(r, s, &wire.Searched{Batches: 1, Sum: suspended.Sum, Counts: suspended.Counts}, softLimit)
	}
	c.checkFailures(r, known)
}

// keepUntraced records a crash that could not be reproduced.
func (c *coordinator) keepUntraced(r *Run, d *remote.Crash) {
	f := d.Finding()
	f.Test, f.Trace.Steps, f.Found = untraced, f.Trace.Steps[:1], 0
	f.Flaky = "a new process survived the same tests, so it is not known which one crashed; the cause may be timing, or something that builds up over many tests"
	addUp(&r.Sum, &runner.Tally{Findings: []*runner.Finding{f}, HungOrCrashed: 1})
	r.keep(&Failure{*f, d.Output})
}

// checkFailures logs the failures beyond the known number, and gives up a run in which nearly every
// test crashes or hangs.
func (c *coordinator) checkFailures(r *Run, known int) {
	total := r.Total()
	if n := len(total.Findings); n > known {
		c.Log.Info().Str("test", r.Test).Str("model", r.Model).Int("failures", n).Msg("shrinking a new failure")
	}
	if total.HungOrCrashed >= minCrashes && float64(total.HungOrCrashed) >= giveUpShare*float64(total.Tests) {
		remedy := "fix that, or Disable the transition,"
		if r.Counts.OfProperty() {
			remedy = "fix that"
		}
		c.giveUp(r, "nearly every test crashes or hangs its process; "+remedy+" to look further")
	}
}

func (c *coordinator) giveUp(r *Run, why string) {
	if r.GaveUp == "" {
		r.GaveUp = why
		c.Log.Warn().Str("test", r.Test).Str("model", r.Model).Msg("ending this run early: " + why)
	}
}
