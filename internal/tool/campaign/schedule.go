package campaign

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/search"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/host/wire"
	"github.com/gombat/gombat/internal/tool/remote"
)

const (
	// A worker replies after softLimit if a batch has just ended, and after hardLimit in any case.
	// Suspending a batch costs more than reporting a finished one.
	softLimit, hardLimit = 200 * time.Millisecond, time.Second
	// maxTurn is the most time by which one run gets ahead of another. A worker that is slow to
	// start gets a turn of startsPerTurn times its start, so that changing runs wastes little time.
	maxTurn, startsPerTurn = 2 * time.Second, 10
)

// A schedule is what the coordinator knows of a run beyond its checkpoint.
type schedule struct {
	target     *remote.Target
	scenarios  []*trace.Trace
	changedDir string   // see wire.Listing
	scripts    []script // still to be replayed
	shrinking  []failedTest
	// samplingSince is when the first sample was shrunk after the search was over.
	samplingSince time.Time
	searching     int   // tasks in progress
	spanSize      int64 // about how many batches fit in softLimit
}

// A script is a trace file or a scenario, under the name that Run.Replayed has for it.
type script struct {
	name string
	*trace.Trace
}

// A span is a series of batches that have been issued and are not finished.
type span struct {
	wire.Span
	taken bool
	// After a crash, the span's next section is rerun with a journal. unconfirmed holds that crash
	// until it has happened again, with its steps.
	journaled       bool
	unconfirmed     *remote.Crash
	untracedCrashes int  // crashes in a row that no test could be blamed for
	terminated      bool // a signal from outside has ended a worker on it once
}

func (s *span) free() bool { return !s.taken }

// needsReproducing reports whether the span has a crash that no worker is trying to reproduce.
func (s *span) needsReproducing() bool { return s.free() && s.unconfirmed != nil }

// next returns the number of the span's next test.
func (s *span) next() int64 {
	if s.Suspended != nil {
		return s.Suspended.Next
	}
	return search.BatchStart(s.First)
}

// nextTask returns what a worker should do now, or nil. Trace files come first, as in
// go test; then failures, so that they are ready whenever the campaign is stopped. A timed search
// gives them only a share of its time, and the rest when it is over.
func (c *coordinator) nextTask(w *remote.Worker) *task {
	if len(c.earlyReplays) > 0 {
		t := c.earlyReplays[0]
		c.earlyReplays = c.earlyReplays[1:]
		return t
	}
	if i := slices.IndexFunc(c.state.Runs, func(r *Run) bool { return len(r.scripts) > 0 }); i >= 0 {
		return c.replayTask(c.state.Runs[i])
	}
	if r, f := c.nextToShrink(); f != nil {
		r.shrinking = append(r.shrinking, testOf(f))
		return &task{r, func(ctx context.Context, w *remote.Worker) error { return c.shrink(ctx, w, r, f) }}
	}
	r := c.leastServed(w)
	if r == nil {
		return c.directTask()
	}
	s := c.takeSpan(r)
	r.searching++
	limit := min(c.turn(w), max(c.timeLeft(r), 0))
	return &task{r, func(ctx context.Context, w *remote.Worker) error { return c.search(ctx, w, r, s, limit) }}
}

// replayTask returns the task of replaying a run's next trace file, or else all its scenarios. Those
// share a process, because the Go test may check at its end that they have all been run.
func (c *coordinator) replayTask(r *Run) *task {
	n := 1
	if r.Scenarios > 0 {
		n = len(r.scripts)
	}
	taken := r.scripts[:n]
	r.scripts = r.scripts[n:]
	return &task{r, func(ctx context.Context, w *remote.Worker) error {
		for _, s := range taken {
			if err := c.replayFile(ctx, w, r, s); err != nil {
				return err
			}
		}
		return nil
	}}
}

// nextToShrink returns the finding that has had the least time, or else a sample, or nil.
func (c *coordinator) nextToShrink() (run *Run, next *runner.Finding) {
	for _, r := range c.state.Runs {
		if f := c.unshrunk(r); f != nil && (next == nil || r.spentOn(f) < run.spentOn(next)) {
			run, next = r, f
		}
	}
	if c.shrinkingMustWait(c.shrinkTurn()) {
		return nil, nil
	} else if next != nil {
		return run, next
	}
	for _, r := range c.state.Runs {
		if f := c.unshrunkSample(r); f != nil {
			return r, f
		}
	}
	return nil, nil
}

