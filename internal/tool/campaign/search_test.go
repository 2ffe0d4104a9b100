package campaign

import (
	"testing"

	"github.com/rs/zerolog"

	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/host/wire"
	"github.com/gombat/gombat/internal/tool/remote"
)

func TestDeathsOutsideAnyTestEndTheRun(t *testing.T) {
	s := &span{Span: wire.Span{Count: 1, Stride: 1}}
	r := &Run{Pending: []*span{s}}
	r.Sum.Tests = 1_000_000
	c := &coordinator{Observer: Observer{Log: zerolog.Nop()}, state: &State{Shard: Shard{Count: 1}}}
	for deaths := 0; c.wantsWork(r); deaths++ {
		if deaths > minLost {
			t.Fatalf("the run goes on after %d deaths with no progress", deaths)
		}
		c.died(r, s, &remote.Death{Testament: wire.ReadJournal("", "m"), Failure: tb.Failure{Identity: tb.Identity{Kind: tb.Crash}}})
	}
	if failures := r.Failures(); r.GaveUp == "" || len(failures) != 1 || failures[0].Kind != tb.Crash {
		t.Errorf("gave up: %q; failures: %v; want a reason and one crash", r.GaveUp, failures)
	}
}
