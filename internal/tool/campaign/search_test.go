package campaign

import (
	"testing"

	"github.com/rs/zerolog"

	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/host/wire"
	"github.com/gombat/gombat/internal/tool/remote"
)

func TestCrashesOutsideAnyTestEndTheRun(t *testing.T) {
	s := &span{Span: wire.Span{Count: 1, Stride: 1}}
	r := &Run{Pending: []*span{s}}
	r.Sum.Tests = 1_000_000
	c := &coordinator{Observer: Observer{Log: zerolog.Nop()}, state: &State{Shard: Shard{Count: 1}}}
	for crashes := 0; c.wantsWork(r); crashes++ {
		if crashes > minCrashes {
			t.Fatalf("the run goes on after %d crashes with no progress", crashes)
		}
		c.recordCrash(r, s, &remote.Crash{JournaledTest: wire.ReadJournal("", "m"), Failure: tb.Failure{Identity: tb.Identity{Kind: tb.Crash}}})
	}
	if failures := r.Failures(); r.GaveUp == "" || len(failures) != 1 || failures[0].Kind != tb.Crash {
		t.Errorf("gave up: %q; failures: %v; want a reason and one crash", r.GaveUp, failures)
	}
}
