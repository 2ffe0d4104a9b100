package study

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gombat/gombat/internal/analysis/observe"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/host/wire"
	"github.com/gombat/gombat/internal/tool/remote"
)

// quietTime is how long the exploration goes on without a line in the log.
const quietTime = 5 * time.Second

// waryRequests is how many requests are careful after a death, since one tends to follow another.
const waryRequests = 8

func (s *observer) showProgress() {
	if s.shown.IsZero() {
		s.shown = time.Now()
	} else if time.Since(s.shown) >= quietTime {
		s.shown = time.Now()
		s.log.Info().Int("states", s.Explored).Int("max-states", s.States).Msg("exploring")
	}
}

// probe has the worker answer a request. A death becomes the failure of the step that caused it.
func (s *observer) probe(ctx context.Context, r *observe.Request) (*observe.Reply, error) {
	if s.showProgress(); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	reply, death, err := s.lone.Worker.Investigate(ctx, wire.Request{Observe: r, Careful: s.wary > 0})
	if s.wary = max(0, s.wary-1); death != nil {
		s.wary = waryRequests
	}
	switch {
	case err != nil:
		return nil, err
	case reply == nil && death.Test < 0:
		return nil, fmt.Errorf("the worker ended before its first test: %s", death.Failure.Message)
	case reply == nil && death.Test >= int64(len(r.Cases)): // the journal is that of the request before
		s.note("A worker ended between two tests: " + death.Failure.Headline())
		return s.probe(ctx, r)
	case reply == nil:
		return s.salvage(ctx, *r, death)
	case death != nil:
		s.note("A worker ended, but not when its tests were repeated: " + death.Failure.Headline())
	}
	return reply.Observed, nil
}

// salvage returns the runs up to that which ended its process. What that one saw before its
// last step died with it, and is had by making those steps again.
func (s *observer) salvage(ctx context.Context, r observe.Request, d *remote.Death) (reply *observe.Reply, err error) {
	if d.Failure.Kind == tb.Race || strings.Contains(d.Failure.Message, "concurrent map") {
		s.note("States are read without the SUT's locks. If a witness of a race passes when it is replayed, that was the cause: use mbt.Distinguish with a function that takes them.")
	}
	last, isMove := d.Trace.Len(), r.Cases[d.Test].Move != nil
	r.Cases = slices.Clone(r.Cases[:d.Test])
	repeated := !isMove && last > 0
	if repeated {
		r.Cases = append(r.Cases, observe.Case{Test: &trace.Trace{Steps: d.Trace.Steps[:last]}})
	}
	if reply = new(observe.Reply); len(r.Cases) > 0 {
		if reply, err = s.probe(ctx, &r); err != nil || len(reply.Runs) < len(r.Cases) {
			return reply, err
		}
	}
	if !repeated {
		reply.Runs = append(reply.Runs, &observe.Run{})
	}
	run, exception := reply.Runs[len(reply.Runs)-1], observe.Failed(&d.Failure, nil)
	if run.Lost = true; isMove && last != len(r.Prefix) {
		run.Aside = exception.Message
	} else {
		run.Sights = append(run.Sights, observe.Sight{Step: d.Trace.Steps[last], Exception: exception})
	}
	return reply, nil
}
