package campaign

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"github.com/gombat/gombat/internal/dev/mangle"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/tally"
	"github.com/gombat/gombat/internal/engine/walk"
	"github.com/gombat/gombat/internal/host/console"
	"github.com/gombat/gombat/internal/host/wire"
)

// fuzzReplies has a stored campaign take in replies, as far as mbtrun would accept them.
func fuzzReplies(f *testing.F, exchange func(*Run) (wire.Request, wire.Reply), takeIn func(*coordinator, *Run, *wire.Reply)) {
	begin := func(t testing.TB) (*coordinator, *Run) {
		s, err := Load(interrupted)
		if err != nil {
			t.Fatal(err)
		}
		return &coordinator{Observer: Observer{Log: zerolog.Nop()}, state: s}, s.Runs[1]
	}
	_, r := begin(f)
	request, valid := exchange(r)
	data, err := json.Marshal(valid)
	if err != nil || valid.Check(&request) != nil {
		f.Fatal(err, valid.Check(&request))
	}
	mangle.Fuzz(f, data, func(t *testing.T, data []byte) {
		var reply wire.Reply
		if json.Unmarshal(data, &reply) == nil && reply.Check(&request) == nil {
			c, r := begin(t)
			takeIn(c, r, &reply)
			reportOn(t, c.state)
		}
	})
}

func FuzzSearched(f *testing.F) {
	fuzzReplies(f, func(r *Run) (wire.Request, wire.Reply) {
		s := r.Pending[0]
		open := *s.Suspended
		open.Memory, open.Counts = nil, &tally.Counts{} // FuzzCheckpoint has these
		return wire.Request{Search: &wire.Search{Span: s.Span}}, wire.Reply{Searched: &wire.Searched{Counts: r.Counts, Suspended: &open}}
	}, func(c *coordinator, r *Run, reply *wire.Reply) {
		c.advance(r, r.Pending[0], reply.Searched, time.Second)
	})
}

func FuzzReplayed(f *testing.F) {
	fuzzReplies(f, func(r *Run) (wire.Request, wire.Reply) {
		found := r.Shrunk[0]
		sum := runner.Tally{Tests: 1, Findings: []*runner.Finding{&found.Finding}}
		return wire.Request{Replay: &wire.Replay{Trace: found.Trace, Detail: walk.Explaining, Strict: true}},
			wire.Reply{Replayed: &wire.Replayed{Failure: &found.Failure, Trace: found.Trace, Sum: sum, Counts: &tally.Counts{}}}
	}, func(_ *coordinator, r *Run, reply *wire.Reply) {
		console.Steps(reply.Replayed.Trace)
		for _, found := range reply.Replayed.Sum.Findings {
			(&Failure{Finding: *found}).Text()
		}
		addUp(&r.Sum, &reply.Replayed.Sum)
		r.Counts.Add(reply.Replayed.Counts.Models()...)
	})
}
