package runner

import (
	"context"
	"sync"
	"time"

	"github.com/gombat/gombat/internal/engine/search"
	"github.com/gombat/gombat/internal/engine/tally"
)

// leadPerWorker bounds how many batches may be begun beyond the earliest that is still running, and
// so the memory for the results that wait for it.
const leadPerWorker = 8

// Search runs batches until the budget is spent, or a deadline that is not zero.
func (r *Run) Search(ctx context.Context, deadline time.Time) {
	if end := time.Now().Add(r.Duration); r.Duration > 0 && (deadline.IsZero() || end.Before(deadline)) {
		deadline = end
	}
	stop, halt := context.WithCancel(ctx)
	defer halt()
	if !deadline.IsZero() {
		defer time.AfterFunc(time.Until(deadline), halt).Stop()
	}
	q := &batchQueue{run: r, stop: stop, halt: halt, taken: search.FirstBatch, added: search.FirstBatch, ended: r.Over(), early: map[int64]batchResult{}}
	q.changed.L = &q.mu
	var workers sync.WaitGroup
	for range min(int64(r.Workers), r.Tests) {
		workers.Go(func() {
			s := r.NewSearcher()
			for number, ok := q.take(); ok; number, ok = q.take() {
				s.Begin(number)
				s.supervisor.Run(ctx, stop.Done(), s)
				q.finish(number, s)
			}
		})
	}
	workers.Wait()
	r.TimedOut = !q.ended && stop.Err() != nil
	r.Sum.Findings = r.Sum.Findings[:min(len(r.Sum.Findings), r.MaxFailures)]
	if !r.Over() && !r.TimedOut && r.Sum.Passed() && !r.hostHasFailed() {
		r.Sum.Err = CheckDisable(r.Disable, r.Counts)
	}
}

// A batchQueue deals batches to workers, and adds their results to the run in the order of their
// numbers. So the sum, and where it ends, do not depend on the number of workers.
type batchQueue struct {
	run  *Run
	stop context.Context
	halt context.CancelFunc

	mu           sync.Mutex
	changed      sync.Cond
	taken, added int64                 // the numbers of the next batches to take and to add
	early        map[int64]batchResult // those that wait for an earlier one
	ended        bool
}

type batchResult struct {
	sum        Tally
	counts     []*tally.Model
	exhaustive *search.Exhaustive
	finished   bool
}

// take returns the number of the next batch, if there is one.
func (q *batchQueue) take() (int64, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.taken-q.added >= leadPerWorker*int64(q.run.Workers) {
		q.changed.Wait()
	}
	if q.ended || q.stop.Err() != nil || q.taken > search.BatchOf(q.run.Tests-1) {
		return 0, false
	}
	q.taken++
	return q.taken - 1, true
}

// finish takes the results of a batch from the searcher that has run it.
func (q *batchQueue) finish(number int64, s *Searcher) {
	sum, counts := s.Results()
	result := batchResult{*sum, counts, s.exhaustive, s.finished()}
	q.mu.Lock()
	defer q.mu.Unlock()
	if number > q.added {
		var own tally.Counts // the searcher reuses its counts
		own.Add(counts...)
		result.counts = own.Models()
		q.early[number] = result
		return
	}
	for ok := true; ok; result, ok = q.early[q.added] {
		q.add(result)
		delete(q.early, q.added)
		q.added++
	}
	q.changed.Broadcast()
}

func (q *batchQueue) add(result batchResult) {
	if q.ended {
		return
	}
	r := q.run
	r.Sum.Add(&result.sum)
	r.Counts.Add(result.counts...)
	r.Progress = result.exhaustive
	q.ended = r.Over() || result.finished || r.met(r.Counts)
	if q.ended {
		q.halt()
	}
}