func (r *Run) awaitsShrinking(f *runner.Finding) bool {
	return r.shrunk(f) == nil && !slices.Contains(r.shrinking, testOf(f))
}

// unshrunk returns the finding of a run that has had the least time among those that wait, or nil.
func (c *coordinator) unshrunk(r *Run) (next *runner.Finding) {
	for _, f := range r.Total().Findings {
		if r.awaitsShrinking(f) && (next == nil || r.spentOn(f) < r.spentOn(next)) {
			next = f
		}
	}
	return next
}

// unshrunkSample returns a sample that is due for shrinking, or nil. A search keeps replacing its
// samples, so while it goes on they get only the time that is to spare.
func (c *coordinator) unshrunkSample(r *Run) *runner.Finding {
	searching := r.searching > 0 || c.wantsWork(r)
	if searching && c.shrinkingSpent+c.shrinkTurn() > c.searched()/shrinkShare || c.shrinkTimeIsUp(r, &shrinkLog{IsSample: true}) {
		return nil
	}
	samples := r.samples(r.Total().Findings)
	i := slices.IndexFunc(samples, r.awaitsShrinking)
	if i < 0 {
		return nil
	}
	if !searching && r.samplingSince.IsZero() {
		r.samplingSince = time.Now()
	}
	return samples[i]
}

// timeLeft returns how much longer a run may search.
func (c *coordinator) timeLeft(r *Run) time.Duration {
	left := time.Duration(math.MaxInt64)
	if c.state.Duration > 0 {
		left = c.state.Duration - time.Since(c.began)
	}
	if r.Settings.Duration > 0 {
		left = min(left, (r.Settings.Duration-r.Spent)/time.Duration(r.searching+1))
	}
	return left
}

// wantsWork reports whether a run has a span to give out. Every run gets one task, however short the
// time.
func (c *coordinator) wantsWork(r *Run) bool {
	if r.GaveUp != "" || r.Total().SkipsAlways() {
		return false
	}
	// A crash is reproduced even after the time is up, or it would go unreported.
	if slices.ContainsFunc(r.Pending, (*span).needsReproducing) {
		return true
	}
	if c.timeLeft(r) <= 0 && (r.Spent > 0 || r.searching > 0) {
		return false
	}
	return r.Issued < r.endRound(c.state.Shard) || slices.ContainsFunc(r.Pending, (*span).free)
}

// turn returns how far a run may get ahead before its worker changes to another.
func (c *coordinator) turn(w *remote.Worker) time.Duration {
	turn := max(maxTurn, startsPerTurn*w.StartTime)
	if d := c.state.Duration; d > 0 && len(c.state.Runs) > 1 {
		turn = min(turn, d/time.Duration(4*len(c.state.Runs)))
	}
	return turn
}

// leastServed returns the run that has had the least time. It prefers the worker's current run, to
// save starting a process.
func (c *coordinator) leastServed(w *remote.Worker) *Run {
	var best *Run
	var least time.Duration
	for _, r := range c.state.Runs {
		if !c.wantsWork(r) {
			continue
		}
		had := r.Spent + time.Duration(r.searching)*min(softLimit, c.turn(w))
		if r.target == w.Target {
			had -= c.turn(w)
		}
		if best == nil || had < least {
			best, least = r, had
		}
	}
	return best
}

// takeSpan returns a span that was left unfinished, or else issues one.
func (c *coordinator) takeSpan(r *Run) *span {
	i := slices.IndexFunc(r.Pending, (*span).needsReproducing)
	if i < 0 {
		i = slices.IndexFunc(r.Pending, (*span).free)
	}
	if i < 0 {
		shard := c.state.Shard
		// Toward the end spans get shorter, so that the workers finish together.
		count := max(1, min(r.spanSize, (r.endRound(shard)-r.Issued)/int64(2*c.workers)))
		// Later batches take far longer than those by which spanSize was measured.
		count = min(count, max(-r.Issued, r.Issued/4, 1))
		i = len(r.Pending)
		r.Pending = append(r.Pending, &span{Span: wire.Span{First: r.Issued*int64(shard.Count) + int64(shard.Index), Count: count, Stride: int64(shard.Count)}})
		r.issueUpTo(r.Issued+count, shard)
	}
	r.Pending[i].taken = true
	return r.Pending[i]
}
