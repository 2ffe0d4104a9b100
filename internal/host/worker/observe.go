package worker

import (
	"cmp"
	"context"

	"github.com/gombat/gombat/internal/analysis/observe"
	"github.com/gombat/gombat/internal/engine/walk"
	"github.com/gombat/gombat/internal/host/wire"
)

// observe runs the cases of a request. For a careful one, the journal has the running
// case, under its index.
func (s *server) observe(ctx context.Context, request *observe.Request, careful bool) (wire.Reply, error) {
	if s.prober == nil {
		s.prober = observe.NewProber(s.plan)
	}
	var rec *recorder
	var wrap func(int, walk.Driver) walk.Driver
	if careful {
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
		return wire.Reply{}, err
	}
	if careful && !observed.NeedsRestart() {
		rec.settleTest(testSettling)
	}
	return wire.Reply{Observed: observed, Spoilt: observed.NeedsRestart()}, cmp.Or(rec.failed(), ctx.Err())
}
