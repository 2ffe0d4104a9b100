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

// A process with more than mostGoroutines is replaced. Those that stay blocked cannot be ended, and would
// use up the memory.
const mostGoroutines = 5000

// A searchTask is the series of tests that answers one search request.
type searchTask struct {
	*server
	*wire.Search
	recorder     *recorder // nil unless the request is journaled
	begun        bool      // a test has run, so the reply will show progress
	overdue      atomic.Bool
	needsRestart bool
	sectionEnd   int64         // the test before which the series pauses; see wire.JournalInterval
	counts       *tally.Counts // of its finished batches, with the history of all its tests
	bucket       tally.Bucket  // of its latest test
}

func (s *server) search(ctx context.Context, request *wire.Search, journaled bool) (wire.Reply, error) {
	task := &searchTask{server: s, Search: request, counts: s.plan.ZeroCounts()}
	if journaled {
		task.recorder = &recorder{server: s}
	}
	defer time.AfterFunc(request.HardLimit, func() { task.overdue.Store(true) }).Stop()
	done := &wire.Searched{Counts: task.counts}
	for start, suspended := time.Now(), request.Suspended; ; suspended = nil {
		var sum runner.Tally
		s.searcher.Begin(request.First + done.Batches*request.Stride)
		if suspended != nil {
			if err := s.searcher.Resume(suspended); err != nil {
				return wire.Reply{}, err
			}
			sum = suspended.Sum
		}
		first, _ := s.searcher.Position()
		if request.Until > 0 && first >= request.Until {
			break
		}
		if err := task.runSections(ctx); err != nil {
			return wire.Reply{}, err
		}
		batch, counts := s.searcher.Results()
		sum.Add(batch)
		if sum.Err != nil || task.recorder.failed() != nil {
			return wire.Reply{}, cmp.Or(sum.Err, task.recorder.failed())
		}
		next, more := s.searcher.Position()
		sum.Histogram = sum.Histogram.Plus(tally.HistogramOf(first, next))
		if more {
			var err error
			done.Suspended, err = s.searcher.Suspend()
			if err != nil {
				return wire.Reply{}, err
			}
			done.Suspended.Sum = sum
			done.Suspended.Counts.Add(s.plan.ZeroCounts().Models()...) // time may have run out before its first test
			break
		}
		done.Sum.Add(&sum)
		done.Counts.Add(counts...)
		done.Batches++
		if done.Batches == request.Count || task.needsRestart || s.stopAsked.Load() || request.Until == 0 && time.Since(start) >= request.SoftLimit {
			break
		}
	}
	task.recordFirsts()
	done.Reached = s.takeReached()
	return wire.Reply{Searched: done, NeedsRestart: task.needsRestart}, nil
}

// runSections goes on with the searcher's batch until it ends, or a limit of the request is reached.
func (s *searchTask) runSections(ctx context.Context) error {
	for next, _ := s.searcher.Position(); ; {
		if err := s.journal.Restart(next); err != nil {
			return err
		}
		s.sectionEnd = next - next%wire.JournalInterval + wire.JournalInterval
		before := runtime.NumGoroutine()
		s.searcher.Continue(ctx, s)
		settle(before, batchSettling)
		var more bool
		next, more = s.searcher.Position()
		if !more || next < s.sectionEnd || s.recorder != nil || s.mustReply(next) {
			return nil
		}
	}
}

// mustReply reports whether the request ends before the test with a number.
func (s *searchTask) mustReply(next int64) bool {
	return s.needsRestart || s.Until > 0 && next >= s.Until || s.begun && (s.stopAsked.Load() || s.Until == 0 && s.overdue.Load())
}

// recordFirsts adds the counters that have become nonzero to the history, under the current bucket.
// It is called only when a bucket or the task ends, so that tests and batches do not pay for it.
func (s *searchTask) recordFirsts() {
	if s.begun {
		_, suspended := s.searcher.Results()
		s.counts.RecordFirsts(s.bucket, slices.Concat(s.counts.Models(), suspended)...)
		s.noteReached(s.bucket)
	}
}

// Next implements walk.Series.
func (s *searchTask) Next() walk.Driver {
	next, _ := s.searcher.Position()
	if next == s.sectionEnd || s.mustReply(next) {
		return nil
	}
	if next >= s.bucket.End() {
		s.recordFirsts()
		s.bucket = tally.BucketOf(next)
	}
	s.begun = true
	driver := s.searcher.Next()
	if driver == nil || s.recorder == nil {
		return driver
	}
	return s.recorder.record(driver, next)
}

// Done implements walk.Series.
func (s *searchTask) Done(e *walk.TestResult) {
	s.needsRestart = e.Hung || e.Leaked && runtime.NumGoroutine() > mostGoroutines
	if s.recorder != nil && !e.Hung {
		s.recorder.settleTest(testSettling)
	}
	s.searcher.Done(e)
}

func (s *server) replay(ctx context.Context, request *wire.Replay, journaled bool) (wire.Reply, error) {
	if request.Detail == walk.Explaining {
		fmt.Fprint(os.Stderr, wire.OutputBegins)
		defer fmt.Fprint(os.Stderr, wire.OutputEnds)
	}
	var rec *recorder
	var wrap func(walk.Driver) walk.Driver
	if journaled {
		rec = &recorder{server: s}
		wrap = func(script walk.Driver) walk.Driver { return rec.record(script, 0) }
	}
	replay := s.plan.RunTrace(ctx, walk.Script{Trace: request.Trace, Detail: request.Detail, Strict: request.Strict}, request.ShortTimeout, wrap)
	one, counts, script := replay.Sum, replay.Counts, replay.Script
	if journaled && one.HungOrCrashed == 0 {
		rec.settleTest(replaySettling)
	}
	s.noteReached(tally.TraceFileBucket)
	replayed := &wire.Replayed{Failure: replay.Failure(), Reached: s.takeReached()}
	if replayed.Failure != nil || request.Detail == walk.Explaining || request.Trace.Tries > 1 {
		replayed.Trace = replay.Actual
	}
	if request.Strict {
		replayed.Sum, replayed.Counts, replayed.Schedule = *one, s.plan.ZeroCounts(), s.plan.ScheduleNote(request.Trace, replay.Actual)
		replayed.Counts.RecordFirsts(tally.TraceFileBucket, counts...)
		replayed.Counts.Add(counts...)
		if one.HungOrCrashed == 0 {
			replayed.Disabled, replayed.Defaulted = script.Disabled, script.Defaulted
		}
	}
	return wire.Reply{Replayed: replayed, NeedsRestart: one.HungOrCrashed > 0 || replayed.Failure != nil && runtime.NumGoroutine() > mostGoroutines}, cmp.Or(one.Err, rec.failed())
}
