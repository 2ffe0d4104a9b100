package worker

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/gombat/gombat/internal/analysis/infer"
	"github.com/gombat/gombat/internal/analysis/observe"
	"github.com/gombat/gombat/internal/engine/walk"
	"github.com/gombat/gombat/internal/host/wire"
)

// An analysis answers one kind of wire.Analysis. needsRestart is as in wire.Reply.
type analysis[Request any] func(ctx context.Context, request *Request, journaled bool) (result any, needsRestart bool, err error)

// analyse decodes the request for an analysis, runs it, and encodes the result.
func analyse[Request any](ctx context.Context, r *wire.Request, run analysis[Request]) (wire.Reply, error) {
	var request Request
	if err := json.Unmarshal(r.Analysis.Request, &request); err != nil {
		return wire.Reply{}, fmt.Errorf("mbtrun's request makes no sense: %w", err)
	}
	result, needsRestart, err := run(ctx, &request, r.Journaled)
	if err != nil {
		return wire.Reply{}, err
	}
	encoded, err := json.Marshal(result)
	return wire.Reply{Analysed: new(json.RawMessage(encoded)), NeedsRestart: needsRestart}, err
}

func (s *server) infer(ctx context.Context, request *infer.Request, journaled bool) (result any, needsRestart bool, err error) {
	var rec *recorder
	wrap := func(driver walk.Driver) walk.Driver { return driver }
	if journaled {
		rec = &recorder{server: s}
		wrap = func(driver walk.Driver) walk.Driver { return rec.record(driver, 0) }
	}
	report, err := infer.Run(ctx, s.plan, *request, wrap)
	return report, report.Hung != nil, cmp.Or(err, rec.failed())
}

// observe runs the cases of a request. If it is journaled, the journal has the running case, with
// the case's index as the number of its test.
func (s *server) observe(ctx context.Context, request *observe.Request, journaled bool) (result any, needsRestart bool, err error) {
	if s.prober == nil {
		s.prober = observe.NewProber(s.plan)
	}
	var rec *recorder
	var wrap func(int, walk.Driver) walk.Driver
	if journaled {
		rec = &recorder{server: s}
		wrap = func(i int, driver walk.Driver) walk.Driver {
			if i > 0 {
				rec.settleTest(testSettling)
			}
			return rec.record(driver, int64(i))
		}
	}
	observed, err := s.prober.Probe(ctx, request, wrap)
	if err != nil {
		return nil, false, err
	}
	if journaled && !observed.NeedsRestart() {
		rec.settleTest(testSettling)
	}
	return observed, observed.NeedsRestart(), cmp.Or(rec.failed(), ctx.Err())
}
