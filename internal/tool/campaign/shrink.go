package campaign

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/shrink"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
	"github.com/gombat/gombat/internal/host/store"
	"github.com/gombat/gombat/internal/host/wire"
	"github.com/gombat/gombat/internal/tool/remote"
)

// shrink shrinks a finding, and records the result.
func (c *coordinator) shrink(ctx context.Context, w *remote.Worker, r *Run, found *runner.Finding) error {
	var models []*graph.Model
	var log *shrinkLog
	c.locked(func() { models, log = runner.Graphs(r.allCounts()), r.logOf(found) })
	defer c.locked(func() {
		r.shrinking = slices.DeleteFunc(r.shrinking, func(t failedTest) bool { return t == testOf(found) })
	})
	replays := &loggedReplayer{coordinator: c, run: r, log: log, turnBegan: time.Now()}
	f, err := minimize(ctx, w, found, models, replays)
	if errors.Is(err, errTurnOver) {
		return nil
	} else if err != nil {
		return err
	}
	if f.Flaky != "" && slices.ContainsFunc(c.state.Runs, func(o *Run) bool { return o != r && r.SameCall(o) }) {
		f.Flaky += ". Or the Go test makes its calls with this model in a map's order: then give each a subtest of its own"
	}
	var known bool // the log names each line once, whichever of its tests and ways come later
	c.locked(func() {
		known = slices.ContainsFunc(r.Shrunk, func(s *Failure) bool { return s.Line() == f.Line() && s.Test != untraced })
		r.keep(f)
		r.ShrinkLogs = slices.DeleteFunc(r.ShrinkLogs, func(l *shrinkLog) bool { return l == log })
		r.dropReplaced()
	})
	if !known {
		entry := c.Log.Error().Str("test", r.Test).Str("kind", string(f.Kind))
		if !f.Trace.Property {
			entry = entry.Int("steps", f.Trace.LastStep())
		}
		entry.Str("file", source.Pos(filepath.Join(c.folder.dir, r.traceFile(&f.Finding))).Short()).Msg(text.Line(f.Headline()))
	}
	return nil
}

// errTurnOver suspends a shrinking, so that the worker can search.
var errTurnOver = errors.New("shrinking has had its turn")

// A loggedReplayer answers replays from a log as far as that goes, and adds the further ones to it.
// A nil one has no log and no limit of time.
type loggedReplayer struct {
	*coordinator
	run  *Run
	log  *shrinkLog
	next int // the number of replays so far

	turnBegan time.Time
}

func (l *loggedReplayer) replay(run func() (loggedReplay, error)) (loggedReplay, error) {
	if l == nil {
		return run()
	}
	l.next++
	if l.next <= len(l.log.Replays) {
		return l.log.Replays[l.next-1], nil
	}
	began := time.Now()
	replay, err := run()
	l.locked(func() {
		l.log.Spent, l.shrinkingSpent = l.log.Spent+time.Since(began), l.shrinkingSpent+time.Since(began)
		if err == nil && !l.log.full() {
			l.log.Replays, l.log.size = append(l.log.Replays, replay), l.log.size+replay.size()
			if l.turnIsOver(l.turnBegan) && !l.shrinkTimeIsUp(l.run, l.log) {
				err = errTurnOver
			}
		}
	})
	return replay, err
}

// timeIsUp is false while the log lasts, since those replays have been paid for.
func (l *loggedReplayer) timeIsUp() bool {
	return l != nil && l.next >= len(l.log.Replays) && l.shrinkTimeIsUp(l.run, l.log)
}

// An earlyReplay is the result of a replay that an idle worker has made.
type earlyReplay struct {
	loggedReplay
	err error
}

// lookahead returns a way to start replays on idle workers.
func (l *loggedReplayer) lookahead() *shrink.Lookahead[earlyReplay] {
	return &shrink.Lookahead[earlyReplay]{
		Idle: func() (idle bool) {
			l.locked(func() { idle = l.busy+len(l.earlyReplays) < l.workers })
			return idle
		},
		Start: func(t *trace.Trace, result chan<- earlyReplay) {
			replay := &task{l.run, func(ctx context.Context, w *remote.Worker) error {
				done, err := replayIn(ctx, w, &wire.Replay{Trace: t, Detail: walk.Shrinking}, false, false)
				result <- earlyReplay{done, err}
				return nil
			}}
			l.locked(func() { l.earlyReplays = append(l.earlyReplays, replay) })
			l.changed.Signal()
		},
	}
}

