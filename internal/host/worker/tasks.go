package worker

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/walk"
	"github.com/gombat/gombat/internal/host/wire"
)

// A slice is the series of tests that answers one search request.
type slice struct {
	*server
	*wire.Search
	recorder *recorder // nil unless the request is careful
	begun    bool      // a test has run, so the reply will show progress
	overdue  atomic.Bool
	spoilt   bool
	counts   *tally.Counts // of its whole batches, and the history of all its tests
	era      tally.Bucket  // of its latest test
}

func (s *server) search(ctx context.Context, request *wire.Search, careful bool) (wire.Reply, error) {
	sl := &slice{server: s, Search: request, counts: s.plan.ZeroCounts()}
	if careful {
		sl.recorder = &recorder{server: s}
	}
	defer time.AfterFunc(request.Patience, func() { sl.overdue.Store(true) }).Stop()
	done := &wire.Searched{Counts: sl.counts}
	for start, open := time.Now(), request.Open; ; open = nil {
		var sum runner.Tally
		s.searcher.Begin(request.First + done.Batches*request.Stride)
		if open != nil {
			if err := s.searcher.Resume(open); err != nil {
				return wire.Reply{}, err
			}
			sum = open.Sum
		}
		first, _ := s.searcher.Position()
		if request.Until > 0 && first >= request.Until {
			break
		}
		if err := s.journal.Restart(first); err != nil {
			return wire.Reply{}, err
		}
		before := runtime.NumGoroutine()
		s.searcher.Continue(ctx, sl)
		settle(before, batchSettling)
		batch, counts := s.searcher.Results()
		sum.Add(batch)
		if sum.Err != nil || sl.recorder.failed() != nil {
			return wire.Reply{}, cmp.Or(sum.Err, sl.recorder.failed())
		}
		next, more := s.searcher.Position()
		sum.Histogram = sum.Histogram.Plus(tally.HistogramOf(first, next))
		if more {
			var err error
			done.Open, err = s.searcher.Suspend()
			if err != nil {
				return wire.Reply{}, err
			}
			done.Open.Sum = sum
			done.Open.Counts.Add(s.plan.ZeroCounts().Models()...) // time may have run out before its first test
			break
		}
		done.Sum.Add(&sum)
		done.Counts.Add(counts...)
		done.Batches++
		if done.Batches == request.Count || sl.spoilt || s.hurry.Load() || request.Until == 0 && time.Since(start) >= request.Time {
			break
		}
	}
	sl.date()
	return wire.Reply{Searched: done, Spoilt: sl.spoilt}, nil
}

// date puts all that the slice has counted into its history. That is needed only when an
// era or the slice ends, so that neither a test nor a batch pays for it.
func (s *slice) date() {
	if s.begun {
		_, open := s.searcher.Results()
		s.counts.RecordFirsts(s.era, slices.Concat(s.counts.Models(), open)...)
	}
}

// Next implements walk.Series.
func (s *slice) Next() walk.Driver {
	next, _ := s.searcher.Position()
	if s.spoilt || s.Until > 0 && next >= s.Until || s.begun && (s.hurry.Load() || s.Until == 0 && s.overdue.Load()) {
		return nil
	}
	if next >= s.era.End() {
		s.date()
		s.era = tally.BucketOf(next)
	}
	s.begun = true
	driver := s.searcher.Next()
	if driver == nil || s.recorder == nil {
		return driver
	}
	return s.recorder.record(driver, next)
}

// Done implements walk.Series.
func (s *slice) Done(e *walk.TestResult) {
	s.spoilt = e.Hung
	if s.recorder != nil && !e.Hung {
		s.recorder.settleTest(testSettling)
	}
	s.searcher.Done(e)
}

func (s *server) replay(ctx context.Context, request *wire.Replay, careful bool) (wire.Reply, error) {
	if request.Detail == walk.Explaining {
		fmt.Fprint(os.Stderr, wire.OutputBegins)
		defer fmt.Fprint(os.Stderr, wire.OutputEnds)
	}
	script := &walk.Script{Trace: request.Trace, Detail: request.Detail, Strict: request.Strict}
	var driver walk.Driver = script
	var rec *recorder
	if careful {
		rec = &recorder{server: s}
		driver = rec.record(script, 0)
	}
	one, counts, actual := s.plan.RunOne(ctx, driver, request.Hasty, request.Detail == walk.Explaining)
	if careful && one.HungOrCrashed == 0 {
		rec.settleTest(replaySettling)
	}
	replayed := &wire.Replayed{Trace: actual}
	if len(one.Findings) > 0 {
		replayed.Failure = &one.Findings[0].Failure
	}
	if request.Strict {
		replayed.Sum, replayed.Counts = *one, s.plan.ZeroCounts()
		replayed.Counts.RecordFirsts(tally.TraceFileBucket, counts...)
		replayed.Counts.Add(counts...)
		if one.HungOrCrashed == 0 {
			replayed.Disabled = script.Disabled
		}
	}
	return wire.Reply{Replayed: replayed, Spoilt: one.HungOrCrashed > 0}, cmp.Or(one.Err, rec.failed())
}
