package worker

import (
	"cmp"
	"context"

	"github.com/gombat/gombat/internal/analysis/infer"
	"github.com/gombat/gombat/internal/engine/walk"
	"github.com/gombat/gombat/internal/host/wire"
)

func (s *server) infer(ctx context.Context, order *infer.Request, careful bool) (wire.Reply, error) {
	var rec *recorder
	wrap := func(driver walk.Driver) walk.Driver { return driver }
	if careful {
		rec = &recorder{server: s}
		wrap = func(driver walk.Driver) walk.Driver { return rec.record(driver, 0) }
	}
	report, err := infer.Run(ctx, s.plan, *order, wrap)
	return wire.Reply{Inferred: report, Spoilt: report.Hung != nil}, cmp.Or(err, rec.failed())
}