// minimize shrinks a finding by replays in a worker's process. Each replay gets a new process if the
// failure ends its process, or if the replays turn out to affect each other.
func minimize(ctx context.Context, w *remote.Worker, found *runner.Finding, models []*graph.Model, replays *loggedReplayer) (*Failure, error) {
	attempt := func(processEach bool) (f *Failure, needsOthers bool, err error) {
		f = &Failure{Finding: *found}
		ahead := replays.lookahead()
		var prefetch shrink.Prefetch
		if replays != nil && replays.workers > 1 && !processEach {
			prefetch = ahead.Prefetch
		}
		replay := func(t *trace.Trace, detail walk.Detail, shortTimeout bool) (*tb.Failure, *trace.Trace) {
			if err != nil {
				return nil, nil
			}
			var done loggedReplay
			done, err = replays.replay(func() (loggedReplay, error) {
				if result := ahead.Take(t); result != nil && detail == walk.Shrinking {
					select {
					case early := <-result:
						return early.loggedReplay, early.err
					case <-ctx.Done():
						return loggedReplay{}, ctx.Err()
					}
				}
				// What is shown must not rest on what earlier tests left. For a sample, its finding has shown that.
				newProcess := processEach || detail == walk.Explaining && !found.IsSample
				// A hang may freeze the whole process, which then cannot tell its steps without a journal.
				return replayIn(ctx, w, &wire.Replay{Trace: t, Detail: detail, ShortTimeout: shortTimeout}, newProcess, processEach || found.Hung)
			})
			if done.Failure != nil && done.Failure.Identity == f.Identity && detail == walk.Explaining && !found.IsSample {
				f.Output = done.Output
			}
			if done.Trace == nil {
				return done.Failure, nil
			}
			return done.Failure, new(*done.Trace) // the minimizer may change it, while a checkpoint reads the log
		}
		needsOthers = runner.MinimizeRemotely(&f.Finding, replay, prefetch, models, func() bool { return err != nil || ctx.Err() != nil || replays.timeIsUp() })
		return f, needsOthers, cmp.Or(err, ctx.Err())
	}
	fatal := found.Kind == tb.Crash || found.Kind == tb.Race || found.Kind == tb.Memory
	f, needsOthers, err := attempt(fatal)
	if err == nil && needsOthers && !fatal && !found.IsSample {
		if again, _, err := attempt(true); err != nil || again.Flaky == "" {
			return again, err
		}
	}
	return f, err
}

func replayIn(ctx context.Context, w *remote.Worker, request *wire.Replay, newProcess, journaled bool) (loggedReplay, error) {
	if newProcess {
		w.Close(ctx)
	}
	done, output, err := w.Replay(ctx, request, journaled)
	err = cmp.Or(err, ctx.Err()) // a replay that was interrupted says nothing
	if err != nil {
		return loggedReplay{}, err
	}
	if request.Detail != walk.Explaining {
		output = ""
	}
	return loggedReplay{done.Failure, done.Trace, output}, nil
}

// replayFile runs one of the test's own trace files or scenarios. Its failure is not shrunk.
func (c *coordinator) replayFile(ctx context.Context, w *remote.Worker, r *Run, t script) error {
	c.renewIfAhead(ctx, w, tally.TraceFileBucket)
	done, output, err := w.Replay(ctx, &wire.Replay{Trace: t.Trace, Detail: walk.Explaining, Strict: true}, true)
	if err != nil {
		return err
	}
	if skip := done.Sum.Skip; skip != nil {
		c.Log.Warn().Str("test", r.Test).Str("file", t.name).Msg("not replayed, because it was skipped: " + text.Line(skip.Headline()))
	}
	if done.Schedule != "" {
		c.Log.Warn().Str("test", r.Test).Str("file", t.name).Msg(text.Line(done.Schedule))
	}
	for _, note := range done.Defaulted {
		c.Log.Warn().Str("test", r.Test).Str("file", t.name).Msg(text.Line(note))
	}
	c.locked(func() {
		r.Replayed = append(r.Replayed, t.name)
		done.Sum.Histogram = tally.Histogram{tally.TraceFileBucket: done.Sum.Tests}
		addUp(&r.Sum, &done.Sum)
		r.Counts.Add(done.Counts.Models()...)
		c.state.CodeCoverage.Add(done.Reached)
		for _, f := range done.Sum.Findings {
			// A go test that died while shrinking has left the whole test. What is not kept here gets shrunk.
			if f.Kind == tb.Misfit || !strings.HasSuffix(t.File, store.Unshrunk) {
				r.keep(&Failure{*f, output})
			}
			c.Log.Error().Str("test", r.Test).Str("kind", string(f.Kind)).Str("file", cmp.Or(t.File, t.name)).Msg(text.Line(f.Headline()))
		}
	})
	return nil
}
