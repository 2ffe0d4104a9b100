package study

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/gombat/gombat/internal/analysis/observe"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/host/wire"
	"github.com/gombat/gombat/internal/tool/remote"
)

// progressInterval is the time between lines of progress in the log.
const progressInterval = 5 * time.Second

// journaledAfterCrash is how many requests are run with a journal after a crash, since more crashes
// are likely.
const journaledAfterCrash = 8

func (s *observer) showProgress() {
	if s.lastProgress.IsZero() {
		s.lastProgress = time.Now()
	} else if time.Since(s.lastProgress) >= progressInterval {
		s.lastProgress = time.Now()
		s.log.Info().Int("states", s.Explored).Int("max-states", s.States).Msg("exploring")
	}
}

// probe sends a request to the worker. A crash becomes the failure of the step that caused it.
func (s *observer) probe(ctx context.Context, r *observe.Request) (*observe.Reply, error) {
	s.showProgress()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	reply, crash, err := remote.Analyse(ctx, s.single.Worker, wire.Observe, r, s.journaledLeft > 0, func(reply *observe.Reply) error { return reply.Check(r) })
	s.journaledLeft = max(0, s.journaledLeft-1)
	if crash != nil {
		s.journaledLeft = journaledAfterCrash
	}
	switch {
	case err != nil:
		return nil, err
	case reply == nil && crash.Test < 0:
		return nil, fmt.Errorf("the worker ended before its first test: %s", crash.Failure.Message)
	case reply == nil && crash.Test >= int64(len(r.Cases)): // the journal is that of the request before
		s.note("A worker ended between two tests: " + crash.Failure.Headline())
		return s.probe(ctx, r)
	case reply == nil:
		return s.replyAfterCrash(ctx, *r, crash)
	case crash != nil:
		s.note("A worker ended, but not when its tests were repeated: " + crash.Failure.Headline())
	}
	return reply, nil
}

// replyAfterCrash builds the reply to a request that crashed the worker, up to and including the
// test that did so. The worker's observations were lost with it, so the steps before the crash are
// run again.
func (s *observer) replyAfterCrash(ctx context.Context, r observe.Request, d *remote.Crash) (reply *observe.Reply, err error) {
	if d.Failure.Kind == tb.Race || d.MapRace {
		s.note("States are read without the SUT's locks. If a witness of a race passes when it is replayed, that was the cause: use mbt.Distinguish with a function that takes them.")
	}
	last, isMove := d.Trace.Len(), r.Cases[d.Test].Trial != nil
	r.Cases = slices.Clone(r.Cases[:d.Test])
	repeated := !isMove && last > 0
	if repeated {
		r.Cases = append(r.Cases, observe.Case{Test: &trace.Trace{Steps: d.Trace.Steps[:last]}})
	}
	reply = new(observe.Reply)
	if len(r.Cases) > 0 {
		reply, err = s.probe(ctx, &r)
		if err != nil || len(reply.Runs) < len(r.Cases) {
			return reply, err
		}
	}
	if !repeated {
		reply.Runs = append(reply.Runs, &observe.Run{})
	}
	run, exception := reply.Runs[len(reply.Runs)-1], observe.FailureException(&d.Failure, nil)
	run.Fatal = true
	if isMove && last != len(r.Prefix) {
		run.StrayFailure = exception.Message
	} else {
		run.Steps = append(run.Steps, observe.ObservedStep{Step: d.Trace.Steps[last], Exception: exception})
	}
	return reply, nil
}
