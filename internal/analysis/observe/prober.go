package observe

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gombat/gombat/internal/engine/graph"
	"github.com/gombat/gombat/internal/engine/runner"
	"github.com/gombat/gombat/internal/engine/search"
	"github.com/gombat/gombat/internal/engine/tb"
	"github.com/gombat/gombat/internal/engine/trace"
	"github.com/gombat/gombat/internal/engine/walk"
)

// A Prober runs the tests of requests.
type Prober struct {
	plan   *runner.Plan
	reader *stateReader
	states map[Key]bool    // already sent to the explorer
	models map[string]bool // already sent to the explorer
}

// NewProber returns a prober for a plan's model.
func NewProber(plan *runner.Plan) *Prober {
	c := &stateReader{}
	c.sequence.FakeTime = plan.Synctest
	return &Prober{plan: plan, reader: c, states: map[Key]bool{}, models: map[string]bool{}}
}

// Probe answers a request. If wrap is not nil, it is given the index and the driver of each
// case, and returns the driver to use.
func (p *Prober) Probe(ctx context.Context, r *Request, wrap func(int, walk.Driver) walk.Driver) (*Reply, error) {
	cfg := p.plan.Walk
	cfg.Tolerant, cfg.Steps, cfg.Analysis = true, r.Steps, &walk.Omissions{}
	if r.ShortTimeout {
		cfg.StepTimeout = min(cfg.StepTimeout, max(cfg.StepTimeout/10, time.Second))
	}
	p.reader.snapshotsOnly = r.SnapshotsOnly
	b := &batch{Prober: p, Request: r, wrap: wrap, reply: &Reply{States: map[Key]*Snapshot{}}}
	for _, m := range p.plan.Models {
		b.describe(m)
	}
	walk.NewSupervisor(&cfg).Run(ctx, nil, b)
	b.reply.Omitted = cfg.Analysis.Sentences(cfg.Model)
	return b.reply, errors.Join(b.err, ctx.Err())
}

// maxReplyWork ends a batch early, so that the explorer can keep to its budget.
const maxReplyWork = 2_000_000

// A batch is the series of tests that answers one request.
type batch struct {
	*Prober
	*Request
	wrap     func(int, walk.Driver) walk.Driver
	random   *search.Random
	recorder *recorder // of the running test
	before   *Snapshot // of the state in which the last trial was taken
	reply    *Reply
	err      error
}

// Next implements walk.Series.
func (b *batch) Next() walk.Driver {
	i := len(b.reply.Runs)
	if i == len(b.Cases) || b.err != nil || b.reply.NeedsRestart() || b.reply.Work > maxReplyWork {
		return nil
	}
	b.recorder = newRecorder(b.reader)
	switch c := b.Cases[i]; {
	case c.Trial != nil:
		b.recorder.Driver = &walk.Script{Trace: &trace.Trace{Steps: append(slices.Clip(b.Prefix), c.Trial)}}
		b.recorder.trialIndex, b.recorder.expected = len(b.Prefix), b.before
	case c.Test != nil:
		b.recorder.Driver = &walk.Script{Trace: c.Test, Strict: c.Test.File != "", Detail: walk.Shrinking}
	default:
		if b.random == nil {
			b.random = b.plan.NewRandom()
		}
		b.recorder.Driver = b.random.Test(c.Number)
	}
	if b.wrap != nil {
		return b.wrap(i, b.recorder)
	}
	return b.recorder
}

// Done implements walk.Series.
func (b *batch) Done(e *walk.TestResult) {
	switch f := e.Failure; {
	case e.Err != nil:
		b.err = e.Err
	case f != nil && f.Kind == tb.Misfit:
		b.err = fmt.Errorf("%s: %s", f.Pos.Short(), f.Message)
	case b.Cases[len(b.reply.Runs)].Trial == nil && b.Cases[len(b.reply.Runs)].Test == nil && !e.Hung:
		b.random.Learn(e)
	}
	run, states := b.recorder.result(e)
	for _, p := range states {
		if p.key == run.Before {
			b.before = p.Snapshot
		}
		b.reply.Work += p.work
		if !b.states[p.key] {
			b.states[p.key], b.reply.States[p.key] = true, p.Snapshot
		}
		for _, m := range p.models {
			b.describe(m)
		}
	}
	b.reply.Runs, b.reply.Work = append(b.reply.Runs, run), b.reply.Work+e.Steps
}

func (b *batch) describe(m *graph.Model) {
	if b.models[m.Name] {
		return
	}
	described := &Model{Graph: m, Counters: m.Slots}
	for _, v := range m.Variables {
		described.Variables = append(described.Variables, v.Name)
	}
	b.models[m.Name], b.reply.Models = true, append(b.reply.Models, described)
}
