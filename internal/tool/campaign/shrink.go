package campaign

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/gombat/gombat/internal/base/source"
	"github.com/gombat/gombat/internal/base/text"
	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
	"github.com/gombat/gombat/internal/host/wire"
	"github.com/gombat/gombat/internal/tool/remote"
)

// shrink shrinks a finding, and records the result.
func (c *coordinator) shrink(ctx context.Context, w *remote.Worker, r *Run, found *runner.Finding) error {
	var models []*graph.Model
	c.locked(func() { models = runner.Graphs(r.allCounts()) })
	f, err := minimize(ctx, w, found, models)
	if err != nil {
		return err
	}
	if f.Flaky != "" && slices.ContainsFunc(c.state.Runs, func(o *Run) bool { return o != r && r.SameCall(o) }) {
		f.Flaky += ". Or the Go test makes its calls with this model in a map's order: then give each a subtest of its own"
	}
	var known bool // an earlier test with the same failure may turn up later, and replaces it
	c.locked(func() {
		known = slices.ContainsFunc(r.Shrunk, func(s *Failure) bool { return s.Identity == f.Identity && s.Test != untraced })
		r.keep(f)
		r.shrinking = slices.DeleteFunc(r.shrinking, func(id tb.Identity) bool { return id == found.Identity })
	})
	if !known {
		entry := c.Log.Error().Str("test", r.Test).Str("kind", string(f.Kind))
		if !f.Trace.Property {
			entry = entry.Int("steps", f.Trace.LastStep())
		}
		entry.Str("file", source.Pos(filepath.Join(c.folder.dir, r.traceFile(f))).Short()).Msg(text.Line(f.Headline()))
	}
	return nil
}

// minimize shrinks a finding by replays in a worker's process. Each replay gets a new process if the
// failure ends its process, or if the replays turn out to affect each other.
func minimize(ctx context.Context, w *remote.Worker, found *runner.Finding, models []*graph.Model) (*Failure, error) {
	fatal := found.Kind == tb.Crash || found.Kind == tb.Race || found.Kind == tb.Memory
	f, needsOthers, err := minimizeIn(ctx, w, found, models, fatal)
	if err == nil && needsOthers && !fatal {
		if again, _, err := minimizeIn(ctx, w, found, models, true); err != nil || again.Flaky == "" {
			return again, err
		}
	}
	return f, err
}

func minimizeIn(ctx context.Context, w *remote.Worker, found *runner.Finding, models []*graph.Model, processEach bool) (f *Failure, needsOthers bool, err error) {
	f = &Failure{Finding: *found}
	journaled := processEach || f.Stuck // a hang may freeze the whole process, which then cannot tell its steps
	var problem error
	replay := func(t *trace.Trace, detail walk.Detail, shortTimeout bool) (*tb.Failure, *trace.Trace) {
		if problem != nil {
			return nil, nil
		}
		if processEach || detail == walk.Explaining { // what is shown must not rest on what earlier tests left
			w.Close(ctx)
		}
		var done *wire.Replayed
		var output string
		done, output, problem = w.Replay(ctx, &wire.Replay{Trace: t, Detail: detail, ShortTimeout: shortTimeout}, journaled)
		if problem != nil {
			return nil, nil
		}
		if done.Failure != nil && done.Failure.Identity == f.Identity && detail == walk.Explaining {
			f.Output = output
		}
		return done.Failure, done.Trace
	}
	needsOthers = runner.MinimizeRemotely(&f.Finding, replay, models, func() bool { return problem != nil || ctx.Err() != nil })
	return f, needsOthers, cmp.Or(problem, ctx.Err())
}

// replayFile runs one of the test's own trace files or scenarios. Its failure is not shrunk.
func (c *coordinator) replayFile(ctx context.Context, w *remote.Worker, r *Run, t script) error {
	done, output, err := w.Replay(ctx, &wire.Replay{Trace: t.Trace, Detail: walk.Explaining, Strict: true}, true)
	if err != nil {
		return err
	}
	if skip := done.Sum.Skip; skip != nil {
		c.Log.Warn().Str("test", r.Test).Str("file", t.name).Msg("not replayed, because it was skipped: " + text.Line(skip.Headline()))
	}
	c.locked(func() {
		r.Replayed = append(r.Replayed, t.name)
		done.Sum.Histogram = tally.Histogram{tally.TraceFileBucket: done.Sum.Tests}
		addUp(&r.Sum, &done.Sum)
		r.Counts.Add(done.Counts.Models()...)
		for _, f := range done.Sum.Findings {
			r.keep(&Failure{*f, output})
			c.Log.Error().Str("test", r.Test).Str("kind", string(f.Kind)).Str("file", cmp.Or(t.File, t.name)).Msg(text.Line(f.Headline()))
		}
	})
	return nil
}
