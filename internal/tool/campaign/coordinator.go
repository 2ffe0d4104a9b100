package campaign

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"github.com/gombat/gombat/internal/tool/remote"
)

const (
	tickInterval = 250 * time.Millisecond
	// checkpointInterval and hardLimit together bound the work that is lost if mbtrun is killed.
	checkpointInterval = time.Second
)

// A coordinator hands a campaign's tasks to workers, and adds up their results.
type coordinator struct {
	Observer
	folder *folder

	mu      sync.Mutex
	changed *sync.Cond // some task has ended, or time has passed
	state   *State
	began   time.Time // moved back by the time of earlier attempts
	workers int
	busy    int // tasks in progress
	// shrinkingSpent is the time that workers have spent on shrinking since mbtrun started.
	shrinkingSpent time.Duration
	// earlyReplays are tasks for the workers that were idle when a shrinking offered them.
	earlyReplays []*task
}

// A task is work for one worker. It is called without the lock.
type task struct {
	run *Run
	do  func(context.Context, *remote.Worker) error
}

// coordinate returns when the campaign is complete or ctx has ended, or with the first error.
func (c *coordinator) coordinate(parent context.Context, workers int) error {
	if c.state.Complete {
		return nil
	}
	if c.state.Shard.Index == 0 {
		if err := c.state.readTraceFiles(); err != nil {
			return err
		}
	}
	c.changed, c.began, c.workers = sync.NewCond(&c.mu), time.Now().Add(-c.state.Elapsed), workers
	for _, r := range c.state.Runs {
		r.target.Failed = func(output string) { c.locked(func() { r.failGoTest(remote.FailedAfterRun, output) }) }
	}
	if err := c.checkpoint(); err != nil {
		return err
	}
	begun := c.Log.Info().Int("runs", len(c.state.Runs)).Int("workers", workers).Str("seed", fmt.Sprint(c.state.Seed))
	if done := c.progress().Tests; done > 0 {
		begun = begun.Int64("tests", done)
	}
	begun.Msg("running")
	ctx, fail := context.WithCancelCause(parent)
	defer fail(nil)
	var running sync.WaitGroup
	for i := range workers {
		running.Go(func() {
			if err := c.work(ctx, &remote.Worker{Journal: filepath.Join(c.folder.scratch, fmt.Sprint("journal", i))}); err != nil {
				fail(err)
			}
		})
	}
	done := make(chan struct{})
	go func() {
		running.Wait()
		close(done)
	}()
	if err := c.watch(done); err != nil {
		fail(err)
		c.changed.Broadcast()
		<-done
	}
	c.state.Elapsed, c.state.Complete = time.Since(c.began), ctx.Err() == nil
	if parent.Err() != nil {
		return nil
	}
	return context.Cause(ctx)
}

// watch reports progress and writes checkpoints until the workers are done.
func (c *coordinator) watch(done <-chan struct{}) error {
	ticks := time.NewTicker(tickInterval)
	defer ticks.Stop()
	for due := time.Now().Add(checkpointInterval); ; {
		select {
		case <-done:
			return nil
		case now := <-ticks.C:
			c.changed.Broadcast()
			c.Progress(c.progress())
			if now.After(due) {
				if err := c.checkpoint(); err != nil {
					return err
				}
				// A huge model's checkpoints must not take more than a tenth of the time.
				due = now.Add(max(checkpointInterval-tickInterval/2, 10*time.Since(now)))
			}
		}
	}
}

func (c *coordinator) checkpoint() error {
	c.mu.Lock()
	c.state.Elapsed = time.Since(c.began)
	snap, err := snapshotOf(c.state)
	c.mu.Unlock()
	if err != nil {
		return err
	}
	return c.folder.write(snap)
}

// work does tasks until there are none.
func (c *coordinator) work(ctx context.Context, w *remote.Worker) error {
	defer w.Close(ctx)
	for t := c.take(ctx, w); t != nil; t = c.take(ctx, w) {
		if w.Target != t.run.target {
			w.Close(ctx)
			w.Target = t.run.target
		}
		err := t.do(ctx, w)
		c.locked(func() { c.busy-- })
		c.changed.Broadcast()
		if err != nil {
			return fmt.Errorf("%s: %w", t.run.Name(), err)
		}
	}
	return nil
}

// take waits for a task, or returns nil if none can come any more.
func (c *coordinator) take(ctx context.Context, w *remote.Worker) *task {
	c.mu.Lock()
	defer c.mu.Unlock()
	for ; ctx.Err() == nil; c.changed.Wait() {
		if t := c.nextTask(w); t != nil {
			c.busy++
			return t
		} else if c.busy == 0 {
			break
		}
	}
	return nil
}

func (c *coordinator) locked(f func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	f()
}
